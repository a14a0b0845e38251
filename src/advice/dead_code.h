#pragma once

#include <set>

#include "advice/comparisons.h"

namespace usher::advice {

// Finds `never-runs`: a check behind a test of the request that no matched request meets.
class DeadCodeAdviser {
 public:
  DeadCodeAdviser(const policy::Policy& policy, const PolicyContext& context)
      : policy_(policy), context_(context) {}

  // For each scenario, with the results of the expressions that were evaluated in it.
  void note(const Scenario& scenario, const SchemaEvaluator& seen);

  // Leaves alone the expressions whose cause `constants` has named.
  void advise(const ComparisonAdviser& constants, std::vector<Advice>& advice) const;

 private:
  bool is_known_test(const Site& test) const;
  bool find_unreached(const Site& site, std::vector<Advice>& advice) const;
  std::string describe_rules() const;

  const policy::Policy& policy_;
  const PolicyContext& context_;
  std::set<Site> reached_;
  std::set<const policy::Expression*> not_always_true_;
  std::set<const policy::Expression*> not_always_false_;
  std::set<std::string_view> kinds_;
  std::set<std::string_view> operations_;
};

}  // namespace usher::advice
