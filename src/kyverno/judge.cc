#include "kyverno/judge.h"

#include <deque>

#include "image/policy/current_digest.h"
#include "kube/secret.h"
#include "kyverno/run.h"
#include "policy/explain/secret_flow.h"

namespace usher::kyverno {
namespace {

class Judge {
 public:
  Judge(Shared& shared, const JudgeOptions& options, policy::Findings& findings)
      : shared_(shared), options_(options), findings_(findings) {}

  void run() {
    for (const policy::BoundPolicy& bound : shared_.rules.policies.all()) start(bound);
    for (Run& one : runs_) {
      one.check_verified();
      if (!one.unmet_condition && is_wanted(one.policy)) record(one);
    }
    if (denials_.empty()) return;
    using Refuser = policy::Findings::Refuser;
    findings_.deny({400, "",
                    fmt::format("admission webhook \"{}-{}\" denied the request: {}", kWebhookName,
                                fails_closed_ ? "fail" : "ignore", join(denials_, "; "))},
                   is_sure_ ? Refuser::kPolicy : Refuser::kUndecided);
  }

 private:
  bool is_wanted(const ImagePolicy& policy) const {
    return !options_.only || *options_.only == policy.name;
  }

  void note(const ImagePolicy& policy, std::string_view text) {
    if (!shared_.asked.explain || !is_wanted(policy)) return;
    findings_.explanation.push_back(fmt::format("policy {} {}", policy.name, text));
  }

  void start(const policy::BoundPolicy& bound) {
    const ImagePolicy& policy = Rules::policy_of(bound);
    if (!policy.runs_in_admission && !(options_.is_audit && policy.runs_in_background)) {
      return note(policy, "does not apply: evaluation.admission.enabled is false");
    }
    const kube::Kind* version = policy.matcher.match(shared_.inputs);
    const bool reads_template = !version && policy.workload_matcher;
    if (reads_template) version = policy.workload_matcher->match(shared_.inputs);
    if (!version) {
      if (!shared_.asked.explain) return;
      return note(policy, "does not apply: " + policy.matcher.explain_mismatch(shared_.inputs));
    }
    Run& one = runs_.emplace_back(policy, *version, reads_template, shared_);
    one.evaluate();
    if (one.unmet_condition) {
      note(policy, fmt::format("does not apply: match condition {} is not true",
                               one.unmet_condition->name));
    } else if (options_.matched) {
      options_.matched->push_back(bound.bindings[0].get());
    }
  }

  void record(const Run& one) {
    findings_.evaluated = true;
    // An expression may have built any of these texts from the Secret's values.
    const bool hides = options_.hides_secrets && policy::is_for_secret(shared_.inputs.request());
    for (const auto& [key, text] : one.annotations) {
      findings_.audit_annotations.emplace_back(concatenate({one.policy.name, "/", key}),
                                               hides ? kube::kHiddenText : text);
    }
    if (!one.failure) {
      note(one.policy, one.images.empty() ? "passes, and no image matches it" : "passes");
      for (const auto& [image, reason] : one.reasons) {
        if (!hides) note(one.policy, fmt::format("on {}: {}", image, reason));
      }
      return;
    }
    Violation violation = violation_of(one, *one.failure);
    if (hides) {
      violation.message = violation.image = kube::kHiddenText;
      violation.explanation.clear();
    }
    const std::string words =
        fmt::format("Policy {} {}: {}", violation.policy, violation.is_error ? "error" : "failed",
                    violation.message);
    if (contains(violation.actions, Action::kWarn)) findings_.warnings.push_back(words);
    if (contains(violation.actions, Action::kDeny)) {
      denials_.push_back(words);
      fails_closed_ |= one.policy.fails_closed;
      is_sure_ |= !violation.is_undecided;
    }
    findings_.violations.push_back(std::move(violation));
  }

  Violation violation_of(const Run& one, const Failure& failure) const {
    const ImagePolicy& policy = one.policy;
    const bool denies = contains(policy.actions, Action::kDeny);
    Violation violation = {
        .policy = std::string(policy.name),
        .expression_index = failure.validation,
        .message = failure.message,
        .actions = policy.actions,
        .is_error = failure.kind != Failure::Kind::kFailed,
        .is_undecided = failure.kind == Failure::Kind::kUndecided && denies,
        .image = one.image_at_fault,
        .policy_file = policy.manifest->file(),
        .policy_line = failure.expression ? failure.expression->line() : policy.manifest->line()};
    for (const auto& [image, reason] : one.reasons) {
      if (image == violation.image) violation.explanation.push_back(reason);
      if (violation.image.empty())
        violation.explanation.push_back(concatenate({image, ": ", reason}));
    }
    if (denies && failure.kind == Failure::Kind::kFailed) {
      violation.message += image::offer_current_digest(
          violation.image, shared_.asked.attestation_sources, shared_.asked.deadline);
    }
    if (options_.origin.manifest) {
      const auto listed = std::ranges::find(one.images, violation.image, &ListedImage::reference);
      options_.origin.point_at(listed == one.images.end() ? Path() : listed->path, violation);
    }
    return violation;
  }

  Shared& shared_;
  const JudgeOptions& options_;
  policy::Findings& findings_;
  std::deque<Run> runs_;
  std::vector<std::string> denials_;
  bool fails_closed_ = false;
  bool is_sure_ = false;
};

}  // namespace

void judge(const Rules& rules, const kube::AdmissionRequest& request,
           const policy::Cluster& cluster, const Request& asked, const JudgeOptions& options,
           Arena& arena, policy::Findings& findings) {
  policy::Inputs inputs(request, cluster, arena);
  Shared shared = {rules, asked, inputs, arena, options.observer};
  Judge(shared, options, findings).run();
}

}  // namespace usher::kyverno
