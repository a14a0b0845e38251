#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/go_format.h"
#include "document/value.h"

namespace usher {

struct JsonStyle {
  bool sort_keys = false;
  int indent = 0;  // 0 keeps everything on one line.
  go::JsonEscape escape = go::JsonEscape::kControls;
};

// What Go's encoding/json makes of a map.
inline constexpr JsonStyle kGoJson = {.sort_keys = true, .escape = go::JsonEscape::kHtml};

// Appends JSON to a string, piece by piece. The caller keeps the nesting right.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out, JsonStyle style = {}) : out_(out), style_(style) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);
  // A literal, which must need no escape.
  template <size_t kSize>
  JsonWriter& key(const char (&name)[kSize]) {
    char quoted[kSize + 2] = {'"'};
    std::copy_n("\":", 2, std::copy_n(name, kSize - 1, quoted + 1));
    return quoted_key({quoted, sizeof quoted});
  }

  JsonWriter& string(std::string_view text);
  JsonWriter& integer(int64_t number);
  JsonWriter& boolean(bool truth) { return value(Value::boolean(truth)); }

  // Takes JSON's kinds with string keys, and unsigned integers; throws on anything else.
  JsonWriter& value(Value value);

  // A key with its text, or nothing if that is empty.
  template <typename Name>
  JsonWriter& string_if_any(const Name& name, std::string_view text) {
    return text.empty() ? *this : key(name).string(text);
  }

  template <typename Texts>
  JsonWriter& strings(const Texts& texts) {
    begin_array();
    for (const auto& text : texts) string(text);
    return end_array();
  }

 private:
  enum class Place : uint8_t { kBeforeValue, kInEmptyContainer, kAfterValue };

  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& quoted_key(std::string_view name_and_colon);
  JsonWriter& end_key();
  void start_item();
  void break_line();
  void write_scalar(Value value);

  std::string& out_;
  JsonStyle style_;
  Place place_ = Place::kBeforeValue;
  int depth_ = 0;
};

std::string to_json(Value value, JsonStyle style = {});

}  // namespace usher
