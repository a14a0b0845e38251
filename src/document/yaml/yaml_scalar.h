#pragma once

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

// A quick test that holds for most of the unquoted scalars that are strings.
[[gnu::always_inline]] inline bool is_surely_text(std::string_view text) {
  constexpr size_t kLongestWord = 5;
  if (text.empty() || !is_letter(text[0])) return text.starts_with('/');
  const char first = to_lower(text[0]);
  return text.size() > kLongestWord || same_string(Value::string(text), Value::string("name")) ||
         (first != 'y' && first != 'n' && first != 't' && first != 'f' && first != 'o');
}

// The same under an explicit tag, such as "tag:yaml.org,2002:int".
Result<Value> resolve_tagged_scalar(Arena& arena, std::string_view tag, std::string_view text);

// The JSON key that a resolved scalar becomes.
Result<std::string_view> scalar_as_key(Arena& arena, Value scalar);

}  // namespace usher
