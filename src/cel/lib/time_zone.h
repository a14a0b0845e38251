#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"

namespace usher::cel {

// The seconds east of UTC, at that moment, of an offset such as "-03:30" or a zone of the system's
// IANA database. A failure has the server's text. Throws LimitExceeded if there is no database.
Result<int64_t> zone_offset(std::string_view zone, int64_t unix_seconds);

// Fails as Go's time.LoadLocation does.
Result<> check_zone_name(std::string_view name);

}  // namespace usher::cel
