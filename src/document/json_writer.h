#pragma once

#include <cstdint>
#include <cstring>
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

// Appends JSON to a string, piece by piece. The caller keeps the nesting right, and leaves the
// string alone while an object or array is open.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out, JsonStyle style = {}) : out_(out), style_(style) {}
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;
  ~JsonWriter() { trim(); }

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name) { return string(name).end_key(); }
  // A literal, which must need no escape.
  template <size_t kSize>
  JsonWriter& key(const char (&name)[kSize]) {
    start_item(kSize + 1);
    *next_ = '"';
    std::memcpy(next_ + 1, name, kSize - 1);
    next_ += kSize;
    *next_++ = '"';
    return end_key();
  }

  JsonWriter& string(std::string_view text);
  JsonWriter& integer(int64_t number);
  JsonWriter& boolean(bool truth) { return verbatim(truth ? "true" : "false"); }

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
  JsonWriter& verbatim(std::string_view json);

  // Leaves room for `size` bytes and what ends a key.
  void start_item(size_t size) {
    make_room(size + 3);
    if (place_ == Place::kAfterValue) *next_++ = ',';
    if (style_.indent > 0 && place_ != Place::kBeforeValue) break_line(size + 2);
    place_ = Place::kAfterValue;
  }
  JsonWriter& end_key() {
    *next_++ = ':';
    if (style_.indent > 0) *next_++ = ' ';
    place_ = Place::kBeforeValue;
    return *this;
  }
  JsonWriter& end_value() {
    if (depth_ == 0) trim();
    return *this;
  }
  void break_line(size_t room_after);

  // The string is made longer than needed, so that most pieces are just copied.
  void make_room(size_t size) {
    if (size > static_cast<size_t>(end_ - next_)) grow(size);
  }
  void grow(size_t size);
  void trim();

  std::string& out_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  JsonStyle style_;
  Place place_ = Place::kBeforeValue;
  int depth_ = 0;
};

std::string to_json(Value value, JsonStyle style = {});

}  // namespace usher
