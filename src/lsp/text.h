#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "document/value.h"
#include "usher/result.h"

namespace usher::lsp {

// A buffer. The protocol counts lines from 0 and columns in UTF-16 units; usher does neither.
class Text {
 public:
  explicit Text(std::string content = "");

  const std::string& content() const { return content_; }
  // From 1, without its break. Empty past the end.
  std::string_view line(int number) const;

  size_t offset_of(Value position) const;
  Value range_of(TextRange range, Arena& arena) const;

  // The word at that column; with no column, all of the line, or of it from `key` on.
  TextRange range_at(int number, int column, std::string_view key = {}) const;

 private:
  std::string content_;
  std::vector<size_t> line_starts_;
};

// The URI itself if it is not a file's.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

}  // namespace usher::lsp
