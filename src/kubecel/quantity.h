#pragma once

#include "cel/type.h"
#include "formats/quantity.h"

namespace usher::kubecel {

inline constexpr cel::Type kQuantityType = cel::object_type("kubernetes.Quantity");

// Null if the value is no quantity.
const formats::Quantity* quantity_in(Value value);

}  // namespace usher::kubecel
