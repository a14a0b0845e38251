#pragma once

#include <string>

#include "document/value.h"

namespace usher::cel {

// The text of a value that is no list, map or optional, as string() gives it where that applies.
std::string scalar_text(Value value);

}  // namespace usher::cel
