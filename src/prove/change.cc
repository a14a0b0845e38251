#include "prove/change.h"

#include <map>
#include <set>

#include "admission/inspect.h"
#include "admission/state/identity.h"
#include "document/builder.h"
#include "document/diff.h"
#include "document/json_writer.h"
#include "image/policy/policy_set.h"
#include "kyverno/policy.h"
#include "policy/params.h"

namespace usher::prove {
namespace {

// As they are written: storing adds the time of day.
std::string describe_params(const Enforcement& enforcement) {
  const std::optional<policy::ParamKind>& kind = enforcement.policy().param_kind;
  const policy::ParamSet* params = kind ? enforcement.cluster->find_params(*kind) : nullptr;
  if (!params) return "";
  std::string text = params->namespaced ? "namespaced" : "cluster-scoped";
  for (const auto& [in_namespace, objects] : params->by_namespace) {
    Arena arena;
    for (const policy::Param& param :
         policy::choose_params(*enforcement.binding, params, in_namespace, arena).params) {
      if (param.manifest) text += to_json(param.manifest->value(), kGoJson);
    }
  }
  return text;
}

std::string describe_enforcement(const Enforcement& enforcement) {
  return concatenate({enforcement.policy().name, enforcement.bound->is_static ? " static " : " ",
                      to_json(enforcement.policy().spec, kGoJson), enforcement.binding->name,
                      to_json(enforcement.binding->spec, kGoJson), describe_params(enforcement)});
}

bool reads_namespace(const Enforcement& enforcement) {
  return enforcement.policy().reads(kubecel::kNamespaceObjectSlot) ||
         !enforcement.policy().matcher.namespace_selector.selects_everything() ||
         !enforcement.binding->matcher.namespace_selector.selects_everything();
}

// What the plugins read of a Namespace.
std::string describe_for_plugins(const Manifest* manifest) {
  const Value object = manifest ? manifest->value() : Value();
  std::string text(object["status"]["phase"].text() == "Terminating" ? "terminating" : "");
  std::set<std::string> labels;
  for (const auto& [key, value] : object["metadata"]["labels"].entries()) {
    if (key.text().starts_with("pod-security.kubernetes.io/"))
      labels.insert(concatenate({key.text(), value.text()}));
  }
  return text + join(labels, " ");
}

using DocumentsByIdentity = std::map<std::string, const Manifest*>;

DocumentsByIdentity documents_of(const Cluster& cluster) {
  DocumentsByIdentity all;
  for (const Document& document : cluster.input.documents) {
    const Manifest& manifest = *manifest_of(document);
    all[image::is_image_document(manifest.value())
            ? to_json(manifest.value(), kGoJson)
            : admission::identity_of(document, cluster.state, cluster.input.default_namespace)] =
        &manifest;
  }
  return all;
}

// Whether more than validating policies may read it.
bool is_read_elsewhere(const Manifest& manifest, const State& state) {
  if (image::is_image_document(manifest.value()) || kyverno::is_policy(manifest) ||
      policy::is_mutating_policy(manifest) || policy::is_mutating_binding(manifest)) {
    return true;
  }
  for (const policy::BoundPolicy& bound : admission::mutating_policies_of(state).all()) {
    const bool is_its_param =
        bound.policy->param_kind && bound.policy->param_kind->kind == manifest.kind();
    if (is_its_param || manifest.kind() == "Namespace") return true;
  }
  const std::string_view group = kube::split_api_version(manifest.api_version()).group;
  if (manifest.kind() == "Namespace") {
    return admission::cluster_of(state).is_complete() ||
           !admission::image_validating_policies_of(state).all().empty();
  }
  return contains(kube::kStoredKindNames, manifest.kind()) ||
         group == "rbac.authorization.k8s.io" || group == "apiextensions.k8s.io" ||
         group == "usher" || manifest.kind().ends_with("WebhookConfiguration");
}

const policy::BoundPolicy* find_policy(const State& state, std::string_view name) {
  for (const policy::BoundPolicy& bound : admission::policies_of(state).all()) {
    if (bound.policy->name == name) return &bound;
  }
  return nullptr;
}

int line_of_difference(const Manifest& manifest, const Difference& difference) {
  if (!difference.before.is_string() || !difference.after.is_string())
    return manifest.line_of(difference.path);
  const std::string_view before = difference.before.text();
  const auto same = std::ranges::mismatch(before, difference.after.text()).in1 - before.begin();
  return manifest.line_within(difference.path, static_cast<size_t>(same));
}

std::optional<ChangedLine> first_difference(const Manifest* before, const Manifest* after,
                                            const Path& preferred) {
  if (!before || !after) {
    return ChangedLine{before, before ? before->line() : 0, after, after ? after->line() : 0};
  }
  std::vector<Difference> all = differences(before->value(), after->value());
  std::erase_if(all, [](const Difference& difference) {
    return difference.path[0] == PathStep("metadata") ||
           difference.path.back() == PathStep("message") ||
           difference.path.back() == PathStep("messageExpression");
  });
  if (all.empty()) return std::nullopt;
  const auto own = std::ranges::find_if(all, [&](const Difference& difference) {
    return std::ranges::mismatch(preferred, difference.path).in1 == preferred.end();
  });
  const Difference& chosen = own == all.end() ? all[0] : *own;
  return ChangedLine{
      before, chosen.kind == Difference::Kind::kAdded ? 0 : line_of_difference(*before, chosen),
      after, chosen.kind == Difference::Kind::kRemoved ? 0 : line_of_difference(*after, chosen)};
}

const policy::Binding* find_binding(const policy::BoundPolicy& bound, std::string_view name) {
  for (const auto& binding : bound.bindings) {
    if (binding->name == name) return binding.get();
  }
  return nullptr;
}

const Manifest* first_param(const State& state, const policy::Policy& policy,
                            const policy::Binding& binding) {
  const policy::ParamSet* params =
      policy.param_kind ? admission::cluster_of(state).find_params(*policy.param_kind) : nullptr;
  if (!params || params->by_namespace.empty() || policy.param_kind->kind == "Secret")
    return nullptr;
  Arena arena;
  const auto chosen =
      policy::choose_params(binding, params, params->by_namespace.begin()->first, arena);
  return chosen.params.empty() ? nullptr : chosen.params[0].manifest;
}

}  // namespace

Change::Change(const Cluster& before, const Cluster& after) {
  DocumentsByIdentity sides[] = {documents_of(before), documents_of(after)};
  for (const size_t side : {0, 1}) {
    for (const auto& [identity, manifest] : sides[side]) {
      const auto found = sides[1 - side].find(identity);
      const Manifest* other = found == sides[1 - side].end() ? nullptr : found->second;
      if (other && same_value(other->value(), manifest->value())) continue;
      const bool is_namespace = manifest->kind() == "Namespace";
      if (is_namespace && !contains(namespaces, manifest->name()))
        namespaces.push_back(manifest->name());
      if (is_read_elsewhere(*manifest, (side == 0 ? before : after).state) ||
          (is_namespace && describe_for_plugins(manifest) != describe_for_plugins(other))) {
        beyond_proof = fmt::format(
            "{}:{}: usher cannot reason about a change to {}", manifest->file(), manifest->line(),
            manifest->kind().empty() ? "an image policy"
                                     : concatenate({"this ", manifest->kind()}));
      }
    }
  }

  std::map<std::string, Enforcement> earlier;
  for (const Enforcement& one :
       enforcements_of(admission::policies_of(before.state), admission::cluster_of(before.state))) {
    earlier.emplace(describe_enforcement(one), one);
  }
  for (const Enforcement& one :
       enforcements_of(admission::policies_of(after.state), admission::cluster_of(after.state))) {
    const bool is_same = (namespaces.empty() || !reads_namespace(one)) &&
                         earlier.erase(describe_enforcement(one)) > 0;
    (is_same ? common : only_after).push_back(one);
  }
  for (const auto& [description, one] : earlier) only_before.push_back(one);
}

ChangedLine find_changed_line(const State& before, const State& after, const Violation& violation) {
  const policy::BoundPolicy* was = find_policy(before, violation.policy);
  const policy::BoundPolicy* is = find_policy(after, violation.policy);
  const Path validation = {"spec", "validations",
                           static_cast<size_t>(violation.expression_index.value_or(0))};
  if (const auto line = first_difference(was ? was->policy->manifest.get() : nullptr,
                                         is ? is->policy->manifest.get() : nullptr, validation)) {
    return *line;
  }
  const policy::Binding* old_binding = find_binding(*was, violation.binding);
  const policy::Binding* new_binding = find_binding(*is, violation.binding);
  if (const auto line = first_difference(old_binding ? old_binding->manifest.get() : nullptr,
                                         new_binding ? new_binding->manifest.get() : nullptr, {})) {
    return *line;
  }
  return first_difference(first_param(before, *was->policy, *old_binding),
                          first_param(after, *is->policy, *new_binding), {})
      .value_or(ChangedLine());
}

}  // namespace usher::prove
