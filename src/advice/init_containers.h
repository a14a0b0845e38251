#pragma once

#include <map>

#include "advice/schema_evaluator.h"

namespace usher::advice {

// Adds `containers-only` where a validation demands something of every container, and an init
// container could get round it. `seen` has evaluated the policy for one scenario.
void advise_on_init_containers(const policy::Policy& policy, const SchemaEvaluator& seen,
                               std::map<Site, Advice>& advice);

}  // namespace usher::advice
