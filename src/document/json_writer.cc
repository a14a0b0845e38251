#include "document/json_writer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace usher {

JsonWriter& JsonWriter::string(std::string_view text) {
  start_item(text.size() + 2);
  if (go::copy_plain_json(text, style_.escape, next_ + 1)) {
    *next_ = '"';
    next_ += 1 + text.size();
    *next_++ = '"';
  } else {
    trim();
    go::append_json_string(out_, text, style_.escape);
    make_room(2);
  }
  return end_value();
}

JsonWriter& JsonWriter::integer(int64_t number) {
  constexpr size_t kMostDigits = 20;
  start_item(kMostDigits);
  next_ = std::to_chars(next_, end_, number).ptr;
  return end_value();
}

JsonWriter& JsonWriter::value(Value value) {
  if (value.is_string()) return string(value.as_string());
  if (value.is_int()) return integer(value.as_int());
  if (value.is_bool()) return boolean(value.as_bool());
  if (value.is_null()) return verbatim("null");
  if (value.is_list()) {
    begin_array();
    for (const Value item : value.items()) this->value(item);
    return end_array();
  }
  if (value.is_map()) {
    std::span<const Entry> entries = value.entries();
    std::vector<Entry> sorted;
    if (style_.sort_keys) {
      sorted.assign(entries.begin(), entries.end());
      std::ranges::sort(sorted, {}, [](const Entry& entry) { return entry.key.text(); });
      entries = sorted;
    }
    begin_object();
    for (const Entry& entry : entries) {
      if (!entry.key.is_string()) throw std::invalid_argument("a JSON key must be a string");
      key(entry.key.as_string()).value(entry.value);
    }
    return end_object();
  }
  if (value.kind() == ValueKind::kUint) return verbatim(std::to_string(value.as_uint()));
  if (!value.is_double() || !std::isfinite(value.as_double())) {
    throw std::invalid_argument("the value has no JSON form");
  }
  std::string digits;
  go::append_json_number(digits, value.as_double());
  return verbatim(digits);
}

JsonWriter& JsonWriter::verbatim(std::string_view json) {
  start_item(json.size());
  next_ += json.copy(next_, json.size());
  return end_value();
}

JsonWriter& JsonWriter::open(char bracket) {
  start_item(1);
  *next_++ = bracket;
  place_ = Place::kInEmptyContainer;
  ++depth_;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (style_.indent > 0 && place_ == Place::kAfterValue) break_line(0);
  make_room(1);
  *next_++ = bracket;
  place_ = Place::kAfterValue;
  return end_value();
}

void JsonWriter::break_line(size_t room_after) {
  const size_t spaces = static_cast<size_t>(depth_) * style_.indent;
  make_room(1 + spaces + room_after);
  *next_ = '\n';
  next_ = std::fill_n(next_ + 1, spaces, ' ');
}

void JsonWriter::grow(size_t size) {
  constexpr size_t kMostAhead = 2048;
  trim();
  const size_t used = out_.size();
  out_.resize(used + size);
  out_.resize(std::min(out_.capacity(), out_.size() + kMostAhead));
  next_ = out_.data() + used;
  end_ = out_.data() + out_.size();
}

void JsonWriter::trim() {
  if (next_) out_.resize(static_cast<size_t>(next_ - out_.data()));
  next_ = end_ = nullptr;
}

std::string to_json(Value value, JsonStyle style) {
  std::string out;
  JsonWriter(out, style).value(value);
  return out;
}

}  // namespace usher
