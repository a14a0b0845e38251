#pragma once

#include "advice/advice.h"

namespace usher::advice {

// Adds the advice that depends on which fields a policy reads: all that takes a SchemaEvaluator.
void advise_on_fields(const policy::Policy& policy, const PolicyContext& context,
                      PolicyAdvice& found);

// How to mend the name of a field that `parent` lacks.
std::string suggest_field(const kube::Schema& parent, std::string_view name);

}  // namespace usher::advice
