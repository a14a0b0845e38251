#include "cluster/audit/audit_state.h"

#include <algorithm>
#include <set>

#include "admission/inspect.h"
#include "admission/state/identity.h"
#include "cluster/api/discovery.h"
#include "cluster/crds.h"
#include "cluster/gather.h"
#include "kyverno/policy.h"
#include "plugins/pod_security/labels.h"

namespace usher::cluster {
namespace {

// The names in the documents of one sort of policy, validating or mutating.
struct PolicyNames {
  PolicyNames(std::span<const Document> documents, bool is_mutating) {
    for (const Document& document : documents) {
      const Manifest& manifest = *manifest_of(document);
      if (is_mutating ? policy::is_mutating_policy(manifest) : policy::is_policy(manifest)) {
        policies.insert(manifest.name());
      }
      if (is_mutating ? policy::is_mutating_binding(manifest) : policy::is_binding(manifest)) {
        bindings.insert(manifest.name());
        bound.insert(manifest.value()["spec"]["policyName"].text());
      }
    }
  }

  bool empty() const { return policies.empty() && bindings.empty(); }

  std::set<std::string_view> policies;
  std::set<std::string_view> bindings;
  std::set<std::string_view> bound;  // The policies that the bindings name.
};

class StateCompleter {
 public:
  StateCompleter(const Client& client, AuditScope scope, StateInput& input)
      : client_(client), scope_(std::move(scope)), input_(input), own_(input.documents) {}

  Completion complete(bool wants_pods) {
    add_policies();
    if (!result_.errors.empty()) return result_;
    // What is wrong with the documents so far is reported when the whole state is built.
    draft_ = State::build(input_).state;
    if (!draft_) return result_;
    const State draft = *draft_;
    index_own_documents();
    for (const ParamUse& use : param_uses(input_.documents)) add_params(use);
    add_crds_of_mutated_kinds(draft);
    add_namespaces(reads_namespaces(draft));
    if (reads_authorizer(draft)) {
      for (const Resource& resource : rbac_resources()) add(fetch_all(client_, resource));
    }
    result_.can_judge_pods = wants_pods && (judges_new_pods(draft, scope_) || has_pod_security()) &&
                             add_plugin_objects();
    return result_;
  }

 private:
  void add_policies() {
    const PolicyNames validating(own_, false);
    const PolicyNames mutating(own_, true);
    const bool has_other_rules =
        !input_.static_manifests.empty() || std::ranges::any_of(own_, [](const Document& document) {
          const Manifest& manifest = *manifest_of(document);
          return image::is_image_document(manifest.value()) || kyverno::is_policy(manifest);
        });
    const bool takes_all = validating.empty() && !has_other_rules;
    scope_.follows_mutations = result_.follows_mutations = takes_all || !mutating.empty();

    const Result<std::vector<Resource>> served = discover_mutating_resources(client_);
    const bool serves_mutations = served && !served->empty();
    if (!served) omit_mutations(served.error());
    add_missing_halves(validating, policy_resources());
    if (serves_mutations) add_missing_halves(mutating, *served);
    // The cluster's policies must not hide that the user's do nothing.
    if (!has_other_rules && are_idle(validating, mutating)) return;
    if (serves_mutations) add_installed_mutations(*served);
    if (!takes_all) return;
    for (const Resource& resource : policy_resources()) add(fetch_all(client_, resource));
  }

  void add_missing_halves(const PolicyNames& own, const std::vector<Resource>& resources) {
    if (!std::ranges::includes(own.policies, own.bound)) {
      add(fetch_all(client_, resources[0], "", [&](Value object) {
        const std::string_view name = object["metadata"]["name"].text();
        return own.bound.contains(name) && !own.policies.contains(name);
      }));
    }
    if (!std::ranges::includes(own.bound, own.policies) && !input_.bind_all) {
      add(fetch_all(client_, resources[1], "", [&](Value object) {
        const std::string_view name = object["spec"]["policyName"].text();
        return own.policies.contains(name) && !own.bound.contains(name) &&
               !own.bindings.contains(object["metadata"]["name"].text());
      }));
    }
  }

