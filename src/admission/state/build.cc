// State::build(): sorts the documents by what they are, and stores each as the cluster would.

#include "admission/images.h"
#include "admission/state/contents.h"
#include "admission/state/identity.h"
#include "admission/state/snapshot_mark.h"
#include "admission/state/store_policies.h"
#include "admission/submission.h"
#include "admission/undefined_namespace.h"
#include "cel/value.h"
#include "formats/ip_address.h"
#include "formats/wording.h"
#include "kube/api/convert.h"
#include "kube/strategy/stored.h"
#include "policy/phase.h"
#include "policy/validating/static_manifests.h"

namespace usher {
namespace admission {
namespace {

bool is_rbac(const kube::Kind& kind) { return kind.group == "rbac.authorization.k8s.io"; }

bool is_unmodelled(const Manifest& manifest) {
  const std::string_view kind = manifest.kind();
  return kube::split_api_version(manifest.api_version()).group == policy::kApiGroup &&
         (kind == "MutatingWebhookConfiguration" || kind == "ValidatingWebhookConfiguration");
}

// The engine that would enforce such a policy, or "" if it is none.
std::string_view other_engine_of(const kube::Kind& kind) {
  const bool is_policy = kind.kind.ends_with("Policy") && !kind.kind.ends_with("CleanupPolicy");
  if (is_policy && (kind.group == "kyverno.io" || kind.group == "policies.kyverno.io")) {
    return "Kyverno";
  }
  if (kind.group == "templates.gatekeeper.sh" || kind.group == "constraints.gatekeeper.sh" ||
      kind.group == "mutations.gatekeeper.sh") {
    return "Gatekeeper";
  }
  if (kind.group == "policies.kubewarden.io" && kind.kind != "PolicyServer") return "Kubewarden";
  if (is_policy && kind.group == "policy.sigstore.dev") return "Sigstore policy-controller";
  return is_policy && kind.group == "policy.jspolicy.com" ? "jsPolicy" : "";
}

std::string_view way_out(const Manifest& policy) {
  const auto verifies = [](Value rule) { return rule.find("verifyImages") != nullptr; };
  const bool is_of_images = policy.kind().ends_with("ImagePolicy") ||
                            policy.kind().ends_with(kyverno::kPolicyKind) ||
                            std::ranges::any_of(policy.value()["spec"]["rules"].items(), verifies);
  return is_of_images ? "write it as an ImageValidatingPolicy" : "try `usher import`";
}

class StateBuilder {
 public:
  StateBuilder(const StateInput& input, const kube::Release& release, State::Built& built)
      : input_(input),
        built_(built),
        stored_(std::make_shared<Stored>(release)),
        store_options_(store_options(
            new_cluster_, release, stored_->arena.copy(input.default_namespace), stored_->arena)) {
    new_cluster_.stored = stored_;
    new_cluster_.all_objects = &no_objects_;
  }

  std::shared_ptr<const Stored> build() {
    const formats::WordingScope wording(stored_->release.minor());
    for (const Document& document : input_.documents) sort(manifest_of(document));
    policies_ = read_policies(policy_manifests_, stored_->libraries, built_);
    std::ranges::move(read_policies(mutating_manifests_, stored_->libraries, built_),
                      std::back_inserter(policies_));
    add_static_policies();
    find_param_kinds();
    for (const ManifestPtr& manifest : objects_) add_object(manifest);
    finish_params();
    notice_missing_roles();
    if (built_.errors.empty()) settle_unbound(policies_, *stored_, input_.bind_all, built_);
    stored_->default_namespace = store_options_.default_namespace;
    stored_->typed = input_.typed;
    if (input_.plain_namespaces) stored_->undefined_namespace = UndefinedNamespace::kPlain;
    store_policies();
    stored_->image_policy = build_image_policy(input_, built_);
    stored_->image_rules =
        kyverno::build_rules(image_rule_manifests_, stored_->libraries, built_.errors);
    survey_policies();
    return stored_;
  }

 private:
  // A kind that some policy takes as parameters, in the version that it asks for.
  struct WantedKind {
    const policy::Policy* first_user;
    const kube::Kind* served;  // Null if there is no CRD for it.
    bool has_namespace = false;
  };

