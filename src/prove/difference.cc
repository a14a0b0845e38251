// For each scenario, the formula is: what one state has alone denies the request, and neither does
// what the other has alone, nor what both have. Of the last, only those are translated that have
// stood in the way of an example.

#include "prove/difference.h"

#include <set>
#include <unordered_set>

#include "admission/inspect.h"
#include "base/limit.h"
#include "prove/change.h"
#include "prove/search/search.h"

namespace usher::prove {
namespace {

policy::PolicySet policy_set_of(std::span<const Enforcement> first,
                                std::span<const Enforcement> second) {
  std::vector<policy::BoundPolicy> policies;
  for (const auto some : {first, second}) {
    for (const Enforcement& one : some) {
      const auto binding = std::ranges::find(one.bound->bindings, one.binding,
                                             &std::shared_ptr<const policy::Binding>::get);
      policies.push_back({one.bound->policy, {*binding}, one.bound->is_static});
    }
  }
  return policy::PolicySet(std::move(policies));
}

bool has_denial(const Result<Verdict>& verdict) {
  return verdict && std::ranges::any_of(verdict->violations, [](const Violation& violation) {
           return contains(violation.actions, Action::kDeny) && !violation.is_undecided;
         });
}

class DifferenceFinder {
 public:
  DifferenceFinder(const Cluster& before, const Cluster& after, Direction direction,
                   std::chrono::seconds limit)
      : change_(before, after),
        denier_(direction == Direction::kNewlyAdmitted ? before.state : after.state),
        admitter_(direction == Direction::kNewlyAdmitted ? after.state : before.state),
        of_denier_(direction == Direction::kNewlyAdmitted ? change_.only_before
                                                          : change_.only_after),
        of_admitter_(direction == Direction::kNewlyAdmitted ? change_.only_after
                                                            : change_.only_before),
        functions_(admission::libraries_of(after.state).for_stored),
        solver_(limit) {}

  Finding find() {
    try {
      return find_in_scenarios();
    } catch (const LimitExceeded& exceeded) {
      return {.kind = Finding::Kind::kUnknown,
              .reason = fmt::format("the comparison {}{}", exceeded.what(),
                                    current_.empty() ? "" : ", at " + current_)};
    }
  }

 private:
  // A scenario that is not settled yet.
  struct Open {
    Open(DifferenceFinder& finder, const Scenario& scenario)
        : request(finder.functions_, scenario),
          decisions(request, finder.change_.namespaces),
          search(request, finder.solver_, {finder.admitter_, finder.denier_}) {}

    SymbolicRequest request;
    Decisions decisions;
    Search search;
    Term formula = nullptr;
    size_t common_in_formula = 0;
  };

  std::vector<Scenario> scenarios() {
    std::vector<const policy::Matcher*> matchers;
    for (const auto* some : {&change_.only_before, &change_.only_after, &change_.common}) {
      for (const Enforcement& one : *some)
        matchers.insert(matchers.end(), {&one.policy().matcher, &one.binding->matcher});
    }
    return all_scenarios(admission::catalog_of(admitter_), matchers, arena_);
  }

  Finding find_in_scenarios() {
    const std::vector<Scenario> all = scenarios();
    std::vector<std::unique_ptr<Open>> open;
    for (const Scenario& scenario : all) {
      if (std::ranges::none_of(of_denier_,
                               [&](const Enforcement& one) { return one.may_match(scenario); }))
        continue;
      solver_.check_time();
      auto next = std::make_unique<Open>(*this, scenario);
      if (formula_of(*next)->is_false()) continue;
      if (auto example = search(*next, 0)) return {Finding::Kind::kExample, std::move(example)};
      if (!is_proved(*next)) open.push_back(std::move(next));
    }
    for (size_t effort = 1; effort < std::size(kSearchBounds); ++effort) {
      for (const auto& one : open) {
        if (auto example = search(*one, effort))
          return {Finding::Kind::kExample, std::move(example)};
      }
      std::erase_if(open, [this](const auto& one) { return is_proved(*one); });
    }
    if (change_.beyond_proof.empty()) return conclude(open);
    if (auto example = try_plain_objects(all)) return {Finding::Kind::kExample, std::move(example)};
    return {.kind = Finding::Kind::kUnknown, .reason = change_.beyond_proof};
  }

  bool is_proved(Open& open) {
    const Term formula = formula_of(open);
    if (open.search.proves_impossible(formula)) return true;
    if (change_.common.size() == in_the_way_.size()) return false;
    Terms& terms = open.request.terms;
    std::vector<Term> parts = {formula};
    for (const Enforcement& one : change_.common)
      parts.push_back(terms.negation(open.decisions.denies(one)));
    return open.search.proves_impossible(terms.all(std::move(parts)));
  }

