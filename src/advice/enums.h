#pragma once

#include <string_view>
#include <vector>

#include "advice/fact.h"

namespace usher::advice {

// The strings that a field can hold in any release; empty if that is not known.
std::vector<std::string_view> allowed_values(const InputPart& field);

}  // namespace usher::advice
