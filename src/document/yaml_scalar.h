#pragma once

#include <string_view>

#include "base/arena.h"
#include "base/result.h"
#include "document/value.h"

// What YAML scalars mean to kubectl: YAML 1.1, less base 60, with times left as text.
namespace usher {

// The value of an unquoted scalar. A string borrows `text`. Integers past int64 are kUint, and
// doubles may be infinite: JSON's rules come after.
Value resolve_plain_scalar(std::string_view text);

// The same under an explicit tag, such as "tag:yaml.org,2002:int".
Result<Value> resolve_tagged_scalar(Arena& arena, std::string_view tag, std::string_view text);

// The JSON key that a resolved scalar becomes.
Result<std::string_view> scalar_as_key(Arena& arena, Value scalar);

}  // namespace usher
