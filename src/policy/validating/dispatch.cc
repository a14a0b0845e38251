#include "policy/validating/dispatch.h"

#include <algorithm>

#include "policy/params.h"
#include "policy/validating/reply.h"
#include "policy/validating/user_dependence.h"
#include "policy/validating/validator.h"

namespace usher::policy {
namespace {

class Dispatcher {
 public:
  Dispatcher(const kube::AdmissionRequest& request, const Cluster& cluster,
             const DispatchOptions& options, Arena& arena, Arena& scratch, Findings& findings)
      : request_(request),
        options_(options),
        arena_(arena),
        scratch_(scratch),
        findings_(findings),
        inputs_(request, cluster, arena, options.schemas),
        causes_(options.origin, options.explain, arena, options.redactions != nullptr),
        is_exempt_(is_exempt(*request.resource, false)) {
    constexpr size_t kUsualScratchBytes = 8 * 1024;
    scratch.reset();
    scratch.expect(kUsualScratchBytes);
    scratch_start_ = scratch.mark();
  }

  void run(const PolicySet& policies) {
    if (options_.explain) {
      for (const BoundPolicy& bound : policies.all()) run_policy(bound, false);
    } else {
      const auto candidates = policies.candidates(request_, &inputs_, arena_);
      for (size_t i = 0; i < candidates.size(); ++i) {
        if (i + 4 < candidates.size()) candidates[i + 4].policy->prefetch.prepare();
        if (i + 2 < candidates.size()) candidates[i + 2].policy->prefetch.start();
        run_policy(*candidates[i].policy, candidates[i].is_sure);
      }
    }
    finish();
    scratch_.rewind(scratch_start_);
    causes_.find(findings_.violations);
  }

 private:
  void run_policy(const BoundPolicy& bound, bool is_sure_to_match) {
    policy_ = bound.policy.get();
    variable_ids_ = bound.variable_ids;
    binding_ = nullptr;
    if (bound.bindings.empty()) return note("has no binding, so it does nothing");
    if (bound.is_static ? is_exempt(*request_.resource, true) : is_exempt_) {
      return note("does not apply: the server keeps this kind from policies");
    }
    version_ = is_sure_to_match ? request_.resource : policy_->matcher.match(inputs_);
    if (!version_) return note_mismatch(policy_->matcher);

    const std::optional<ParamKind>& kind = policy_->param_kind;
    const ParamSet* params = kind ? params_of(*kind) : nullptr;
    if (kind && !params) return fail_to_configure(unserved_param_kind(*kind));
    if (bound.binding_index && !options_.explain) {
      ArenaVector<uint32_t> chosen(arena_);
      bound.binding_index->find(&inputs_, chosen);
      std::ranges::sort(chosen);
      for (const uint32_t i : std::span(chosen.begin(), std::ranges::unique(chosen).begin())) {
        run_binding(*bound.bindings[i], params);
      }
    } else {
      for (const auto& binding : bound.bindings) run_binding(*binding, params);
    }
    if (!annotations_.empty()) publish_annotations();
  }

  void finish() {
    if (options_.redactions) options_.redactions->keep_warnings(findings_.warnings);
    add_warnings(findings_.violations, findings_.warnings);
    const size_t most = options_.version.minor >= 37 ? 50 : 1;
    if (std::string text = failure_annotation(findings_.violations, most); !text.empty()) {
      findings_.audit_annotations.emplace_back(kFailureAnnotationKey, std::move(text));
    }
  }

  // The policies of a library tend to share one kind.
  const ParamSet* params_of(const ParamKind& kind) {
    if (!param_kind_ || *param_kind_ != kind) params_ = inputs_.cluster().find_params(kind);
    param_kind_ = &kind;
    return params_;
  }

  void run_binding(const Binding& binding, const ParamSet* params) {
    binding_ = &binding;
    if (!binding_->matcher.match(inputs_)) return note_mismatch(binding_->matcher);
    const ChosenParams chosen = choose_params(*binding_, params, request_.namespace_name, arena_);
    if (!chosen.error.empty()) {
      if (options_.matched) options_.matched->push_back(binding_);
      return fail_to_configure(fmt::format("failed to configure binding: {}", chosen.error));
    }
    if (chosen.params.empty()) note("does not apply: it has no parameter, and then allows");
    for (const Param& param : chosen.params) {
      scratch_.rewind(scratch_start_);
      const Validator validator = {*policy_,     variable_ids_, inputs_,          *version_,
                                   param.object, scratch_,      options_.observer};
      record(validator, param, validator.evaluate());
    }
  }

