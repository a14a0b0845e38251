#include "prove/validations.h"

#include "admission/inspect.h"
#include "base/limit.h"
#include "document/json_writer.h"
#include "prove/search/search.h"
#include "prove/symbolic/decisions.h"

namespace usher::prove {
namespace {

using Outcome = Term ValidationOutcomes::*;

// Notes what the validations of one policy come to.
class OutcomeWatch final : public policy::Observer, cel::Tracer {
 public:
  cel::Tracer& begin(const policy::Expression& /*expression*/) override { return *this; }
  void enter(const cel::Expr& /*expr*/) override {}
  void end(const policy::Expression& expression, const cel::Outcome& outcome) override {
    const Value value = outcome.value;
    seen.emplace_back(&expression, value.is_true()    ? &ValidationOutcomes::passes
                                   : value.is_false() ? &ValidationOutcomes::fails
                                                      : &ValidationOutcomes::errs);
    if (value.is_error()) errors[&expression] = cel::error_text(value);
  }

  std::vector<std::pair<const policy::Expression*, Outcome>> seen;
  std::map<const policy::Expression*, std::string> errors;
};

class PolicyProver {
 public:
  // The requests of one scenario, and what each validation makes of them.
  struct Part {
    Part(PolicyProver& prover, const Scenario& scenario)
        : request(prover.functions_, scenario),
          decisions(request),
          search(request, prover.solver_, {prover.state_}) {}

    SymbolicRequest request;
    Decisions decisions;
    Search search;
    std::vector<ValidationOutcomes> with_own_params = {};
    std::vector<ValidationOutcomes> with_any_params = {};
  };

  PolicyProver(const State& state, const policy::BoundPolicy& bound, std::chrono::seconds limit)
      : state_(state),
        policy_(*bound.policy),
        alone_({{bound.policy, bound.bindings, bound.is_static}}),
        enforcements_(enforcements_of(alone_, admission::cluster_of(state))),
        functions_(admission::libraries_of(state).for_stored),
        solver_(limit) {
    std::vector<const policy::Matcher*> matchers = {&policy_.matcher};
    for (const Enforcement& one : enforcements_) matchers.push_back(&one.binding->matcher);
    for (const Scenario& scenario : all_scenarios(admission::catalog_of(state), matchers, arena_)) {
      if (enforcements_.at(0).may_match(scenario)) scenarios_.push_back(scenario);
    }
    parts_.resize(scenarios_.size());
  }

  size_t size() const { return scenarios_.size(); }
  const Scenario& scenario(size_t index) const { return scenarios_[index]; }

  // A request of that scenario on which the validation has the outcome. With `others_pass`, all
  // other validations must pass too.
  std::optional<Example> find(size_t scenario, size_t validation, Outcome outcome, bool others_pass,
                              size_t effort) {
    Part& part = part_at(scenario);
    std::vector<Term> conditions = {part.with_own_params[validation].*outcome};
    for (size_t i = 0; others_pass && i < policy_.validations.size(); ++i) {
      if (i != validation) conditions.push_back(part.with_own_params[i].passes);
    }
    const Goal has_outcome = [&](const Example& example) {
      const OutcomeWatch watch = watched(example);
      for (size_t i = 0; i < policy_.validations.size(); ++i) {
        const Outcome wanted = i == validation ? outcome : &ValidationOutcomes::passes;
        if ((i == validation || others_pass) &&
            !contains(watch.seen, std::pair(policy_.validations[i].expression, wanted))) {
          return false;
        }
      }
      return true;
    };
    return part.search.find(part.request.terms.all(std::move(conditions)), has_outcome, effort);
  }

  // Whatever the parameters are.
  bool proves_never(size_t validation, std::initializer_list<Outcome> outcomes) {
    for (size_t scenario = 0; scenario < size(); ++scenario) {
      Part& part = part_at(scenario);
      if (part.with_any_params.empty()) part.with_any_params = outcomes_in(part, true);
      for (const Outcome outcome : outcomes) {
        if (!part.search.proves_impossible(part.with_any_params[validation].*outcome)) return false;
      }
    }
    return true;
  }

  OutcomeWatch watched(const Example& example) const {
    OutcomeWatch watch;
    if (!example.judge(state_, {.observer = &watch, .find_causes = false, .policies = &alone_}))
      watch.seen.clear();
    return watch;
  }

 private:
  Part& part_at(size_t scenario) {
    solver_.check_time();
    std::unique_ptr<Part>& part = parts_[scenario];
    if (part) return *part;
    part = std::make_unique<Part>(*this, scenarios_[scenario]);
    part->with_own_params = outcomes_in(*part, false);
    return *part;
  }