  Finding conclude(std::span<const std::unique_ptr<Open>> open) {
    const Bounds widest = std::end(kSearchBounds)[-1];
    for (const auto& one : open) {
      const Term formula = formula_of(*one);
      if (one->search.proves_impossible_within(formula, widest)) continue;
      return {.kind = Finding::Kind::kUnknown,
              .reason = fmt::format("{}: {}", current_, one->search.describe_obstacle(formula))};
    }
    return {open.empty() ? Finding::Kind::kNone : Finding::Kind::kBounded, {}, widest};
  }

  Term formula_of(Open& open) {
    current_ =
        fmt::format("{} under {}", open.request.scenario.to_string(), of_denier_[0].policy().name);
    Terms& terms = open.request.terms;
    const auto any_denies = [&](std::span<const Enforcement> some) {
      std::vector<Term> denials;
      for (const Enforcement& one : some) denials.push_back(open.decisions.denies(one));
      return terms.any(std::move(denials));
    };
    if (!open.formula) {
      const Term is_denied = any_denies(of_denier_);
      open.formula = terms.both(is_denied, terms.negation(any_denies(of_admitter_)));
    }
    const size_t known = std::exchange(open.common_in_formula, in_the_way_.size());
    if (open.formula->is_false()) return open.formula;
    return open.formula = terms.both(
               open.formula, terms.negation(any_denies(std::span(in_the_way_).subspan(known))));
  }

  std::optional<Example> search(Open& open, size_t effort) {
    while (true) {
      const Term formula = formula_of(open);
      // Workloads have one layout, so what failed for two of them will for the rest.
      const std::string question =
          Query(formula, Strings::kOpaque, false).text() + std::to_string(effort);
      if (tries_[question]++ >= 2) return std::nullopt;
      const policy::PolicySet denying = policy_set_of(of_denier_, {});
      const policy::PolicySet admitting = policy_set_of(of_admitter_, in_the_way_);
      const Goal differs = [&](const Example& example) {
        if (!has_denial(example.judge(denier_, {.find_causes = false, .policies = &denying})))
          return false;
        const Result<Verdict> verdict =
            example.judge(admitter_, {.find_causes = false, .policies = &admitting});
        return verdict && !has_denial(verdict);
      };
      std::optional<Example> example = open.search.find(formula, differs, effort);
      if (!example || is_confirmed(*example)) return example;
      if (!add_those_in_the_way(*example)) return std::nullopt;
    }
  }

  bool is_confirmed(const Example& example) const {
    const Result<Verdict> denied = example.judge(denier_, {.find_causes = false});
    const Result<Verdict> admitted = example.judge(admitter_, {.find_causes = false});
    return denied && !denied->allowed && !denied->undecided && admitted && admitted->allowed;
  }

  bool add_those_in_the_way(const Example& example) {
    const Result<Verdict> verdict = example.judge(admitter_, {.find_causes = false});
    const size_t before = in_the_way_.size();
    for (const Enforcement& one : verdict ? change_.common : std::vector<Enforcement>()) {
      const auto is_its_denial = [&](const Violation& violation) {
        return violation.policy == one.policy().name &&
               contains(violation.actions, Action::kDeny) &&
               (violation.binding.empty() || violation.binding == one.binding->name);
      };
      if (std::ranges::any_of(verdict->violations, is_its_denial) &&
          std::ranges::count(in_the_way_, one.binding, &Enforcement::binding) == 0) {
        in_the_way_.push_back(one);
      }
    }
    return in_the_way_.size() > before;
  }

  // A change that no formula covers may still show on the plainest object of a usual kind.
  std::optional<Example> try_plain_objects(std::span<const Scenario> all) {
    constexpr size_t kMostKinds = 4;
    for (const Scenario& scenario : all.first(kMostKinds)) {
      Open open(*this, scenario);
      Terms& terms = open.request.terms;
      std::vector<std::string_view> namespaces = change_.namespaces;
      namespaces.emplace_back("default");
      for (const std::string_view name : namespaces) {
        const Goal is_there = [&](const Example& example) {
          return example.namespace_name == name;
        };
        auto example = open.search.find(
            terms.equal(open.request.namespace_name, terms.string(name)), is_there, 0);
        if (example && is_confirmed(*example)) return example;
      }
    }
    return std::nullopt;
  }

  const Change change_;
  const State& denier_;
  const State& admitter_;
  const std::vector<Enforcement>& of_denier_;
  const std::vector<Enforcement>& of_admitter_;
  Functions functions_;
  Solver solver_;
  Arena arena_;
  std::vector<Enforcement> in_the_way_;
  StringMap<int> tries_;
  std::string current_;
};

}  // namespace

Finding find_difference(const Cluster& before, const Cluster& after, Direction direction,
                        std::chrono::seconds limit) {
  return DifferenceFinder(before, after, direction, limit).find();
}

}  // namespace usher::prove