  bool are_idle(const PolicyNames& validating, const PolicyNames& mutating) const {
    const auto has_bound_policy = [this](bool is_mutating) {
      const PolicyNames names(input_.documents, is_mutating);
      return std::ranges::any_of(names.policies, [&](std::string_view name) {
        return input_.bind_all || names.bound.contains(name);
      });
    };
    return !(validating.empty() && mutating.empty()) && !has_bound_policy(false) &&
           !has_bound_policy(true);
  }

  // Only those that are in force, so that --bind-all wakes none.
  void add_installed_mutations(const std::vector<Resource>& resources) {
    const PolicyNames taken(input_.documents, true);
    const auto bindings = fetch_all(client_, resources[1], "", [&](Value object) {
      return !taken.policies.contains(object["spec"]["policyName"].text()) &&
             !taken.bindings.contains(object["metadata"]["name"].text());
    });
    if (!bindings) return omit_mutations(bindings.error());
    const PolicyNames installed(*bindings, true);
    const auto policies = fetch_all(client_, resources[0], "", [&](Value object) {
      return installed.bound.contains(object["metadata"]["name"].text());
    });
    if (!policies) return omit_mutations(policies.error());
    add(policies);
    add(bindings);
  }

  void omit_mutations(const Diagnostic& cause) {
    result_.omissions.push_back(
        failure("the cluster's mutating policies are not run: {}", cause.message));
  }

  // An apply configuration is merged by its kind's schema.
  void add_crds_of_mutated_kinds(const State& draft) {
    const auto mutating = admission::mutating_policies_of(draft).all();
    if (mutating.empty()) return;
    const Result<std::vector<std::string>> versions = discover_versions(client_);
    if (!versions) return add(versions.error());
    std::set<std::string_view> groups;
    for (const std::string& version : *versions)
      groups.insert(kube::split_api_version(version).group);
    for (const kube::Kind& kind : kube::built_in_kinds()) groups.erase(kind.group);
    std::erase_if(groups, [&](std::string_view group) {
      return std::ranges::none_of(mutating, [&](const policy::BoundPolicy& bound) {
        return may_apply_in_group(bound, group, scope_.verb);
      });
    });
    if (groups.empty()) return;
    Result<std::vector<Document>> crds = fetch_all(client_, crd_resource(), "", [&](Value crd) {
      return groups.contains(crd["spec"]["group"].text()) && is_established(crd);
    });
    if (!crds) return add(crds);
    for (Document& crd : *crds) {
      if (!has_usable_schemas(crd)) crd = without_schemas(crd);
    }
    add(crds);
  }

  // Pod Security reads them too, but an account that may not still gets its policies audited.
  void add_namespaces(bool are_needed) {
    for (const std::string& place : scope_.places()) add_namespaces(place, are_needed);
  }

  void add_namespaces(const std::string& only, bool are_needed) {
    const auto namespaces = fetch_namespaces(only);
    if (namespaces) return add(namespaces);
    // The audit of one namespace asks for it again once it meets an object there.
    if (are_needed && only.empty()) return add(namespaces);
    result_.notices.push_back(
        failure("Pod Security is not audited: {}", namespaces.error().message));
  }

  Result<std::vector<Document>> fetch_namespaces(const std::string& only) const {
    const Resource resource = namespace_resource();
    if (only.empty()) return fetch_all(client_, resource);
    Arena arena;
    const Result<Value> found = client_.get(arena, resource.path("", only));
    if (!found) {
      return failure("cannot get namespace {}: {}", only, found.error().message);
    }
    if (found->is_null()) return std::vector<Document>();
    return std::vector{document_of(make_manifest(*found, resource.place_of(*found), 0))};
  }

  bool has_pod_security() const {
    return std::ranges::any_of(input_.documents, [this](const Document& document) {
      return document.kind() == "Namespace" &&
             (scope_.namespaces.empty() || contains(scope_.namespaces, document.name())) &&
             plugins::pod_security::is_enforced_in(manifest_of(document)->value());
    });
  }

