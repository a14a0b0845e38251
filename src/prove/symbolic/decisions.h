#pragma once

#include <deque>

#include "policy/match/policy_set.h"
#include "prove/symbolic/request.h"

// What policy/validating/dispatch.cc decides, as formulas.
namespace usher::prove {

// A policy under one of its bindings, in one cluster.
struct Enforcement {
  const policy::BoundPolicy* bound;
  const policy::Binding* binding;
  const policy::Cluster* cluster;

  const policy::Policy& policy() const { return *bound->policy; }
  bool may_match(const Scenario& scenario) const;
};

std::vector<Enforcement> enforcements_of(const policy::PolicySet& policies,
                                         const policy::Cluster& cluster);

// Where a validation is evaluated and has each outcome.
struct ValidationOutcomes {
  Term passes;
  Term fails;
  Term errs;
};

class Decisions {
 public:
  // The namespaces in `fixed` are as each cluster has them. All others may have any labels.
  Decisions(SymbolicRequest& request, std::vector<std::string_view> fixed = {})
      : request_(request),
        terms_(request.terms),
        symbols_(request.symbols),
        fixed_(std::move(fixed)) {}

  Term denies(const Enforcement& enforcement);
  // One for each validation. With `for_any_params`, the binding's parameters do not count.
  std::vector<ValidationOutcomes> outcomes(const Enforcement& enforcement, bool for_any_params);

 private:
  struct Match {
    Term holds;
    const kube::Kind* version;
  };
  struct Parameter {
    Term is_chosen;
    Symbolic value;
  };
  struct Parameters {
    std::vector<Parameter> chosen;
    Term are_missing;  // In a way that is an error.
  };
  struct Conditions {
    Term are_met;
    Term fail;
  };

  std::vector<Match> rule_matches(std::span<const policy::ResourceRule> rules,
                                  bool takes_equivalents);
  std::vector<Match> matches(const policy::Matcher& matcher, Value written,
                             const policy::Cluster& cluster);
  Term binding_matches(const Enforcement& enforcement);
  Term selects(Value selector, const Symbolic& object);
  Symbolic namespace_in(const policy::Cluster& cluster);
  Parameters parameters(const Enforcement& enforcement);
  Translator& translator(const Enforcement& enforcement, policy::ExpressionRole stage,
                         const kube::Kind& version, const Symbolic& params);
  Conditions conditions(const Enforcement& enforcement, const kube::Kind& version,
                        const Symbolic& params);
  Term evaluation_denies(const Enforcement& enforcement, const kube::Kind& version,
                         const Symbolic& params);

  SymbolicRequest& request_;
  Terms& terms_;
  Symbols& symbols_;
  std::vector<std::string_view> fixed_;
  std::deque<Translator> translators_;
};

}  // namespace usher::prove
