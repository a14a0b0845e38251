#pragma once

#include <span>
#include <string>

#include "advice/fact.h"

namespace usher::advice {

// The advice on a call that reads as if objects followed their schemas, as the documentation says
// they do. Empty for any other.
std::string describe_typed_use(const cel::Expr& call, std::span<const Fact> operands);

}  // namespace usher::advice
