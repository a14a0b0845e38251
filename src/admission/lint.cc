#include "admission/lint.h"

#include "admission/images.h"
#include "admission/lint_crd.h"
#include "admission/submission.h"
#include "advice/advice.h"
#include "advice/skip.h"
#include "advice/syntax.h"
#include "formats/wording.h"
#include "kyverno/lint.h"
#include "policy/validating/author.h"
#include "policy/validating/static_manifests.h"
#include "policy/validating/type_check.h"

namespace usher {
namespace admission {
namespace {

std::string_view group_of(const Document& document) {
  return kube::split_api_version(document.api_version()).group;
}

// The cluster with the CRDs and RBAC objects that would be applied along with the policies.
StateInput cluster_for_lint(const std::vector<Document>& documents, const StateInput& cluster) {
  StateInput input = {.kubernetes_minor = cluster.kubernetes_minor,
                      .default_namespace = cluster.default_namespace,
                      .feature_gates = cluster.feature_gates};
  for (const Document& document : cluster.documents) {
    const Manifest& manifest = *manifest_of(document);
    if (!image::is_image_document(manifest.value()) && !kyverno::is_policy(manifest)) {
      input.documents.push_back(document);
    }
  }
  for (const Document& document : documents) {
    // A CRD that cannot be read gets a report of its own.
    const bool bears_on_policies =
        document.kind() == "CustomResourceDefinition"
            ? static_cast<bool>(kube::Crd::read(manifest_of(document)->value()))
            : group_of(document) == "rbac.authorization.k8s.io";
    const auto is_same = [&document](const Document& other) {
      return other.kind() == document.kind() && other.name() == document.name() &&
             other.namespace_name() == document.namespace_name();
    };
    // Of several variants of one CRD each is linted, and policies are held against the first.
    if (bears_on_policies && std::ranges::none_of(input.documents, is_same)) {
      input.documents.push_back(document);
    }
  }
  return input;
}

bool is_any_policy(const Manifest& manifest) {
  return policy::is_policy(manifest) || policy::is_mutating_policy(manifest);
}

bool is_any_binding(const Manifest& manifest) {
  return policy::is_binding(manifest) || policy::is_mutating_binding(manifest);
}

// A mutating policy and a validating one may have the same name.
struct PolicyName {
  static PolicyName of(const policy::Policy& policy) { return {policy.is_mutating, policy.name}; }
  static PolicyName bound_by(const Manifest& binding) {
    return {policy::is_mutating_binding(binding), binding.value()["spec"]["policyName"].text()};
  }

  bool is_mutating;
  std::string_view name;

  auto operator<=>(const PolicyName&) const = default;
};

class Linter {
 public:
  Linter(const StateContents& state, const std::optional<User>& author, bool binds_all,
         LintResults& results)
      : state_(state),
        libraries_(state.stored->libraries),
        binds_all_(binds_all),
        results_(results) {
    if (author) {
      author_.emplace(
          policy::Author{user_info(*author, arena_), state.authorizer(), *state.catalog});
    }
    for (const auto* stored : {&state.stored->policies, &state.stored->mutating_policies}) {
      for (const policy::BoundPolicy& bound : stored->all()) {
        named_[PolicyName::of(*bound.policy)] = {.policy = bound.policy.get(), .has_policy = true};
      }
    }
  }

  void add_static(const std::vector<Document>& documents) {
    std::vector<ManifestPtr> manifests;
    manifests.reserve(documents.size());
    for (const Document& document : documents) manifests.push_back(manifest_of(document));
    const policy::StaticRules rules(manifests);
    for (const ManifestPtr& manifest : manifests) {
      Subject& subject = read(manifest);
      subject.is_static = true;
      subject.rejection = rules.check(*manifest, subject.rejection ? &*subject.rejection : nullptr);
    }
    reserves_static_names_ = reserves_static_names_ || !documents.empty();
  }