  void record(const Validator& validator, const Param& param, const Evaluation& evaluation) {
    if (options_.explain) note_evaluation(param, evaluation);
    if (options_.marks_user_dependence) {
      findings_.depends_on_user |= depends_on_user(*policy_, evaluation);
    }
    if (evaluation.unmet_condition) return;
    if (options_.matched) options_.matched->push_back(binding_);
    findings_.evaluated = true;
    if (options_.redactions) options_.redactions->learn(validator, evaluation);
    for (const Decision& decision : evaluation.failures) {
      causes_.add(findings_.violations.size(), validator, param, decision);
      add_violation(decision, binding_->actions).expression_index =
          static_cast<int>(decision.index);
    }
    for (const Decision& decision : evaluation.annotation_errors) {
      causes_.add(findings_.violations.size(), validator, param, decision);
      add_violation(decision, {Action::kDeny});
    }
    for (const auto& [key, text] : evaluation.annotations) {
      std::vector<std::string>& values = annotations_[key];
      if (!contains(values, text)) values.emplace_back(text);
    }
  }

  // This denies whatever the binding's actions are.
  void fail_to_configure(std::string_view message) {
    if (!policy_->fails_closed) {
      return note(fmt::format("is skipped under failurePolicy Ignore: {}", message));
    }
    findings_.evaluated = true;
    Violation& violation = add_violation({0, message, "Invalid", true}, {Action::kDeny});
    const Manifest& at_fault = binding_ ? *binding_->manifest : *policy_->manifest;
    violation.policy_file = at_fault.file();
    violation.policy_line = at_fault.line_of(Path{"spec", binding_ ? "paramRef" : "paramKind"});
  }

  Violation& add_violation(const Decision& decision, const std::vector<Action>& actions) {
    // Violations are large, and one seldom comes alone.
    if (findings_.violations.size() == 1) findings_.violations.reserve(32);
    Violation& violation = findings_.violations.emplace_back();
    violation.policy = std::string(policy_->name);
    if (binding_) violation.binding = std::string(binding_->name);
    violation.message = std::string(decision.message);
    violation.actions = actions;
    violation.is_error = decision.is_error;
    violation.has_failed_message = decision.own_message == Decision::Message::kFailed;
    if (options_.origin.manifest) {
      violation.line = options_.origin.manifest->line_of(options_.origin.prefix);
      violation.policy_file = policy_->manifest->file();
      violation.policy_line =
          decision.expression ? decision.expression->line() : policy_->manifest->line();
    }
    if (!findings_.refusal && contains(actions, Action::kDeny)) {
      findings_.deny({status_code_of(decision.reason), decision.reason,
                      kube::forbidden_message(request_, denial_cause(violation))});
    }
    return violation;
  }

  void publish_annotations() {
    for (const auto& [key, values] : annotations_) {
      findings_.audit_annotations.emplace_back(concatenate({policy_->name, "/", key}),
                                               join(values, ", "));
    }
    annotations_.clear();
  }

  void note(std::string_view text) {
    if (!options_.explain) return;
    const std::string binding = binding_ ? fmt::format(" with binding {}", binding_->name) : "";
    findings_.explanation.push_back(fmt::format("policy {}{} {}", policy_->name, binding, text));
  }

  void note_mismatch(const Matcher& matcher) {
    if (options_.explain) note("does not apply: " + matcher.explain_mismatch(inputs_));
  }

  void note_evaluation(const Param& param, const Evaluation& evaluation) {
    const std::string with = param.manifest ? " with " + describe_param(param) : "";
    if (const NamedExpression* condition = evaluation.unmet_condition) {
      note(fmt::format(
          "does not apply{}: match condition {} {}", with, condition->name,
          evaluation.ignored_errors > 0 ? "fails, under failurePolicy Ignore" : "is false"));
    } else if (evaluation.ignored_errors > 0) {
      note(fmt::format("has {}{}, which failurePolicy Ignore hides",
                       counted(evaluation.ignored_errors, "error"), with));
    } else if (evaluation.failures.empty() && evaluation.annotation_errors.empty()) {
      note("passes" + with);
    }
  }

  const kube::AdmissionRequest& request_;
  const DispatchOptions& options_;
  Arena& arena_;
  Arena& scratch_;
  Arena::Mark scratch_start_ = {};
  Findings& findings_;
  Inputs inputs_;
  CauseFinder causes_;
  const bool is_exempt_;

  const Policy* policy_ = nullptr;
  std::span<const VariableId> variable_ids_;
  const Binding* binding_ = nullptr;
  const kube::Kind* version_ = nullptr;
  const ParamKind* param_kind_ = nullptr;
  const ParamSet* params_ = nullptr;
  std::map<std::string_view, std::vector<std::string>> annotations_;
};

}  // namespace

void dispatch(const PolicySet& policies, const kube::AdmissionRequest& request,
              const Cluster& cluster, const DispatchOptions& options, Arena& arena, Arena& scratch,
              Findings& findings) {
  Dispatcher(request, cluster, options, arena, scratch, findings).run(policies);
}

}  // namespace usher::policy
