#pragma once

#include <map>
#include <set>

#include "advice/schema_evaluator.h"

namespace usher::advice {

// Finds `impossible-constant` and `quantity-as-text`.
class ComparisonAdviser {
 public:
  ComparisonAdviser(const policy::Policy& policy, const kube::Catalog& catalog)
      : policy_(policy), catalog_(catalog) {}

  void check(const Comparison& comparison);

  void advise(std::vector<Advice>& advice) const;
  bool has_advice_on(const policy::Expression* expression) const;

 private:
  using Subject = std::pair<Site, std::string>;  // A comparison, and one constant of it.

  void check_constant(const Site& site, const Fact& field, std::string_view constant);
  std::optional<std::vector<std::string_view>> values_of(const Fact& field,
                                                         std::string_view constant) const;
  void check_ordering(const Comparison& comparison);

  const policy::Policy& policy_;
  const kube::Catalog& catalog_;
  std::map<Subject, Advice> found_;
  std::set<Subject> possible_;  // In some scenario.
};

}  // namespace usher::advice
