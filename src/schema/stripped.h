#pragma once

#include "base/arena.h"
#include "document/value.h"

namespace usher::schema {

// A typed value as the server finds it inside an optional variable: lists and objects have lost
// their schema.
Value stripped(Arena& arena, Value value);

}  // namespace usher::schema