  void add(const Document& document) {
    const Manifest& manifest = *manifest_of(document);
    kinds_of_objects_.insert({document.api_version(), document.kind()});
    if (is_any_policy(manifest) || is_any_binding(manifest)) {
      read(manifest_of(document));
    } else if (document.kind() == "CustomResourceDefinition") {
      add_crd(manifest_of(document));
    } else if (kyverno::is_part_of_rules(manifest)) {
      subjects_.push_back({.manifest = manifest_of(document),
                           .own_report = kyverno::lint(manifest_of(document), libraries_)});
    } else if (!image::is_image_document(manifest.value())) {
      add_if_misspelt(document);
    }
  }

  // A binding in the state may be for a policy that is only now being created.
  void add_stored(const Document& document) {
    kinds_of_objects_.insert({document.api_version(), document.kind()});
    if (!is_any_binding(*manifest_of(document))) return;
    const auto& binding =
        stored_bindings_.emplace_back(policy::read_binding(manifest_of(document)).value);
    if (!binding) return;
    Named& named = named_[PolicyName::bound_by(*binding->manifest)];
    named.bindings.push_back(binding.get());
    named.has_binding = true;
  }

  void finish() {
    for (const auto& [name, named] : named_) {
      if (named.policy && !name.is_mutating) all_policies_.add(*named.policy);
    }
    for (Subject& subject : subjects_) {
      if (!subject.rejection && !subject.is_static && !subject.own_report) check_creation(subject);
    }
    for (Subject& subject : subjects_) {
      advice::skip_annotated(*subject.manifest, results_.reports.emplace_back(report_on(subject)));
    }
  }

 private:
  // All that goes by one policy's name. The flags also count what is invalid.
  struct Named {
    const policy::Policy* policy = nullptr;
    std::vector<const policy::Binding*> bindings = {};
    bool has_policy = false;
    bool has_binding = false;
    bool policy_is_linted = false;
  };

  struct Subject {
    ManifestPtr manifest;
    std::shared_ptr<const policy::Policy> policy = {};
    std::shared_ptr<const policy::Binding> binding = {};
    std::optional<policy::Rejection> rejection = {};
    bool is_static = false;
    std::optional<LintReport> own_report = {};
  };

  template <typename T>
  std::shared_ptr<const T> take(policy::Reading<T> reading, Subject& subject) {
    std::ranges::move(reading.notices, std::back_inserter(results_.notices));
    if (!reading.value) subject.rejection = std::move(reading.rejection);
    return reading.value;
  }

  Subject& read(const ManifestPtr& manifest) {
    Subject& subject = subjects_.emplace_back(Subject{manifest});
    if (is_any_policy(*manifest)) {
      subject.policy =
          take(policy::read_policy(manifest, libraries_, kubecel::ExpressionAge::kNew), subject);
      Named& named = named_[{policy::is_mutating_policy(*manifest),
                             subject.policy ? subject.policy->name : manifest->name()}];
      named.policy = subject.policy.get();
      named.has_policy = named.policy_is_linted = true;
    } else if (is_any_binding(*manifest)) {
      subject.binding = take(policy::read_binding(manifest), subject);
      Named& named = named_[PolicyName::bound_by(*manifest)];
      named.has_binding = true;
      if (subject.binding) named.bindings.push_back(subject.binding.get());
    }
    return subject;
  }

  void add_crd(const ManifestPtr& manifest) {
    try {
      if (auto report = lint_crd(*manifest, state_)) {
        subjects_.push_back({.manifest = manifest, .own_report = std::move(report)});
      }
    } catch (const LimitExceeded& problem) {
      results_.errors.push_back(
          manifest->diagnostic(fmt::format("checking this CRD {}", problem.what())));
    }
  }

  void add_if_misspelt(const Document& document) {
    const ManifestPtr& manifest = manifest_of(document);
    const kube::ResolvedKind resolved = state_.catalog->resolve(arena_, manifest->value());
    const bool is_meant_as_policy = document.kind().starts_with("ValidatingAdmission") ||
                                    document.kind().starts_with("MutatingAdmission") ||
                                    group_of(document) == policy::kApiGroup;
    if (!resolved.is_misspelt && !(resolved.refusal && is_meant_as_policy)) return;
    subjects_.push_back(
        {.manifest = manifest,
         .rejection = policy::Rejection{resolved.refusal->message,
                                        {refusal_as_diagnostic(*manifest, *resolved.refusal)}}});
  }

