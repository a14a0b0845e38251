#pragma once

#include "cel/ast.h"
#include "prove/symbolic/symbolic.h"

namespace usher::prove {

// A function or an operator that needs the values of all its arguments.
Symbolic translate_call(Symbols& symbols, const cel::Expr& call, std::span<const Symbolic> args);

}  // namespace usher::prove
