#include "document/decimal.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/text.h"

namespace usher {
namespace {

// For a number out of a double's range: whether it lies above 1.
bool is_huge_decimal(std::string_view text) {
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  const auto point = static_cast<int64_t>(std::min(text.find('.'), mark));
  const auto first_digit = static_cast<int64_t>(text.find_first_of("123456789"));
  int64_t exponent = 0;
  for (const char c : text.substr(mark)) {
    if (is_digit(c)) exponent = std::min<int64_t>(exponent * 10 + (c - '0'), INT32_MAX);
  }
  if (text.find('-', mark) != std::string_view::npos) exponent = -exponent;
  return point - first_digit + exponent > 0;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || (error != std::errc() && is_huge_decimal(text))) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace usher
