#pragma once

#include <cstddef>
#include <string>

#include "cel/value.h"

// Values of every kind, written out.
namespace usher::cel {

// The value in JSON's kinds, for to_json(). Bytes become base64; timestamps, durations, types,
// opaque values, errors, NaN and the infinities become strings, and so do map keys; an optional
// becomes its content or null. Throws LimitExceeded if it is too large to write out.
Value to_json_value(Value value, Arena& arena);

// On one line, as CEL would write it: {"a": [1, 2.0, duration("5s")]}. Past about `limit` bytes the
// rest is left out, and "..." stands for it. Safe to print on a terminal.
std::string to_text(Value value, size_t limit = 200);

// As Go's %v prints it in the server's errors.
std::string to_go_text(Value value);

}  // namespace usher::cel