  void sort(const ManifestPtr& manifest) {
    if (kyverno::is_part_of_rules(*manifest)) {
      if (is_first_of_name(*manifest, "")) image_rule_manifests_.push_back(manifest);
      return;
    }
    if (image::is_image_document(manifest->value())) return;
    if (const Result<> is_object = check_is_object(*manifest); !is_object) {
      built_.errors.push_back(is_object.error());
      return;
    }
    stored_->manifests.push_back(manifest);
    if (policy::is_policy(*manifest) || policy::is_binding(*manifest)) {
      if (is_first_of_name(*manifest, "")) policy_manifests_.push_back(manifest);
    } else if (policy::is_mutating_policy(*manifest) || policy::is_mutating_binding(*manifest)) {
      if (is_first_of_name(*manifest, "")) mutating_manifests_.push_back(manifest);
    } else if (SnapshotMark::is_one(*manifest)) {
      add_mark(*manifest);
    } else if (is_unmodelled(*manifest)) {
      built_.notices.push_back(manifest->diagnostic(fmt::format(
          "{} \"{}\" is not modelled: the cluster's verdict may differ where it applies",
          manifest->kind(), manifest->name())));
    } else if (manifest->kind() == "CustomResourceDefinition" &&
               manifest->api_version() == "apiextensions.k8s.io/v1") {
      if (is_first_of_name(*manifest, "")) add_crd(manifest);
    } else {
      objects_.push_back(manifest);
    }
  }

  void add_mark(const Manifest& manifest) {
    Result<SnapshotMark> mark = SnapshotMark::read(manifest);
    if (!mark) return built_.errors.push_back(mark.error());
    if (mark->lacks_secret_data) file_without_secret_data_ = manifest.file();
    if (!is_first_of_name(manifest, "") || !mark->is_complete) return;
    stored_->undefined_namespace = UndefinedNamespace::kAbsent;
    stored_->catalog.close(std::move(mark->aggregated_groups));
  }

  void store_policies() {
    std::vector<policy::BoundPolicy> validating;
    std::vector<policy::BoundPolicy> mutating;
    for (policy::BoundPolicy& bound : policies_) {
      (bound.policy->is_mutating ? mutating : validating).push_back(std::move(bound));
    }
    stored_->policies = policy::PolicySet(std::move(validating));
    stored_->mutating_policies = policy::PolicySet(std::move(mutating));
  }

  void survey_policies() {
    stored_->labels_for_mutation = find_selected_labels(stored_->mutating_policies, stored_->arena);
    stored_->selected_labels = find_selected_labels(stored_->policies, stored_->arena);
    const policy::PolicySet& of_images = stored_->image_rules.policies;
    stored_->labels_for_image_rules = find_selected_labels(of_images, stored_->arena);
    bool is_any_in_force = stored_->image_policy != nullptr;
    const auto survey = [&](const policy::PolicySet& policies, const auto& labels) {
      for (size_t i = 0; const policy::BoundPolicy& bound : policies.all()) {
        is_any_in_force |= !bound.bindings.empty();
        stored_->reads_namespaces |=
            !labels[i++].empty() || bound.policy->reads(kubecel::kNamespaceObjectSlot);
      }
    };
    survey(stored_->policies, stored_->selected_labels);
    survey(of_images, stored_->labels_for_image_rules);
    for (const policy::BoundPolicy& bound : stored_->mutating_policies.all()) {
      is_any_in_force |= !bound.bindings.empty();
    }
    if (is_any_in_force) return;
    if (!stored_->policies.all().empty()) {
      stored_->idle_policy = stored_->policies.all()[0].policy->manifest;
    } else if (!policy_manifests_.empty()) {
      stored_->idle_policy = policy_manifests_[0];
    } else if (!mutating_manifests_.empty()) {
      stored_->idle_policy = mutating_manifests_[0];
    }
  }

