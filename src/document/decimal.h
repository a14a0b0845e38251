#pragma once

#include <optional>
#include <string_view>

namespace usher {

// Reads [+-]digits[.digits][e[+-]digits], where either run of digits beside the point may be
// empty. As in Go, a number too small is zero and one too large is no number.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace usher
