#pragma once

#include <vector>

#include "policy/policy.h"
#include "usher/lint.h"

namespace usher::advice {

// `costly`: an expression that passes the cost limit for a list of a size that real objects reach.
void advise_on_costs(const policy::Policy& policy, std::vector<Advice>& advice);

}  // namespace usher::advice
