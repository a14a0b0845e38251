#pragma once

#include "kyverno/faults.h"

namespace usher::kyverno {

// Finds fields that are unknown, of the wrong type, or not supported.
void check_shape(Value spec, Faults& faults);

// The fields that it shares with a ValidatingAdmissionPolicy, which check_shape() leaves alone.
Value shared_fields(Value spec, Arena& arena);

}  // namespace usher::kyverno
