#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "advice/scenario.h"

namespace usher::advice {

struct ScenarioReads {
  Scenario scenario;
  std::set<std::string> paths;  // As "object.spec.containers[].image".
};

// `unguarded-subresource`: what the policy checks can be changed by a request that it never sees.
void advise_on_subresources(const policy::Policy& policy, const PolicyContext& context,
                            std::span<const ScenarioReads> reads, std::vector<Advice>& advice);

}  // namespace usher::advice