  // What the API checks once a document is valid in itself.
  void check_creation(Subject& subject) const {
    const std::string_view name = subject.policy ? subject.policy->name : subject.binding->name;
    kube::FieldErrors errors;
    if (reserves_static_names_) policy::check_name_is_not_static(name, errors);
    if (errors.empty() && author_ && subject.policy) errors = author_->check(*subject.policy);
    if (errors.empty() && author_ && subject.binding) {
      errors = author_->check(*subject.binding,
                              named_.at(PolicyName::bound_by(*subject.manifest)).policy);
    }
    if (!errors.empty()) subject.rejection = policy::reject(*subject.manifest, name, errors);
  }

  LintReport report_on(Subject& subject) const {
    if (subject.own_report) return *subject.own_report;
    const Manifest& manifest = *subject.manifest;
    LintReport report = {manifest.file(), manifest.line(), std::string(manifest.kind()),
                         std::string(manifest.name()), !subject.rejection};
    if (subject.rejection) {
      report.advice = advice::advise_on_syntax(manifest, *subject.rejection, libraries_.for_new);
      report.message = std::move(subject.rejection->message);
      report.faults = std::move(subject.rejection->faults);
    } else if (subject.policy) {
      const Named& named = named_.at(PolicyName::of(*subject.policy));
      const std::optional<policy::ParamKind>& param = subject.policy->param_kind;
      advice::PolicyAdvice found = advice::advise(
          *subject.policy, {*state_.catalog, named.bindings, named.has_binding || binds_all_,
                            all_policies_, param && kinds_of_objects_.contains(*param)});
      report.advice = std::move(found.advice);
      // The server checks the types of validating policies alone.
      if (subject.policy->is_mutating) return report;
      report.type_warnings =
          policy::type_check(*subject.policy, *state_.catalog, libraries_,
                             {std::bind_front(&advice::PolicyAdvice::is_harmless, &found),
                              std::bind_front(&advice::PolicyAdvice::is_sound, &found)});
    } else {
      const Named& named = named_.at(PolicyName::bound_by(*subject.manifest));
      report.advice = advice::advise(*subject.binding, {*state_.catalog, named.policy,
                                                        named.has_policy, named.policy_is_linted});
    }
    return report;
  }

  const StateContents& state_;
  const policy::Libraries& libraries_;
  const bool binds_all_;
  LintResults& results_;
  std::set<policy::ParamKind> kinds_of_objects_;
  Arena arena_;
  std::optional<policy::Author> author_;
  bool reserves_static_names_ = libraries_.version.minor >= policy::kStaticManifestsDefaultMinor;
  std::vector<Subject> subjects_;
  std::map<PolicyName, Named> named_;
  advice::PolicyReach all_policies_;
  std::vector<std::shared_ptr<const policy::Binding>> stored_bindings_;
};

}  // namespace

LintResults lint_in(const State& built, const std::vector<Document>& documents,
                    const StateInput& cluster, const std::optional<User>& author) {
  LintResults results;
  const StateContents& state = contents_of(built);
  const formats::WordingScope wording(state.stored->release.minor());
  Linter linter(state, author, cluster.bind_all, results);
  for (const Document& document : cluster.documents) linter.add_stored(document);
  linter.add_static(cluster.static_manifests);
  for (const Document& document : documents) linter.add(document);
  if (!results.errors.empty()) return results;
  linter.finish();
  std::ranges::move(lint_images(documents, cluster), std::back_inserter(results.reports));
  return results;
}

State::Built build_for_lint(const std::vector<Document>& documents, const StateInput& cluster) {
  return State::build(cluster_for_lint(documents, cluster));
}

}  // namespace admission

LintResults lint(const std::vector<Document>& documents, const StateInput& cluster,
                 const std::optional<User>& author) {
  State::Built built = admission::build_for_lint(documents, cluster);
  if (!built.state) return {.errors = std::move(built.errors)};
  return admission::lint_in(*built.state, documents, cluster, author);
}

}  // namespace usher