  // A repeat is harmless. Of two different objects, usher cannot know which one the cluster has.
  bool is_first_of_name(const Manifest& manifest, std::string_view in_namespace) {
    if (manifest.name().empty()) return true;
    const auto [first, is_new] =
        first_of_name_.emplace(identity_in(in_namespace, manifest), &manifest);
    if (!is_new && !same_value(first->second->value(), manifest.value())) {
      built_.errors.push_back(manifest.diagnostic(
          fmt::format("the state has another {} \"{}\", at {}:{}", manifest.kind(), manifest.name(),
                      first->second->file(), first->second->line())));
    }
    return is_new;
  }

  void add_crd(const ManifestPtr& manifest) {
    const Result<std::shared_ptr<const kube::Crd>> crd = kube::Crd::read(manifest->value());
    if (!crd) {
      built_.errors.push_back({crd.error().message, manifest->file(),
                               crd.error().line > 0 ? crd.error().line : manifest->line()});
    } else if (!stored_->catalog.add(*crd)) {
      built_.errors.push_back(manifest->diagnostic(
          fmt::format("another CRD in the state has the kind {} already", (*crd)->kind())));
    } else {
      crds_.push_back(manifest);
    }
  }

  void add_static_policies() {
    if (input_.static_manifests.empty()) return;
    std::vector<ManifestPtr> manifests;
    manifests.reserve(input_.static_manifests.size());
    for (const Document& document : input_.static_manifests) {
      manifests.push_back(manifest_of(document));
    }
    std::ranges::move(read_static_policies(manifests, stored_->libraries, built_),
                      std::back_inserter(policies_));
    if (input_.kubernetes_minor < policy::kStaticManifestsAlphaMinor) {
      built_.notices.push_back(failure(
          "static manifests are judged, though only Kubernetes 1.{} and later can load them",
          policy::kStaticManifestsAlphaMinor));
    }
  }

  void find_param_kinds() {
    for (const policy::BoundPolicy& bound : policies_) {
      const std::optional<policy::ParamKind>& kind = bound.policy->param_kind;
      if (!kind) continue;
      const kube::Kind* served = stored_->catalog.find(kind->api_version, kind->kind);
      WantedKind& wanted =
          wanted_.emplace(*kind, WantedKind{bound.policy.get(), served}).first->second;
      for (const auto& binding : bound.bindings) {
        if (binding->param_ref && !binding->param_ref->namespace_name.empty()) {
          wanted.has_namespace = true;
        }
      }
    }
    for (const ManifestPtr& manifest : objects_) {
      const auto wanted = wanted_.find({manifest->api_version(), manifest->kind()});
      if (wanted != wanted_.end() && !manifest->namespace_name().empty()) {
        wanted->second.has_namespace = true;
      }
    }
    if (wanted_.contains({"apiextensions.k8s.io/v1", "CustomResourceDefinition"})) {
      for (const ManifestPtr& crd : crds_) {
        first_of_name_.erase(identity_in("", *crd));
        objects_.push_back(crd);
      }
    }
  }

  std::vector<policy::ParamKind> wanted_versions(const kube::Kind& kind) const {
    std::vector<policy::ParamKind> versions;
    for (const auto& [name, wanted] : wanted_) {
      const bool is_it = wanted.served
                             ? wanted.served == &kind || contains(kind.equivalents, wanted.served)
                             : name == policy::ParamKind{kind.api_version, kind.kind};
      if (is_it) versions.push_back(name);
    }
    return versions;
  }

