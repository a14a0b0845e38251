#pragma once

#include "admission/judge.h"
#include "admission/submission.h"
#include "plugins/plugin.h"
#include "policy/findings.h"
#include "policy/mutating/mutate.h"

namespace usher::admission {

// Takes one request through the API server's stages. A stage refuses, warns or changes the
// request's object; only the chain makes a verdict of that. Throws LimitExceeded.
class Chain {
 public:
  // `arena` holds the request's values; `scratch` is emptied between evaluations.
  Chain(const StateContents& state, Submission& submission, const Request& asked,
        const Hooks& hooks, Arena& arena, Arena& scratch)
      : state_(state),
        cluster_(hooks.cluster ? *hooks.cluster : state),
        submission_(submission),
        request_(submission.request),
        written_(request_.object),
        asked_(asked),
        hooks_(hooks),
        arena_(arena),
        scratch_(scratch) {
    request_.release = state.stored->release;
    findings_.is_sketch = hooks.is_sketch;
  }

  // Runs the stages that are left. An error means that usher cannot tell.
  Result<Verdict> run();

  bool has_stage_left() const { return next_ != Stage::kNone; }
  Result<> run_stage();

  // Only the stages before the validating policies, which leave the object as a policy sees it.
  Result<> run_to_policies() { return run_before(Stage::kPolicies); }
  const policy::Findings& findings() const { return findings_; }

  // Whether the object got far enough to be shown to the policies, refused or not.
  bool reached_policies() const { return reached_policies_; }

  // Orders of the mutating policies in which they would have had another result.
  const std::vector<policy::Order>& other_orders() const { return other_orders_; }

 private:
  enum class Stage : uint8_t { kEntering, kShaping, kValidation, kPolicies, kNone };

  // Each gives the stage that follows it.
  Stage enter();
  Stage shape();
  Result<Stage> validate();
  Stage apply_policies();
  Stage arrive_at_policies();

  Result<> run_before(Stage stage);
  void warn_if_deprecated();
  bool decode();
  void refuse_unreadable(kube::Refusal refusal);
  void receive();
  void run_mutating_policies();
  void prepare_for_storage();
  void trace_mutations();
  void mutate_stored_object();
  void run_plugins(plugins::Hook plugins::Plugin::* hook);
  bool is_charged() const;
  Result<> validate_object();
  void audit();
  void run_policies();
  void run_validating_policies();
  void run_image_validating_policies();
  void run_image_policy();
  void doubt_undefined_namespace();

  bool writes() const { return request_.verb != kube::Verb::kDelete; }

  // The object is stored already, or is the Pod of a workload that is.
  bool is_audit() const { return hooks_.stored_as != nullptr; }

  // The default user is nobody in particular.
  bool knows_user() const { return asked_.user.name != User().name; }

  // Any other refusal lets the request go on, so that one round shows all that must be mended.
  bool is_refused_sketch() const { return findings_.is_sketch && findings_.refusal; }

  const StateContents& state_;
  const policy::Cluster& cluster_;
  Submission& submission_;
  kube::AdmissionRequest& request_;
  const Value written_;
  Value sent_;  // The object before its strategy ran.
  const Request& asked_;
  const Hooks& hooks_;
  Arena& arena_;
  Arena& scratch_;
  policy::Findings findings_;
  std::vector<policy::Order> other_orders_;
  Stage next_ = Stage::kEntering;
  bool reached_policies_ = false;
};

}  // namespace usher::admission
