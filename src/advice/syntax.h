#pragma once

#include "advice/advice.h"
#include "policy/reader.h"

namespace usher::advice {

// For a policy that is invalid: how to mend those faults of its expressions that many people make.
std::vector<Advice> advise_on_syntax(const Manifest& policy, const policy::Rejection& rejection,
                                     const cel::Environment& functions);

}  // namespace usher::advice