  void add_object(const ManifestPtr& manifest) {
    const kube::ResolvedKind resolved = stored_->catalog.resolve(stored_->arena, manifest->value());
    // A release that lacks this kind still has the ranges that it tells of.
    const bool has_ranges =
        manifest->api_version() == "networking.k8s.io/v1" && manifest->kind() == "ServiceCIDR";
    if (has_ranges) check_service_ranges(*manifest);
    if (resolved.refusal && !has_ranges) return refuse(*manifest, *resolved.refusal);
    const kube::Kind* kind =
        resolved.refusal ? kube::find_built_in_kind(manifest->api_version(), manifest->kind())
                         : resolved.kind;
    const std::vector<policy::ParamKind> as_params = wanted_versions(*kind);
    if (kind->is("", "Node")) add_resident(kube::StoredKind::kNode, *kind, *manifest);
    if (kind->is("", "Pod")) add_resident(kube::StoredKind::kPod, *kind, *manifest);
    if (as_params.empty() && !is_rbac(*kind) && !kube::stored_kind_of(*kind)) {
      if (const std::string_view engine = other_engine_of(*kind); !engine.empty()) {
        return built_.errors.push_back(manifest->diagnostic(
            fmt::format("{} \"{}\" is a {} policy, which is not enforced by usher; take it out of "
                        "the state, or {}",
                        manifest->kind(), manifest->name(), engine, way_out(*manifest))));
      }
      // These may be meant for a policy that is not in this run.
      const bool may_be_param =
          kind->is("", "ConfigMap") || kind->origin == kube::KindOrigin::kCustom;
      // A Pod that no cluster has stored is more likely a manifest that was meant to be judged.
      const bool is_resident = kind->is("", "Node") ||
                               (kind->is("", "Pod") && manifest->value()["metadata"].find("uid"));
      stored_->has_read_objects |= is_resident;
      if (!may_be_param && !is_resident) built_.unused.push_back(document_of(manifest));
      return;
    }
    if (kind->origin == kube::KindOrigin::kGuessed) {
      auto* guessed = stored_->arena.make<kube::Kind>(*kind);
      guessed->namespaced = wanted_.at(as_params[0]).has_namespace;
      kind = guessed;
    }
    const kube::Decoded prepared =
        kube::as_stored(stored_->arena, *kind, manifest->value(), store_options_);
    if (prepared.refusal) return refuse(*manifest, *prepared.refusal);
    if (!is_first_of_name(*manifest, prepared.object["metadata"]["namespace"].text())) return;
    store(*kind, *manifest, prepared.object);
    for (const policy::ParamKind& version : as_params) {
      add_param(version, *kind, *manifest, prepared.object);
    }
  }

  void check_service_ranges(const Manifest& manifest) {
    const std::span<const Value> ranges = manifest.value()["spec"]["cidrs"].items();
    const auto is_range = [](Value range) { return bool(formats::IpNetwork::parse(range.text())); };
    if (ranges.size() <= 2 && std::ranges::all_of(ranges, is_range)) return;
    built_.errors.push_back({"spec.cidrs must list one or two ranges, such as 10.96.0.0/16",
                             manifest.file(), manifest.line_of(Path{"spec", "cidrs"})});
  }

  // A folder of policies may hold Pods as examples, so a malformed or repeated one is no error.
  void add_resident(kube::StoredKind stored_kind, const kube::Kind& kind,
                    const Manifest& manifest) {
    const kube::Decoded prepared =
        kube::as_stored(stored_->arena, kind, manifest.value(), store_options_);
    if (!prepared.refusal) stored_->objects.add(stored_kind, prepared.object);
  }

  void store(const kube::Kind& kind, const Manifest& manifest, Value object) {
    if (const auto stored_kind = kube::stored_kind_of(kind)) {
      stored_->objects.add(*stored_kind, object);
      stored_->has_read_objects = true;
    }
    if (is_rbac(kind)) {
      stored_->rbac_objects.push_back(object);
      stored_->has_read_objects = true;
      rbac_manifests_.emplace(object.entries().data(), &manifest);
    }
  }

  void add_param(const policy::ParamKind& version, const kube::Kind& kind, const Manifest& manifest,
                 Value object) {
    Arena& arena = stored_->arena;
    const kube::Kind* served = wanted_.at(version).served;
    if (served && served != &kind) object = kube::convert(arena, object, kind, *served);
    // The server's cache of built-in objects drops them.
    if (kind.origin == kube::KindOrigin::kBuiltIn) {
      object = with_field(arena, object, "metadata",
                          MapBuilder(arena, object["metadata"], 0).erase("managedFields").build());
    }
    if (kind.is("", "Secret") && manifest.file() == file_without_secret_data_) {
      object =
          with_field(arena, object, "data",
                     cel::error("the snapshot lacks this Secret's data; take it with --secrets"));
    }
    policy::ParamSet& params = stored_->params[version];
    params.namespaced = kind.namespaced;
    params.by_namespace[object["metadata"]["namespace"].text()].push_back(
        {object["metadata"]["name"].text(), object, &manifest});
  }

