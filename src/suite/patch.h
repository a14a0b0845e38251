#pragma once

#include "base/result.h"
#include "document/value.h"

namespace usher::suite {

// A map is a JSON merge patch (RFC 7386). A list is a JSON Patch (RFC 6902) of the operations add,
// replace and remove. The result borrows from both arguments.
Result<Value> apply_patch(Arena& arena, Value target, Value patch);

}  // namespace usher::suite
