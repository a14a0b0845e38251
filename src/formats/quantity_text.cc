// Reading and writing quantities.
#include <fmt/format.h>

#include <charconv>
#include <string>

#include "base/text.h"
#include "formats/quantity.h"

namespace usher::formats {

struct Quantity::Parts {
  std::string_view text;
  bool negative = false;
  bool has_digits = false;
  std::string_view whole;  // Without leading zeros, or "0".
  std::string_view fraction;
  Notation notation = Notation::kDecimal;
  int64_t power = 0;  // Of 1024 in binary notation, else of ten.

  bool read_suffix(std::string_view suffix);
};

namespace {

constexpr int kNano = -9;
constexpr std::string_view kDecimalSuffixes = "num kMGTPE";  // From 10^-9, in steps of 10^3.
constexpr std::string_view kBinarySuffixes = " KMGTPE";

template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate belongs) {
  size_t size = 0;
  while (size < text.size() && belongs(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

std::string_view take_digits(std::string_view& text) {
  return take_while(text, [](char c) { return is_digit(c); });
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

// Takes a plus too, but then gives false.
bool take_minus(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

// Takes the factors of 1024 out of a whole number, and returns how many there were.
size_t remove_kibi_factors(Arena& arena, Decimal& amount) {
  constexpr uint64_t kFiveToTheTenth = 9'765'625;  // 1/1024 = 5^10 / 10^10
  size_t count = 0;
  for (; count < kBinarySuffixes.size(); ++count) {
    const Decimal product = amount.times(arena, kFiveToTheTenth);
    if (product.exponent() < 10) break;
    amount = Decimal(product.sign() < 0, product.digits(), product.exponent() - 10);
  }
  return count;
}

void append_digits(fmt::memory_buffer& out, const Decimal& amount, int64_t exponent) {
  if (amount.sign() < 0) out.push_back('-');
  out.append(amount.digits());
  for (int64_t i = exponent; i < amount.exponent(); ++i) out.push_back('0');
}

void append_binary(Arena& arena, fmt::memory_buffer& out, Decimal amount) {
  const size_t power = remove_kibi_factors(arena, amount);
  append_digits(out, amount, 0);
  if (power == 0 || power >= kBinarySuffixes.size()) return;
  out.push_back(kBinarySuffixes[power]);
  out.push_back('i');
}

void append_decimal(fmt::memory_buffer& out, const Decimal& amount, Quantity::Notation notation) {
  const int64_t exponent = amount.exponent() - (amount.exponent() % 3 + 3) % 3;
  append_digits(out, amount, exponent);
  if (exponent == 0) return;
  if (notation == Quantity::Notation::kExponent) {
    fmt::format_to(fmt::appender(out), "e{}", exponent);
  } else if (exponent >= kNano && exponent <= 18) {
    // Past E the server writes no suffix, and so changes the amount.
    out.push_back(kDecimalSuffixes[(exponent - kNano) / 3]);
  }
}

}  // namespace

bool Quantity::Parts::read_suffix(std::string_view suffix) {
  if (suffix.empty()) return true;
  if (suffix.size() == 1) {
    const size_t index = kDecimalSuffixes.find(suffix[0]);
    if (index == std::string_view::npos) return false;
    power = kNano + 3 * static_cast<int64_t>(index);
    return true;
  }
  if (suffix.substr(1) == "i" && contains(kBinarySuffixes, suffix[0])) {
    notation = Notation::kBinary;
    power = static_cast<int64_t>(kBinarySuffixes.find(suffix[0]));
    return true;
  }
  if (to_lower(suffix[0]) != 'e') return false;
  suffix.remove_prefix(suffix[1] == '+' ? 2 : 1);
  const char* end = suffix.data() + suffix.size();
  const std::from_chars_result read = std::from_chars(suffix.data(), end, power);
  notation = Notation::kExponent;
  power = static_cast<int32_t>(power);  // The server's exponent wraps.
  return read.ec == std::errc() && read.ptr == end;
}

[[gnu::flatten]] Result<Quantity> Quantity::parse(Arena& arena, std::string_view text) {
  if (const std::optional<Quantity> usual = parse_usual(text)) return *usual;
  return parse_any(arena, text);
}

// A whole number that is bare or has m, Mi or Gi.
std::optional<Quantity> Quantity::parse_usual(std::string_view text) {
  std::string_view suffix = text;
  Parts parts = {.text = text, .whole = take_digits(suffix)};
  if (parts.whole.empty() || parts.whole[0] == '0') return std::nullopt;
  if (suffix == "Mi" || suffix == "Gi") {
    parts.notation = Notation::kBinary;
    parts.power = suffix[0] == 'M' ? 2 : 3;
  } else if (suffix == "m") {
    parts.power = kMilli;
  } else if (!suffix.empty()) {
    return std::nullopt;
  }
  return parse_small(parts);
}

[[gnu::noinline]] Result<Quantity> Quantity::parse_any(Arena& arena, std::string_view text) {
  Parts parts{.text = text};
  std::string_view rest = text;
  parts.negative = take_minus(rest);
  const std::string_view zeros = take_while(rest, [](char c) { return c == '0'; });
  parts.whole = take_digits(rest);
  if (take(rest, '.')) parts.fraction = take_digits(rest);
  parts.has_digits = zeros.size() + parts.whole.size() + parts.fraction.size() > 0;
  if (parts.whole.empty()) parts.whole = "0";

  const std::string_view suffix = rest;
  take_while(rest, [](char c) { return contains(std::string_view("eEinumkKMGTP"), c); });
  take_minus(rest);
  take_digits(rest);
  if (text.empty() || !rest.empty()) {
    return failure(
        "quantities must match the regular expression "
        "'^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
  }
  if (!parts.read_suffix(suffix)) return failure("unable to parse quantity's suffix");
  if (const std::optional<Quantity> small = parse_small(parts)) return *small;
  return parse_big(arena, parts);
}

std::optional<Quantity> Quantity::parse_small(const Parts& parts) {
  const bool binary = parts.notation == Notation::kBinary;
  const auto decimals = static_cast<int64_t>(parts.fraction.size());
  const int64_t exponent = binary ? 0 : parts.power - decimals;
  // The server decides by counting digits, not by whether the amount fits.
  const int64_t most_digits = binary ? 14 - 3 * parts.power : 18;
  if (static_cast<int64_t>(parts.whole.size()) + decimals > most_digits || exponent < kNano ||
      (binary && decimals > 0)) {
    return std::nullopt;
  }
  int64_t digits = 0;
  for (const std::string_view part : {parts.whole, parts.fraction}) {
    for (const char digit : part) digits = digits * 10 + (digit - '0');
  }
  const int64_t units = binary ? digits << (10 * parts.power) : digits;
  Quantity quantity(parts.negative ? -units : units, exponent, parts.notation);
  // The server's guess at "already canonical" also passes +1, 01 and 1.500.
  if (binary ? digits % 8 != 0 : exponent % 3 == 0 && digits % 1000 != 0 && parts.whole != "0") {
    quantity.spelling_ = parts.text;
  }
  return quantity;
}

Result<Quantity> Quantity::parse_big(Arena& arena, const Parts& parts) {
  if (!parts.has_digits) return failure("unable to parse numeric part of quantity");
  const bool binary = parts.notation == Notation::kBinary;
  const int64_t exponent = (binary ? 0 : parts.power) - static_cast<int64_t>(parts.fraction.size());
  Decimal amount(parts.negative, arena.copy(std::string(parts.whole).append(parts.fraction)),
                 exponent);
  if (amount.sign() == 0) return Quantity(amount, exponent, parts.notation);
  if (!binary) return Quantity(amount.rounded_up(arena, kNano), kNano, parts.notation);

  amount = amount.times(arena, uint64_t{1} << (10 * parts.power)).rounded_up(arena, kNano);
  const Decimal largest(false, "9223372036854775807", 0);
  if (amount.with_sign(1).compare(largest) > 0) {
    return Quantity(largest.with_sign(amount.sign()), 0, Notation::kBinary);
  }
  const bool below_one = amount.with_sign(1).compare(Decimal(false, "1", 0)) < 0;
  return Quantity(amount, kNano, below_one ? Notation::kDecimal : Notation::kBinary);
}

std::string_view Quantity::text(Arena& arena) const {
  if (!spelling_.empty()) return spelling_;
  if (sign() == 0) return "0";
  const Arena::Mark before = arena.mark();
  const Decimal amount = decimal(arena);
  fmt::memory_buffer out;
  if (notation_ == Notation::kBinary && amount.exponent() >= 0 &&
      amount.with_sign(1).compare(Decimal(false, "1024", 0)) >= 0) {
    append_binary(arena, out, amount);
  } else {
    append_decimal(out, amount, notation_);
  }
  arena.rewind(before);
  return arena.copy({out.data(), out.size()});
}

}  // namespace usher::formats
