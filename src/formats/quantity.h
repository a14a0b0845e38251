#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/arena.h"
#include "base/result.h"
#include "formats/decimal.h"

namespace usher::formats {

inline constexpr const char* kSumIsTooLong = "needs a sum of quantities with over a million digits";

// An amount such as 500m or 1.5Gi. Like the server's, it is either an int64 with a power of ten or
// a big decimal, and policies can tell which. Borrows from the arena and from the text it was read
// from; common amounts take no memory.
class Quantity {
 public:
  enum class Notation : uint8_t { kDecimal, kBinary, kExponent };
  static constexpr int kMilli = -3;

  Quantity() = default;
  explicit Quantity(int64_t units, int64_t exponent = 0, Notation notation = Notation::kDecimal)
      : units_(units), exponent_(exponent), notation_(notation) {}

  // Fails in the server's words. White space is refused: a JSON field is trimmed first.
  static Result<Quantity> parse(Arena& arena, std::string_view text);

  // As the server writes it: 0.5 is "500m" and 1024Mi is "1Gi".
  std::string_view text(Arena& arena) const;

  int sign() const;
  // -1, 0 or 1.
  int compare(const Quantity& other) const;

  // Nothing if the exact result would take over a million digits.
  std::optional<Quantity> plus(Arena& arena, const Quantity& other) const;
  std::optional<Quantity> minus(Arena& arena, const Quantity& other) const;

  // To a multiple of 10^exponent, away from zero.
  Quantity rounded_up(Arena& arena, int exponent) const;
  // The number of 10^exponent in it, rounded away from zero; nothing if that passes int64.
  std::optional<int64_t> scaled(int exponent) const;

  // Nothing for a big decimal or a negative power of ten, even if the amount is whole.
  std::optional<int64_t> as_integer() const;
  double as_approximate_double() const;

  bool is_big() const { return is_big_; }
  Quantity as_big(Arena& arena) const;

 private:
  Quantity(const Decimal& amount, int64_t exponent, Notation notation)
      : exponent_(exponent), big_(amount), notation_(notation), is_big_(true) {}

  struct Parts;
  static std::optional<Quantity> parse_usual(std::string_view text);
  static Result<Quantity> parse_any(Arena& arena, std::string_view text);
  static std::optional<Quantity> parse_small(const Parts& parts);
  static Result<Quantity> parse_big(Arena& arena, const Parts& parts);

  Decimal decimal(Arena& arena) const;
  std::optional<Quantity> small_sum(int64_t units, int64_t exponent) const;
  std::optional<Quantity> sum(Arena& arena, const Quantity& other, int direction) const;

  int64_t units_ = 0;
  int64_t exponent_ = 0;  // Of `units_`; for a big decimal, of the last digit the server stores.
  Decimal big_;
  std::string_view spelling_;  // The text as given, if the server keeps it.
  Notation notation_ = Notation::kDecimal;
  bool is_big_ = false;
};

}  // namespace usher::formats
