#pragma once

#include <cstdint>

#include "cel/estimate/estimate.h"
#include "kubecel/version.h"

namespace usher::kubecel {

// The most that the server expects an expression to cost, with its estimates for its libraries.
uint64_t estimate_cost(const cel::Ast& ast, const cel::InputSizes& sizes, Version version);

}  // namespace usher::kubecel
