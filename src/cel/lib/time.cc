#include "cel/lib/standard.h"
#include "cel/lib/time_text.h"
#include "cel/lib/time_zone.h"

namespace usher::cel {
namespace {

// With no field, the milliseconds. With no zone, in UTC.
template <int CivilTime::* kField, int kLess = 0>
Value timestamp_part(const Call& call) {
  const int64_t seconds = call[0].as_int();
  const Result<int64_t> offset =
      zone_offset(call.args.size() > 1 ? call[1].as_string() : "", seconds);
  if (!offset) return error(call.arena.copy(offset.error().message));
  if constexpr (kField == nullptr) {
    return Value::integer(call[0].size() / 1'000'000);
  } else {
    return Value::integer(civil_time(seconds + *offset).*kField - kLess);
  }
}

template <int64_t kSeconds>
Value duration_total(const Call& call) {
  return Value::integer(
      static_cast<int64_t>(duration_in(call[0].as_int(), kSeconds * kNanosPerSecond)));
}

Value duration_milliseconds(const Call& call) {
  return Value::integer(call[0].as_int() / 1'000'000);
}

constexpr std::pair<std::string_view, Implementation> kTimestampParts[] = {
    {"getFullYear", timestamp_part<&CivilTime::year>},
    {"getMonth", timestamp_part<&CivilTime::month, 1>},
    {"getDayOfYear", timestamp_part<&CivilTime::day_of_year>},
    {"getDayOfMonth", timestamp_part<&CivilTime::day, 1>},
    {"getDate", timestamp_part<&CivilTime::day>},
    {"getDayOfWeek", timestamp_part<&CivilTime::day_of_week>},
    {"getHours", timestamp_part<&CivilTime::hour>},
    {"getMinutes", timestamp_part<&CivilTime::minute>},
    {"getSeconds", timestamp_part<&CivilTime::second>},
    {"getMilliseconds", timestamp_part<nullptr>},
};

constexpr auto kTimeOverloads = [] {
  std::array<Overload, 2 * std::size(kTimestampParts) + 4> all = {};
  size_t next = 0;
  for (const auto& [name, part] : kTimestampParts) {
    all[next++] = member(name, {&kTimestamp}, kInt, part);
    all[next++] = member(name, {&kTimestamp, &kString}, kInt, part);
  }
  all[next++] = member("getHours", {&kDuration}, kInt, duration_total<3600>);
  all[next++] = member("getMinutes", {&kDuration}, kInt, duration_total<60>);
  all[next++] = member("getSeconds", {&kDuration}, kInt, duration_total<1>);
  all[next++] = member("getMilliseconds", {&kDuration}, kInt, duration_milliseconds);
  return all;
}();

}  // namespace

Library time_functions() { return {.overloads = kTimeOverloads}; }

}  // namespace usher::cel
