#include "suite/runner.h"

#include <algorithm>
#include <map>

#include "admission/inspect.h"
#include "admission/judge.h"
#include "admission/state/identity.h"
#include "base/go_format.h"
#include "kube/api/kind.h"
#include "policy/validating/reply.h"
#include "suite/mutated.h"

namespace usher::suite {
namespace {

bool is_sketch(const Case& test) { return test.expect != Expectation::kRefuse; }

// What the built-in stages have against an object and its Pods: the server's replies, and each
// fault by itself, since a reply stops at the first stage that refuses.
std::vector<std::string> refusals_of(const Verdict& verdict) {
  std::vector<std::string> messages;
  for (const Verdict* one : {&verdict, verdict.pods.get()}) {
    if (!one) continue;
    if (one->malformed) messages.push_back(one->message);
    for (const Fault& fault : one->faults) {
      if (!fault.is_warning) messages.push_back(fault.message);
    }
  }
  return messages;
}

// The outcomes of an object and of its Pods. There can be several, such as a denial and an error.
class Outcomes {
 public:
  Outcomes(const Verdict& verdict, bool is_sketch, bool had_ignored_errors) {
    if (auto refusals = refusals_of(verdict); !is_sketch && !refusals.empty()) {
      outcome_ = Expectation::kRefuse;
      messages_[outcome_] = std::move(refusals);
      return;
    }
    add(verdict);
    if (verdict.pods) add(*verdict.pods);
    if (messages_.empty()) {
      messages_[was_evaluated_ ? Expectation::kAllow : Expectation::kSkip] = {};
    }
    outcome_ =
        messages_.contains(Expectation::kDeny) ? Expectation::kDeny : messages_.rbegin()->first;
    // A warning beside a denial or an error is not what `warn` promises.
    if (outcome_ != Expectation::kWarn) messages_.erase(Expectation::kWarn);
    if (had_ignored_errors) messages_.try_emplace(Expectation::kError);
  }

  Expectation outcome() const { return outcome_; }

  // Null if that did not happen.
  const std::vector<std::string>* messages_of(Expectation expectation) const {
    const auto found = messages_.find(expectation);
    return found == messages_.end() ? nullptr : &found->second;
  }

 private:
  void add(const Verdict& verdict) {
    was_evaluated_ = was_evaluated_ || verdict.evaluated;
    // A mistake in the test's own object must not satisfy `expect: deny`.
    if (verdict.malformed) {
      const bool is_by_crd =
          verdict.evaluated && !kube::find_built_in_kind(verdict.api_version, verdict.kind);
      messages_[is_by_crd ? Expectation::kDeny : Expectation::kError].push_back(verdict.message);
    }
    for (const Violation& violation : verdict.violations) {
      const bool denies = contains(violation.actions, Action::kDeny);
      if (!violation.is_error && !denies && !contains(violation.actions, Action::kWarn)) continue;
      std::vector<std::string>& messages = messages_[violation.is_error ? Expectation::kError
                                                     : denies           ? Expectation::kDeny
                                                                        : Expectation::kWarn];
      messages.push_back(violation.image.empty() && denies ? policy::denial_cause(violation)
                                                           : violation.message);
    }
  }

