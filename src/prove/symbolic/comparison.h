#pragma once

#include "prove/symbolic/symbolic.h"

namespace usher::prove {

// `a == b`, which for some of a library's values is an error.
Symbolic equality(Symbols& symbols, const Case& a, const Case& b);

// Where both have values, and those are equal.
Term are_equal(Symbols& symbols, const Symbolic& a, const Symbolic& b);

// `a < b` of two numbers. None unless one is an integer, and the other an integer or a constant.
std::optional<Term> is_less(Symbols& symbols, const Case& a, const Case& b);

}  // namespace usher::prove
