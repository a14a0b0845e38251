#include "cel/lib/time_zone.h"

#include <absl/time/time.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "base/limit.h"
#include "cel/lib/time_text.h"
#include "formats/number_text.h"

namespace usher::cel {
namespace {

// The server checks no range, and goes by way of a duration, which wraps.
Result<int64_t> fixed_zone_offset(std::string_view zone, size_t colon) {
  Result<int64_t> hours = formats::parse_int(zone.substr(0, colon));
  if (!hours) return hours;
  Result<int64_t> minutes = formats::parse_int(zone.substr(colon + 1));
  if (!minutes) return minutes;
  const auto extra = static_cast<uint64_t>(*minutes);
  const uint64_t total = static_cast<uint64_t>(*hours) * 60 + (zone[0] == '-' ? 0 - extra : extra);
  return static_cast<int64_t>(total * 60 * kNanosPerSecond) / kNanosPerSecond;
}

// Names come from objects, and Abseil takes any path and remembers every name that it is given.
// So it gets only the one spelling of a file within the database.
Result<std::filesystem::path> find_zone_file(std::string_view zone) {
  if (zone.find("..") != std::string_view::npos || zone[0] == '/' || zone[0] == '\\') {
    return failure("time: invalid location name");
  }
  if (zone.find('\0') != std::string_view::npos) return failure("invalid argument");
  const char* folder = std::getenv("TZDIR");
  std::error_code problem;
  const std::filesystem::path database =
      std::filesystem::absolute(folder && *folder ? folder : "/usr/share/zoneinfo", problem);
  const std::filesystem::path file = database / zone;
  const std::filesystem::file_status status = std::filesystem::status(file, problem);
  if (is_regular_file(status)) return file.lexically_normal();
  if (is_directory(status)) return failure("is a directory");
  if (problem == std::errc::not_a_directory) return failure("not a directory");
  if (problem == std::errc::filename_too_long) return failure("file name too long");
  // The server always has a database, so its lack here says nothing of the zone.
  if (!exists(database / "UTC", problem)) {
    throw LimitExceeded("needs a time zone database: install tzdata, or set TZDIR");
  }
  return failure("unknown time zone {}", zone);
}

// Abseil has a lock of its own, but creates it where ThreadSanitizer cannot see, and is reported.
bool load_zone(const std::filesystem::path& file, absl::TimeZone& rules) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return absl::LoadTimeZone(file.string(), &rules);
}

Result<int64_t> named_zone_offset(std::string_view zone, int64_t unix_seconds) {
  // "Local" is the API server's own zone, which is UTC in its image.
  if (zone.empty() || zone == "UTC" || zone == "Local") return 0;
  const Result<std::filesystem::path> file = find_zone_file(zone);
  if (!file) return file.error();
  absl::TimeZone rules;
  if (!load_zone(*file, rules)) return failure("malformed time zone information");
  return rules.At(absl::FromUnixSeconds(unix_seconds)).offset;
}

}  // namespace

Result<int64_t> zone_offset(std::string_view zone, int64_t unix_seconds) {
  const size_t colon = zone.find(':');
  if (colon != std::string_view::npos) return fixed_zone_offset(zone, colon);
  return named_zone_offset(zone, unix_seconds);
}

Result<> check_zone_name(std::string_view name) {
  const Result<int64_t> offset = named_zone_offset(name, 0);
  if (!offset) return offset.error();
  return {};
}

}  // namespace usher::cel
