#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/arena.h"
#include "base/result.h"
#include "base/text.h"
#include "document/value.h"

// What YAML scalars mean to kubectl: YAML 1.1, less base 60, with times left as text.
namespace usher {

// The value of an unquoted scalar. A string borrows `text`. Integers past int64 are kUint, and
// doubles may be infinite: JSON's rules come after.
Value resolve_plain_scalar(std::string_view text);

// By its first byte, the greatest length at which an unquoted scalar may be no string.
inline constexpr auto kLongestNonText = [] {
  std::array<uint32_t, 256> longest = {};
  for (size_t byte = 0; byte < longest.size(); ++byte) {
    const char first = to_lower(static_cast<char>(byte));
    const bool starts_word = std::string_view("yntfo").find(first) != std::string_view::npos;
    longest[byte] = starts_word ? 5 : is_letter(first) || first == '/' ? 0 : UINT32_MAX;
  }
  return longest;
}();

// A quick test that holds for most of the unquoted scalars that are strings.
[[gnu::always_inline]] inline bool is_surely_text(std::string_view text) {
  return !text.empty() &&
         (text.size() > kLongestNonText[static_cast<unsigned char>(text[0])] || text == "name");
}

// The same under an explicit tag, such as "tag:yaml.org,2002:int".
Result<Value> resolve_tagged_scalar(Arena& arena, std::string_view tag, std::string_view text);

// The JSON key that a resolved scalar becomes.
Result<std::string_view> scalar_as_key(Arena& arena, Value scalar);

}  // namespace usher
