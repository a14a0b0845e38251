#pragma once

#include <map>
#include <set>

#include "advice/schema_evaluator.h"

namespace usher::advice {

// Finds `unguarded-field`: each optional field that is read is supposed absent in turn, and the
// policy is evaluated again to see whether it then fails there.
class GuardAdviser {
 public:
  GuardAdviser(const policy::Policy& policy, const kube::Catalog& catalog)
      : policy_(policy), catalog_(catalog) {}

  // `seen` has evaluated the policy for the scenario.
  void try_reads(const Scenario& scenario, const SchemaEvaluator& seen);

  void advise(std::vector<Advice>& advice) const;

 private:
  bool fails_without(const Scenario& scenario, const Site& site,
                     const std::vector<InputPart>& absent) const;
  Advice describe(const Site& site, const InputPart& absent) const;

  const policy::Policy& policy_;
  const kube::Catalog& catalog_;
  std::map<Site, int> tries_;
  int all_tries_ = 0;
  std::map<Site, InputPart> unguarded_;
  std::map<Site, const kube::Schema*> schemas_;
};

}  // namespace usher::advice