  std::map<Expectation, std::vector<std::string>> messages_;
  Expectation outcome_ = Expectation::kAllow;
  bool was_evaluated_ = false;
};

void describe_verdict(const Verdict& verdict, std::string_view prefix,
                      std::vector<std::string>& lines) {
  if (verdict.malformed) {
    lines.push_back(concatenate({prefix, verdict.message}));
    if (!verdict.malformed->message.empty()) lines.push_back(verdict.malformed->message);
  }
  for (const Violation& violation : verdict.violations) {
    lines.push_back(fmt::format("{}{} by {}: {}", prefix, usher::name_of(violation.actions[0]),
                                violation.policy, violation.message));
    for (const std::string& line : violation.explanation) lines.push_back("  " + line);
  }
  if (!verdict.violations.empty()) return;
  for (const std::string& line : verdict.explanation) lines.push_back(concatenate({prefix, line}));
}

std::optional<std::string> annotation_of(const Verdict& verdict, std::string_view key) {
  std::optional<std::string> found;
  for (const auto& [name, value] : verdict.audit_annotations) {
    if (name == key) found = value;
  }
  return found;
}

void check_annotations(const Case& test, const Verdict& verdict, const Verdict& shown,
                       std::vector<std::string>& complaints) {
  const auto describe = [](const std::optional<std::string>& value) {
    return value ? go::quote(*value) : "none";
  };
  for (const auto& [key, wanted] : test.audit_annotations) {
    if (annotation_of(verdict, key) == wanted) continue;
    complaints.push_back(fmt::format("expected {} for the audit annotation {}, got {}",
                                     describe(wanted), key, describe(annotation_of(shown, key))));
  }
}

// `shown` is the verdict as complaints may quote it.
void check_verdict(const Case& test, const Verdict& verdict, const Verdict& shown,
                   bool had_ignored_errors, CaseResult& result) {
  const Outcomes outcomes(verdict, is_sketch(test), had_ignored_errors);
  result.outcome = outcomes.outcome();
  const std::vector<std::string>* messages = outcomes.messages_of(test.expect);
  const auto has_message = [&test](const std::string& text) {
    return text.find(test.message) != std::string::npos;
  };
  std::vector<std::string>& complaints = result.complaints;
  if (!messages) {
    complaints.push_back(
        fmt::format("expected {}, got {}", name_of(test.expect), name_of(result.outcome)));
  } else if (!test.message.empty() && std::ranges::none_of(*messages, has_message)) {
    complaints.push_back(fmt::format("got {}, but no message with {}", name_of(test.expect),
                                     go::quote(test.message)));
  }
  check_annotations(test, verdict, shown, complaints);
  for (const Verdict* one : {&verdict, verdict.pods.get()}) {
    if (!one || std::ranges::none_of(one->violations, &Violation::has_failed_message)) continue;
    complaints.emplace_back("a messageExpression fails, so users get another message");
    break;
  }
  if (complaints.empty()) return;
  if (test.objects.size() > 1) {
    complaints[0] += fmt::format(" for {} {}", verdict.kind, verdict.name);
  }
  describe_verdict(shown, "", complaints);
  if (shown.pods && (shown.pods->evaluated || shown.pods->malformed)) {
    describe_verdict(*shown.pods, "Pods: ", complaints);
  }
}

// Empty if the case names none, or names an ImageValidatingPolicy.
Result<policy::PolicySet> own_policy(const Case& test, const State& state) {
  if (test.policy.empty()) return policy::PolicySet();
  std::vector<std::string_view> names;
  for (const policy::BoundPolicy& bound : admission::policies_of(state).all()) {
    if (bound.policy->name == test.policy)
      return policy::PolicySet({{bound.policy, bound.bindings}});
    names.push_back(bound.policy->name);
  }
  for (const policy::BoundPolicy& bound : admission::image_validating_policies_of(state).all()) {
    if (bound.policy->name == test.policy) return policy::PolicySet();
    names.push_back(bound.policy->name);
  }
  const std::string_view nearest = closest_spelling(test.policy, names);
  return failure("there is no validating policy {}{}", go::quote(test.policy),
                 nearest.empty() ? "" : fmt::format("; did you mean {}?", go::quote(nearest)));
}

void drop_other_image_violations(std::string_view policy, Verdict& verdict) {
  std::erase_if(verdict.violations, [policy](const Violation& violation) {
    return !violation.image.empty() && violation.policy != policy;
  });
  if (!verdict.pods) return;
  Verdict pods = *verdict.pods;
  drop_other_image_violations(policy, pods);
  verdict.pods = std::make_shared<const Verdict>(std::move(pods));
}

class SuiteRunner {
 public:
  SuiteRunner(const Suite& suite, Coverage& coverage, bool show_secrets)
      : suite_(suite), coverage_(coverage), show_secrets_(show_secrets) {}

  SuiteResult run() {
    const std::optional<State> shared = build(suite_.cluster);
    if (!shared) return std::move(result_);
    Result<> in_force = shared->check_policies_in_force();
    for (const Case& test : suite_.cases) {
      const std::optional<State> state =
          test.state.empty() ? shared : build(with_state_of(test, *shared));
      if (!state) continue;
      run_case(test, *state);
      if (state->check_policies_in_force()) in_force = {};
    }
    if (!in_force) result_.errors.push_back(in_force.error());
    return std::move(result_);
  }

