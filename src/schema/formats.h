#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "kubecel/version.h"

// The `format` of a string in a CRD, as loosely as the server checks it.
namespace usher::schema {

using FormatCheck = bool (*)(std::string_view text);

// Null for a format that the release ignores.
FormatCheck find_format(std::string_view name, kubecel::Version version);

// In nanoseconds: Go's "1h30m", or any text with counts of units in it, such as "3 days".
std::optional<int64_t> parse_loose_duration(std::string_view text);

}  // namespace usher::schema
