#pragma once

#include <span>

#include "cel/plan/node.h"

namespace usher::cel {

// Builds a kList, kMap or kMessage from its planned children.
Operand make_aggregate(Arena& arena, const Expr& expr, std::span<const Operand> parts);

}  // namespace usher::cel