  void finish_params() {
    for (const auto& [kind, wanted] : wanted_) {
      const auto params = stored_->params.find(kind);
      if (params != stored_->params.end()) {
        for (auto& [in_namespace, objects] : params->second.by_namespace) {
          std::ranges::sort(objects, {}, &policy::Param::name);
        }
      }
      if (wanted.served) continue;
      const std::string consequence =
          params == stored_->params.end()
              ? "nor any object of it, so it counts as not served"
              : fmt::format(
                    "so it is assumed to be served and {}, and its objects are taken as written",
                    wanted.has_namespace ? "namespaced" : "cluster-scoped");
      built_.notices.push_back(wanted.first_user->manifest->diagnostic(
          fmt::format("the state has no CRD for the paramKind {} {}, {}", kind.api_version,
                      kind.kind, consequence),
          Path{"spec", "paramKind"}));
    }
  }

  void notice_missing_roles() {
    if (stored_->rbac_objects.empty()) return;
    for (const Value binding : stored_->rbac().bindings_without_role()) {
      const auto manifest = rbac_manifests_.find(binding.entries().data());
      if (manifest == rbac_manifests_.end()) continue;
      built_.notices.push_back(manifest->second->diagnostic(
          fmt::format("this binding grants nothing here: the state has no {} \"{}\"",
                      binding["roleRef"]["kind"].text(), binding["roleRef"]["name"].text()),
          Path{"roleRef"}));
    }
  }

  void refuse(const Manifest& manifest, const kube::Refusal& refusal) {
    built_.errors.push_back(refusal_as_diagnostic(manifest, refusal));
  }

  const StateInput& input_;
  State::Built& built_;
  std::shared_ptr<Stored> stored_;
  // The plugins see a new cluster, so that the order of the state does not matter.
  kube::ObjectStore no_objects_;
  StateContents new_cluster_;
  kube::StoreOptions store_options_;

  std::optional<std::string> file_without_secret_data_;
  StringMap<const Manifest*> first_of_name_;
  std::vector<ManifestPtr> policy_manifests_;
  std::vector<ManifestPtr> mutating_manifests_;
  std::vector<ManifestPtr> image_rule_manifests_;
  std::vector<ManifestPtr> crds_;
  std::vector<ManifestPtr> objects_;
  std::vector<policy::BoundPolicy> policies_;
  std::map<policy::ParamKind, WantedKind> wanted_;
  std::map<const Entry*, const Manifest*> rbac_manifests_;
};

}  // namespace
}  // namespace admission

State::Built State::build(const StateInput& input) {
  Built built;
  if (input.kubernetes_minor < kube::kOldestRelease) {
    built.errors.push_back(failure("usher knows Kubernetes from 1.{}, not 1.{}",
                                   kube::kOldestRelease, input.kubernetes_minor));
    return built;
  }
  kube::Release release(input.kubernetes_minor);
  const kubecel::Version version{release.minor()};
  if (release.is_past_newest()) {
    built.notices.push_back(
        failure("usher judges Kubernetes 1.{} as 1.{}, the newest that it knows",
                input.kubernetes_minor, release.minor()));
  }
  for (const auto& [name, is_on] : input.feature_gates) {
    if (const Result<> set = release.set_gate(name, is_on); !set)
      built.errors.push_back(set.error());
  }
  const auto contents = std::make_shared<StateContents>();
  try {
    contents->stored = admission::StateBuilder(input, release, built).build();
  } catch (const LimitExceeded& exceeded) {
    built.errors.push_back(failure("the state {}", exceeded.what()));
    return built;
  }
  contents->all_objects = &contents->stored->objects;
  contents->catalog = contents->object_catalog = {contents->stored, &contents->stored->catalog};
  contents->validators = std::make_shared<const schema::Validators>(
      version, contents->stored->libraries.for_stored, policy::kEvaluationMemory);
  if (built.errors.empty()) built.state = State(contents);
  return built;
}

}  // namespace usher