  Result<std::vector<Document>> fetch_in_scope(const Resource& resource) const {
    std::vector<Document> all;
    for (const std::string& place : scope_.places()) {
      const Result<std::vector<Document>> some = fetch_all(client_, resource, place);
      if (!some || !resource.namespaced) return some;
      all.insert(all.end(), some->begin(), some->end());
    }
    return all;
  }

  bool add_plugin_objects() {
    // The rest leave a Pod as it is.
    constexpr std::string_view kShapingPods[] = {"ServiceAccount", "LimitRange", "PriorityClass",
                                                 "RuntimeClass"};
    for (const Resource& resource : plugin_resources()) {
      if (!contains(kShapingPods, resource.kind)) continue;
      const auto objects = fetch_in_scope(resource);
      if (!objects) {
        result_.omissions.push_back(failure(
            "the Pods that workloads would create are not judged (--no-pods leaves them out): {}",
            objects.error().message));
        return false;
      }
      add(objects);
    }
    return true;
  }

  void add_params(ParamUse use) {
    const bool has_own = std::ranges::any_of(own_, [&use](const Document& document) {
      return document.api_version() == use.api_version && document.kind() == use.kind;
    });
    if (use.has_unbound_policy && input_.bind_all && !has_own) {
      use.references.push_back(Value::empty_map());
    }
    const auto found = discover_kind(client_, use.api_version, use.kind);
    if (!found) {
      return add(failure("cannot find the paramKind {} {}: {}", use.api_version, use.kind,
                         found.error().message));
    }
    if (!*found) return;
    const Resource& resource = **found;
    if (!admission::catalog_of(*draft_).find(use.api_version, use.kind)) add_crd(resource);
    for (const std::string& place : scope_.places()) {
      std::vector<Value> unmet = use.references;
      std::erase_if(unmet, [&](Value reference) { return is_met(resource, reference, place); });
      add(fetch_params(client_, resource, unmet, place));
    }
  }

  // Whether the one object that the reference can choose is among the user's.
  bool is_met(const Resource& resource, Value reference, std::string_view place) const {
    std::string_view in_namespace = reference["namespace"].text();
    if (in_namespace.empty()) in_namespace = place;
    return std::ranges::any_of(own_, [&](const Document& own) {
      const std::string_view own_namespace =
          own.namespace_name().empty() ? input_.default_namespace : own.namespace_name();
      return own.api_version() == resource.api_version && own.kind() == resource.kind &&
             own.name() == reference["name"].text() &&
             (!resource.namespaced || own_namespace == in_namespace);
    });
  }

  void add_crd(const Resource& resource) {
    Arena arena;
    const Result<Value> crd = client_.get(arena, crd_resource().path("", resource.name()));
    Document document = crd && !crd->is_null()
                            ? document_of(make_manifest(*crd, crd_resource().place_of(*crd), 0))
                            : crd_of(resource);
    if (!has_usable_schemas(document)) document = without_schemas(document);
    add(std::vector{document});
    // The kind's scope is part of its objects' identity.
    draft_ = draft_->after(document);
    index_own_documents();
  }

  std::string identity(const Document& document) const {
    return admission::identity_of(document, *draft_, input_.default_namespace);
  }

  void index_own_documents() {
    for (const Document& document : own_) known_.insert(identity(document));
  }

  void add(const Result<std::vector<Document>>& documents) {
    if (!documents) return result_.errors.push_back(documents.error());
    for (const Document& document : *documents) {
      if (!draft_ || known_.insert(identity(document)).second) input_.documents.push_back(document);
    }
  }

  const Client& client_;
  AuditScope scope_;
  StateInput& input_;
  const std::vector<Document> own_;
  std::optional<State> draft_;
  std::set<std::string> known_;
  Completion result_;
};

}  // namespace

Completion complete_state(const Client& client, const AuditScope& scope, bool wants_pods,
                          StateInput& input) {
  return StateCompleter(client, scope, input).complete(wants_pods);
}

}  // namespace usher::cluster
