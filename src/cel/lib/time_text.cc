#include "cel/lib/time_text.h"

#include <charconv>
#include <chrono>
#include <cstdlib>

#include "base/text.h"
#include "cel/value.h"

namespace usher::cel {
namespace {

constexpr int64_t kLastUnixSecond = 253'402'300'799;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr uint64_t kLargestMagnitude = uint64_t{1} << 63;

constexpr std::pair<std::string_view, uint64_t> kDurationUnits[] = {{"ns", 1},
                                                                    {"us", 1'000},
                                                                    {"\u00b5s", 1'000},
                                                                    {"\u03bcs", 1'000},
                                                                    {"ms", 1'000'000},
                                                                    {"s", kNanosPerSecond},
                                                                    {"m", 60 * kNanosPerSecond},
                                                                    {"h", 3600 * kNanosPerSecond}};

// Reads from the front of a text, and remembers any mismatch.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  bool accept(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char wanted) { ok_ &= accept(wanted); }

  std::string_view take_while(bool (*wanted)(char)) {
    size_t size = 0;
    while (size < rest_.size() && wanted(rest_[size])) ++size;
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::string_view digits() {
    return take_while([](char c) { return is_digit(c); });
  }

  int number(size_t fewest_digits, size_t most_digits, int largest) {
    const std::string_view text = digits();
    int value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    ok_ &= text.size() >= fewest_digits && text.size() <= most_digits && value <= largest;
    return ok_ ? value : 0;
  }
  int number_before(char separator, size_t size, int largest) {
    const int value = number(size, size, largest);
    expect(separator);
    return value;
  }

  // Digits past the ninth are dropped.
  uint32_t nanoseconds() {
    const std::string_view text = digits();
    ok_ &= !text.empty();
    uint32_t nanos = 0;
    for (size_t i = 0; i < 9; ++i) nanos = nanos * 10 + (i < text.size() ? text[i] - '0' : 0);
    return nanos;
  }

  bool at_end() const { return rest_.empty(); }
  bool matched_all() const { return ok_ && at_end(); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

// One number with its unit, in nanoseconds.
std::optional<uint64_t> scan_duration_term(TimeScanner& in) {
  const std::string_view whole = in.digits();
  const std::string_view fraction = in.accept('.') ? in.digits() : "";
  const std::string_view unit = in.take_while([](char c) { return c != '.' && !is_digit(c); });
  const auto* known =
      std::ranges::find(kDurationUnits, unit, [](const auto& row) { return row.first; });
  if ((whole.empty() && fraction.empty()) || known == std::end(kDurationUnits)) return std::nullopt;

  uint64_t count = 0;
  if (std::from_chars(whole.data(), whole.data() + whole.size(), count).ec ==
          std::errc::result_out_of_range ||
      count > kLargestMagnitude / known->second) {
    return std::nullopt;
  }
  uint64_t numerator = 0;
  double denominator = 1;
  for (const char digit : fraction) {
    if (numerator > kLargestMagnitude / 10 || numerator * 10 + (digit - '0') > kLargestMagnitude) {
      break;
    }
    numerator = numerator * 10 + (digit - '0');
    denominator *= 10;
  }
  const double part =
      static_cast<double>(numerator) * (static_cast<double>(known->second) / denominator);
  return count * known->second + static_cast<uint64_t>(part);
}

// ".25" for 250 of 1000; nothing for 0.
std::string fraction_text(uint64_t numerator, int digits) {
  if (numerator == 0) return "";
  const std::string text = fmt::format(".{:0{}}", numerator, digits);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

std::string local_time_text(Value timestamp, char separator) {
  const CivilTime time =
      civil_time(timestamp.as_int() + 60 * static_cast<int16_t>(timestamp.tag()));
  return fmt::format("{:04}-{:02}-{:02}{}{:02}:{:02}:{:02}{}", time.year, time.month, time.day,
                     separator, time.hour, time.minute, time.second,
                     fraction_text(timestamp.size(), 9));
}

std::string offset_text(Value timestamp, std::string_view separator) {
  const int minutes = static_cast<int16_t>(timestamp.tag());
  return fmt::format("{}{:02}{}{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60, separator,
                     std::abs(minutes) % 60);
}

}  // namespace

Value checked_timestamp(int64_t unix_seconds, uint32_t nanos, int16_t offset_minutes) {
  if (unix_seconds < kFirstUnixSecond || unix_seconds > kLastUnixSecond) {
    return error("timestamp overflow");
  }
  return Value::timestamp(unix_seconds, nanos, offset_minutes);
}

std::optional<Value> parse_timestamp(std::string_view text) {
  TimeScanner in(text);
  const std::chrono::year year(in.number_before('-', 4, 9999));
  const int month = in.number_before('-', 2, 12);
  const std::chrono::year_month_day date = year / month / in.number_before('T', 2, 31);
  int seconds = in.number(1, 2, 23) * 3600;
  in.expect(':');
  seconds += in.number_before(':', 2, 59) * 60;
  seconds += in.number(2, 2, 59);
  const uint32_t nanos = in.accept('.') || in.accept(',') ? in.nanoseconds() : 0;
  int offset = 0;
  if (!in.accept('Z')) {
    const bool west = in.accept('-');
    if (!west) in.expect('+');
    offset = in.number_before(':', 2, 24) * 60;
    offset += in.number(2, 2, 60);
    if (west) offset = -offset;
  }
  if (!in.matched_all() || !date.ok()) return std::nullopt;
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  return checked_timestamp(days * kSecondsPerDay + seconds - offset * 60, nanos,
                           static_cast<int16_t>(offset));
}

std::optional<int64_t> parse_duration(std::string_view text) {
  if (text == "0" || text == "+0" || text == "-0") return 0;
  TimeScanner in(text);
  const bool negative = in.accept('-');
  if (!negative) in.accept('+');
  uint64_t total = 0;
  do {
    const std::optional<uint64_t> term = scan_duration_term(in);
    if (!term || *term > kLargestMagnitude || total + *term > kLargestMagnitude) {
      return std::nullopt;
    }
    total += *term;
  } while (!in.at_end());
  if (!negative && total == kLargestMagnitude) return std::nullopt;
  return static_cast<int64_t>(negative ? 0 - total : total);
}

std::string timestamp_text(Value timestamp) {
  return local_time_text(timestamp, 'T') +
         (timestamp.tag() == 0 ? "Z" : offset_text(timestamp, ":"));
}

std::string go_time_text(Value timestamp) {
  const std::string offset = offset_text(timestamp, "");
  return fmt::format("{} {} {}", local_time_text(timestamp, ' '), offset,
                     timestamp.tag() == 0 ? "UTC" : offset);
}

double duration_in(int64_t nanos, int64_t unit_nanos) {
  const int64_t whole = nanos / unit_nanos;
  return static_cast<double>(whole) +
         static_cast<double>(nanos % unit_nanos) / static_cast<double>(unit_nanos);
}

std::string duration_text(int64_t nanos) {
  char digits[48];
  char* end = std::to_chars(digits, std::end(digits), duration_in(nanos, kNanosPerSecond),
                            std::chars_format::fixed)
                  .ptr;
  return std::string(digits, end) + "s";
}

std::string go_duration_text(int64_t nanos) {
  if (nanos == 0) return "0s";
  const uint64_t size = nanos < 0 ? 0 - static_cast<uint64_t>(nanos) : nanos;
  std::string text = nanos < 0 ? "-" : "";
  if (size < 1'000) return fmt::format("{}ns", nanos);
  if (size < 1'000'000) {
    return fmt::format("{}{}{}\u00b5s", text, size / 1'000, fraction_text(size % 1'000, 3));
  }
  const uint64_t seconds = size / kNanosPerSecond;
  if (seconds == 0) {
    return fmt::format("{}{}{}ms", text, size / 1'000'000, fraction_text(size % 1'000'000, 6));
  }
  if (seconds >= 3600) text += fmt::format("{}h", seconds / 3600);
  if (seconds >= 60) text += fmt::format("{}m", seconds / 60 % 60);
  return fmt::format("{}{}{}s", text, seconds % 60, fraction_text(size % kNanosPerSecond, 9));
}

CivilTime civil_time(int64_t seconds) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds instant{chrono::seconds(seconds)};
  const chrono::sys_days day = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(day);
  const auto in_day = static_cast<int>((instant - day).count());
  return {static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          static_cast<int>((day - chrono::sys_days(date.year() / 1 / 1)).count()),
          static_cast<int>(chrono::weekday(day).c_encoding()),
          in_day / 3600,
          in_day / 60 % 60,
          in_day % 60};
}

}  // namespace usher::cel