 private:
  std::optional<State> build(const StateInput& input) {
    State::Built built = State::build(input);
    if (built.state && suite_.needs_policies() && !built.state->has_rules() &&
        built.state->check_policies_in_force()) {
      built.errors.push_back({"`policies` has neither a policy nor a CRD", suite_.file});
      built.state.reset();
    }
    std::ranges::move(built.errors, std::back_inserter(result_.errors));
    std::ranges::move(built.notices, std::back_inserter(result_.notices));
    if (built.state) coverage_.add_policies(*built.state);
    return built.state;
  }

  StateInput with_state_of(const Case& test, const State& shared) const {
    StateInput input = suite_.cluster;
    const auto identity = [&](const Document& document) {
      return admission::identity_of(document, shared, input.default_namespace);
    };
    for (const Document& added : test.state) {
      if (added.name().empty()) continue;
      std::erase_if(input.documents,
                    [&](const Document& given) { return identity(given) == identity(added); });
    }
    input.documents.insert(input.documents.end(), test.state.begin(), test.state.end());
    return input;
  }

  void run_case(const Case& test, const State& state) {
    CaseResult result = {suite_.file, test.line, test.name, test.expect};
    Request request = test.request;
    request.explain = true;
    request.show_secrets = show_secrets_;
    const Result<policy::PolicySet> own = own_policy(test, state);
    if (!own) return result_.errors.push_back({own.error().message, suite_.file, test.line});
    for (const Document& object : test.objects) {
      const size_t errors_before = coverage_.errors();
      policy::Redactions redactions;
      Result<Verdict> verdict =
          admission::judge(state, *manifest_of(object), request,
                           {.observer = is_sketch(test) ? &coverage_ : nullptr,
                            .policies = test.policy.empty() ? nullptr : &*own,
                            .image_validating_policy = test.policy,
                            .is_sketch = is_sketch(test),
                            .redactions = show_secrets_ ? nullptr : &redactions});
      if (!verdict) return result_.errors.push_back(verdict.error());
      if (!test.policy.empty()) drop_other_image_violations(test.policy, *verdict);
      for (const std::string& notice : verdict->notices) result_.notices.push_back({notice});
      Verdict shown = *verdict;
      if (!show_secrets_) redactions.apply(shown);
      check_verdict(test, *verdict, shown, coverage_.errors() > errors_before, result);
      if (test.mutated && result.passed()) result.complaints = check_mutated(test, state, object);
      if (is_sketch(test) && !refusals_of(shown).empty()) {
        result.refused_sketches.push_back(std::move(shown));
      }
      if (!result.passed()) break;
    }
    result_.cases.push_back(std::move(result));
  }

  std::vector<std::string> check_mutated(const Case& test, const State& state,
                                         const Document& object) const {
    const auto render = [&](bool shows_secrets) {
      Request request = test.request;
      request.render = true;
      request.show_secrets = shows_secrets;
      return admission::judge(state, *manifest_of(object), request, {.is_sketch = true});
    };
    const Result<Verdict> verdict = render(true);
    if (!verdict) return {verdict.error().message};
    for (const Fault& fault : verdict->faults) {
      if (fault.stage == kube::kMutationStage && fault.is_warning) return {fault.message};
    }
    Arena arena;
    const Result<Value> found = parse_json(arena, verdict->object);
    if (!found) return {"expected a mutated object, but none would be stored"};
    const std::vector<Difference> faults = mismatches(*test.mutated, *found, arena);
    if (faults.empty()) return {};

    // Rendering adds a notice if it hides anything.
    const Result<Verdict> shown = render(show_secrets_);
    std::vector<std::string> lines =
        describe_mismatches(faults, shown && shown->notices == verdict->notices);
    lines.insert(lines.begin(), fmt::format("the mutated {} {} differs (- expected, + got)",
                                            verdict->kind, verdict->name));
    return lines;
  }

  const Suite& suite_;
  Coverage& coverage_;
  bool show_secrets_;
  SuiteResult result_;
};

}  // namespace

SuiteResult run_suite(const Suite& suite, Coverage& coverage, bool show_secrets) {
  return SuiteRunner(suite, coverage, show_secrets).run();
}

}  // namespace usher::suite
