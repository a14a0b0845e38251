#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace re2 {
class RE2;
}

namespace usher::cel {

// A regular expression as Go's regexp package reads and matches it. Thread-safe.
class Regex {
 public:
  // A failure has Go's text: "error parsing regexp: missing closing ): `(`".
  static Result<std::shared_ptr<const Regex>> compile(std::string_view pattern);

  explicit Regex(std::unique_ptr<re2::RE2> compiled);
  ~Regex();

  // Whether some part of the text matches.
  bool matches(std::string_view text) const;

  // The leftmost match.
  std::optional<std::string_view> find(std::string_view text) const;

  // Successive matches, at most `limit` of them unless that is negative. An empty match that
  // touches the previous match is skipped.
  std::vector<std::string_view> find_all(std::string_view text, int64_t limit = -1) const;

 private:
  std::optional<std::string_view> find_from(std::string_view text, size_t start) const;

  std::unique_ptr<re2::RE2> compiled_;
};

}  // namespace usher::cel
