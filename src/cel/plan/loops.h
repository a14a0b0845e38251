#pragma once

#include <optional>

#include "cel/plan/node.h"

namespace usher::cel {

// A native loop for a macro over a list or map. For sortBy it gives the list of keys.
Operand make_loop(Arena& arena, const Expr& macro, Operand range, std::optional<Operand> filter,
                  Operand body);

// Evaluates `body` with a local that is unset, for a path to compute when it first reads it.
Operand make_lazy_binding(Arena& arena, int local, Operand body);

}  // namespace usher::cel
