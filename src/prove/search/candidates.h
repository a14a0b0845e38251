#pragma once

#include <span>
#include <vector>

#include "prove/logic/term.h"

namespace usher::prove {

// Values worth trying for a leaf, the most readable first: what is usual for its field, and then
// what can be made of the constants in the terms that read it. If `is_thorough`, those are also
// mutated at random, with a fixed seed, for as long as that gives `readers` new outcomes.
std::vector<Value> candidates_for(Terms& terms, Term leaf, std::span<const Term> readers,
                                  bool is_thorough);

}  // namespace usher::prove