  std::vector<ValidationOutcomes> outcomes_in(Part& part, bool for_any_params) const {
    std::vector<ValidationOutcomes> all;
    for (const Enforcement& enforcement : enforcements_) {
      const std::vector<ValidationOutcomes> more =
          part.decisions.outcomes(enforcement, for_any_params);
      if (all.empty()) all = more;
      for (size_t i = 0; i < all.size(); ++i) {
        for (const Outcome outcome :
             {&ValidationOutcomes::passes, &ValidationOutcomes::fails, &ValidationOutcomes::errs}) {
          all[i].*outcome = part.request.terms.either(all[i].*outcome, more[i].*outcome);
        }
      }
    }
    return all;
  }

  const State& state_;
  const policy::Policy& policy_;
  const policy::PolicySet alone_;
  const std::vector<Enforcement> enforcements_;
  Functions functions_;
  Solver solver_;
  Arena arena_;
  std::vector<Scenario> scenarios_;
  std::vector<std::unique_ptr<Part>> parts_;
};

// The passing example is of the failing one's kind, or a guard on the kind might be all it shows.
void find_both(PolicyProver& prover, size_t validation, size_t effort, ValidationExamples& found) {
  const auto find = [&](size_t scenario, Outcome outcome) {
    std::optional<Example> example = prover.find(scenario, validation, outcome, true, effort);
    return example ? example : prover.find(scenario, validation, outcome, false, effort);
  };
  for (size_t scenario = 0; scenario < prover.size() && !found.failing; ++scenario) {
    found.failing = find(scenario, &ValidationOutcomes::fails);
    if (!found.failing) continue;
    if (auto passing = find(scenario, &ValidationOutcomes::passes))
      found.passing = std::move(passing);
  }
  for (size_t scenario = 0; scenario < prover.size() && !found.passing; ++scenario) {
    found.passing = find(scenario, &ValidationOutcomes::passes);
  }
}

std::optional<Advice> advice_on(PolicyProver& prover, size_t index,
                                const policy::Expression& expression) {
  const auto advice = [&](std::string id, std::string_view text) {
    return Advice{std::move(id), fmt::format("validations[{}] {}", index, text), expression.line()};
  };
  for (size_t scenario = 0; scenario < prover.size(); ++scenario) {
    const auto example = prover.find(scenario, index, &ValidationOutcomes::errs, false, 0);
    if (!example) continue;
    const std::string old = example->old_object.is_null()
                                ? ""
                                : ", which replaces " + to_json(example->old_object, kGoJson);
    return advice("can-err", fmt::format("gives the error \"{}\" on the {} {}{}",
                                         prover.watched(*example).errors[&expression],
                                         kube::name_of(example->verb),
                                         "of " + to_json(example->object, kGoJson), old));
  }
  // That is how a policy denies all that its conditions select.
  if (expression.ast().root->literal.is_false()) return std::nullopt;
  const bool never_fails =
      prover.proves_never(index, {&ValidationOutcomes::fails, &ValidationOutcomes::errs});
  const bool never_passes = prover.proves_never(index, {&ValidationOutcomes::passes});
  if (never_fails && never_passes)
    return advice("never-runs",
                  "is never evaluated: no request meets the policy's rules and conditions");
  if (never_fails)
    return advice("never-fails",
                  "is true of every request that the policy matches, so it checks nothing");
  if (never_passes) return advice("never-passes", "is true of no request that the policy matches");
  return std::nullopt;
}

}  // namespace

std::vector<ValidationExamples> find_examples(const State& state, const policy::BoundPolicy& bound,
                                              std::chrono::seconds limit) {
  std::vector<ValidationExamples> all(bound.policy->validations.size());
  try {
    PolicyProver prover(state, bound, limit);
    for (size_t effort = 0; effort < 2; ++effort) {
      for (size_t i = 0; i < all.size(); ++i) find_both(prover, i, effort, all[i]);
    }
  } catch (const LimitExceeded&) {
    return all;
  }
  return all;
}

std::vector<Advice> prove_advice(const State& state, const policy::BoundPolicy& bound,
                                 std::chrono::seconds limit) {
  const policy::Policy& policy = *bound.policy;
  std::vector<Advice> all;
  try {
    PolicyProver prover(state, bound, limit);
    for (size_t i = 0; i < policy.validations.size() && prover.size() > 0; ++i) {
      if (auto advice = advice_on(prover, i, *policy.validations[i].expression))
        all.push_back(*std::move(advice));
    }
  } catch (const LimitExceeded& exceeded) {
    all.push_back({"not-proved", fmt::format("proving this policy {}", exceeded.what()),
                   policy.manifest->line()});
  }
  return all;
}

}  // namespace usher::prove
