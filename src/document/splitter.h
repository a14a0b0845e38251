#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/encoding.h"
#include "base/result.h"
#include "document/parse.h"

namespace usher {

enum class Syntax : uint8_t {
  kYaml,
  kJson,
  kJsonOrYaml,  // kubectl falls back to YAML for the first two values of a JSON stream.
};

struct RawDocument {
  std::string text;
  int first_line = 1;
  Syntax syntax = Syntax::kYaml;
};

// Borrows `text`.
ReadBytes read_from(std::string_view text);

// Cuts a stream into documents where kubectl does, holding no more than one at a time: at lines
// that start with "---", or after each value if the stream starts with "{". A byte order mark
// chooses between UTF-8 and UTF-16.
class DocumentSplitter {
 public:
  explicit DocumentSplitter(ReadBytes read) : read_(std::move(read)) {}

  // The next document, or none at the end. An error ends the stream.
  Result<std::optional<RawDocument>> next();

 private:
  Result<std::optional<RawDocument>> split();
  void start();
  std::optional<RawDocument> next_json();
  Result<std::optional<RawDocument>> next_yaml();

  // Reads on until the pending text has `size` bytes; false if it ends first.
  bool has(size_t size) { return pending().size() >= size || fill(size); }
  bool fill(size_t size);
  size_t find_line_end(size_t from);
  std::string_view pending() const { return std::string_view(buffer_).substr(taken_); }
  void skip(size_t size);
  RawDocument take(size_t size, Syntax syntax);

  ReadBytes read_;
  std::string buffer_;
  size_t taken_ = 0;
  int line_ = 1;
  bool started_ = false;
  bool drained_ = false;
  bool in_json_ = false;
  int json_values_ = 0;
  std::optional<Diagnostic> failure_;
};

// The document's value as kubectl reads it. Mends the text in place where it is not UTF-8.
Result<Value> parse_document(Arena& arena, RawDocument& document, ParseOptions options = {});

}  // namespace usher
