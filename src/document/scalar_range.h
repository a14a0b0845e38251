#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "usher/result.h"

namespace usher {

// Where a part of a string stands in YAML or JSON, however that is folded or quoted.
struct ScalarRange {
  enum class Style : uint8_t {
    kNotFound,
    kPlain,
    kPlainInFlow,
    kBlock,
    kSingleQuoted,
    kDoubleQuoted
  };

  // `text` as it must be written there; none if it cannot be.
  std::optional<std::string> written(std::string_view text) const;

  TextRange range = {};
  Style style = Style::kNotFound;
};

// `text` starts with line `line`, which has the key whose value is `scalar`.
ScalarRange find_in_scalar(std::string_view text, int line, std::string_view key,
                           std::string_view scalar, size_t begin, size_t end);

}  // namespace usher
