#include "document/yaml/yaml_scalar.h"

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "base/base64.h"
#include "base/go_format.h"
#include "base/text.h"
#include "base/utf8.h"
#include "document/decimal.h"

namespace usher {
namespace {

// Whether `text` is `word` in lower case, capitalised or in capitals.
bool spells(std::string_view text, std::string_view word) {
  if (text.size() != word.size()) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (to_lower(text[i]) != word[i]) return false;
    if (i > 0 && is_upper(text[i]) && !is_upper(text[0])) return false;
    if (i > 1 && is_upper(text[i]) != is_upper(text[1])) return false;
  }
  return true;
}

std::optional<Value> resolve_word(std::string_view text) {
  const auto is = [text](std::string_view word) {
    return text.size() == word.size() && to_lower(text.back()) == word.back() &&
           (text == word || spells(text, word));
  };
  if (is("true") || is("y") || is("yes") || is("on")) return Value::boolean(true);
  if (is("false") || is("n") || is("no") || is("off")) return Value::boolean(false);
  if (is("null") || is("~")) return Value();
  return std::nullopt;
}

std::optional<Value> resolve_non_finite(std::string_view text) {
  if (text == ".nan" || text == ".NaN" || text == ".NAN") return Value::real(std::nan(""));
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (!text.starts_with('.') || !spells(text.substr(1), "inf")) return std::nullopt;
  return Value::real(sign * std::numeric_limits<double>::infinity());
}

std::optional<Value> resolve_integer(std::string_view text) {
  // A quirk of kubectl's reader: a binary number may have its sign after the prefix.
  const bool sign_follows = text.starts_with("0b-") || text.starts_with("0b+");
  if (sign_follows) text.remove_prefix(2);
  const bool negative = text.starts_with('-');
  const bool has_sign = negative || text.starts_with('+');
  if (has_sign) text.remove_prefix(1);

  int base = sign_follows ? 2 : 10;
  if (!sign_follows && text.size() > 1 && text[0] == '0') {
    const char prefix = to_lower(text[1]);
    base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
    if (prefix == 'x' || prefix == 'b' || prefix == 'o') text.remove_prefix(2);
  }
  uint64_t magnitude = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, magnitude, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  if (magnitude <= uint64_t{INT64_MAX} + (negative ? 1 : 0)) {
    return Value::integer(static_cast<int64_t>(negative ? 0 - magnitude : magnitude));
  }
  return has_sign ? std::nullopt : std::optional(Value::unsigned_integer(magnitude));
}

bool underscores_separate_digits(std::string_view text) {
  for (size_t at = 0; (at = text.find('_', at + 1)) != std::string_view::npos;) {
    if (at + 1 == text.size() || !is_digit(text[at - 1]) || !is_digit(text[at + 1])) return false;
  }
  return true;
}

std::optional<Value> resolve_number(std::string_view text) {
  constexpr size_t kMostPlainDigits = 18;
  if (text[0] != '0' && text.size() <= kMostPlainDigits && std::ranges::all_of(text, is_digit)) {
    int64_t number = 0;
    for (const char digit : text) number = number * 10 + (digit - '0');
    return Value::integer(number);
  }
  if (const auto value = is_digit(text[0]) ? std::nullopt : resolve_non_finite(text)) return value;
  // Such as the quantities 100m and 1Gi.
  if (hex_value(text.back()) < 0 && text.back() != '.' && text.back() != '_') return std::nullopt;
  std::string stripped;
  if (text.find('_') != std::string_view::npos) {
    if (text[0] == '.' && !underscores_separate_digits(text)) return std::nullopt;
    stripped = text;
    std::erase(stripped, '_');
    text = stripped;
  }
  if (const auto value = resolve_integer(text)) return value;
  if (const auto value = parse_decimal(text)) return Value::real(*value);
  return std::nullopt;
}

bool starts_like_date(std::string_view text) {
  return text.size() >= 8 && text.find_first_not_of("0123456789") == 4 && text[4] == '-';
}

}  // namespace

[[gnu::noinline, gnu::flatten]] Value resolve_plain_scalar(std::string_view text) {
  if (text.empty()) return {};
  if (is_surely_text(text)) return Value::string(text);
  const bool is_numeric = is_digit(text[0]) || text[0] == '-' || text[0] == '+' || text[0] == '.';
  const std::optional<Value> value = is_numeric ? resolve_number(text) : resolve_word(text);
  return value.value_or(Value::string(text));
}

Result<Value> resolve_tagged_scalar(Arena& arena, std::string_view tag, std::string_view text) {
  constexpr std::string_view kStandard = "tag:yaml.org,2002:";
  const std::string_view type = tag.starts_with(kStandard) ? tag.substr(kStandard.size()) : "str";
  if (type == "binary") {
    const std::optional<std::string> bytes = base64::decode(text);
    if (!bytes) return failure("the !!binary value is not base64");
    return Value::string(arena, utf8::replace_invalid(*bytes));
  }
  const Value value = resolve_plain_scalar(text);
  bool fits = false;
  if (type == "null") {
    fits = value.is_null();
  } else if (type == "bool") {
    fits = value.is_bool();
  } else if (type == "int") {
    fits = value.is_int() || value.kind() == ValueKind::kUint;
  } else if (type == "float") {
    if (value.is_int()) return Value::real(static_cast<double>(value.as_int()));
    fits = value.is_double();
  } else if (type == "timestamp") {
    fits = value.is_string() && starts_like_date(text);
  } else {
    return Value::string(text);
  }
  if (!fits) return failure("cannot read the value as a !!{}", type);
  return value;
}

Result<std::string_view> scalar_as_key(Arena& arena, Value scalar) {
  if (scalar.is_string()) return scalar.as_string();
  if (scalar.is_bool()) return std::string_view(scalar.as_bool() ? "true" : "false");
  if (scalar.is_int()) return arena.copy(std::to_string(scalar.as_int()));
  if (scalar.is_double()) {
    // A quirk of kubectl: a number used as a key keeps only single precision.
    const auto narrowed = static_cast<float>(scalar.as_double());
    if (std::isnan(narrowed)) return std::string_view(".nan");
    if (std::isinf(narrowed)) return std::string_view(narrowed > 0 ? ".inf" : "-.inf");
    return arena.copy(go::format_g(narrowed));
  }
  if (scalar.is_null()) return failure("a key is null; quote it if it is meant as text");
  if (scalar.kind() == ValueKind::kUint) return failure("a key is too large a number; quote it");
  return failure("a list or map is used as a key; is this a template that was never rendered?");
}

}  // namespace usher
