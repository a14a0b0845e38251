#include "document/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace usher {

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  out_ += ':';
  return end_key();
}

JsonWriter& JsonWriter::quoted_key(std::string_view name_and_colon) {
  start_item();
  out_ += name_and_colon;
  return end_key();
}

JsonWriter& JsonWriter::end_key() {
  if (style_.indent > 0) out_ += ' ';
  place_ = Place::kBeforeValue;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  start_item();
  go::append_json_string(out_, text, style_.escape);
  return *this;
}

JsonWriter& JsonWriter::integer(int64_t number) {
  start_item();
  const fmt::format_int digits(number);
  out_.append(digits.data(), digits.size());
  return *this;
}

JsonWriter& JsonWriter::value(Value value) {
  if (value.is_int()) return integer(value.as_int());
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
  start_item();
  write_scalar(value);
  return *this;
}

void JsonWriter::write_scalar(Value value) {
  if (value.is_string()) {
    go::append_json_string(out_, value.as_string(), style_.escape);
  } else if (value.is_null()) {
    out_ += "null";
  } else if (value.is_bool()) {
    out_ += value.as_bool() ? "true" : "false";
  } else if (value.kind() == ValueKind::kUint) {
    out_ += std::to_string(value.as_uint());
  } else if (value.is_double() && std::isfinite(value.as_double())) {
    go::append_json_number(out_, value.as_double());
  } else {
    throw std::invalid_argument("the value has no JSON form");
  }
}

JsonWriter& JsonWriter::open(char bracket) {
  start_item();
  out_ += bracket;
  place_ = Place::kInEmptyContainer;
  ++depth_;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (style_.indent > 0 && place_ == Place::kAfterValue) break_line();
  out_ += bracket;
  place_ = Place::kAfterValue;
  return *this;
}

inline void JsonWriter::start_item() {
  if (place_ == Place::kAfterValue) out_ += ',';
  if (style_.indent > 0 && place_ != Place::kBeforeValue) break_line();
  place_ = Place::kAfterValue;
}

void JsonWriter::break_line() {
  out_ += '\n';
  out_.append(static_cast<size_t>(depth_) * style_.indent, ' ');
}

std::string to_json(Value value, JsonStyle style) {
  std::string out;
  JsonWriter(out, style).value(value);
  return out;
}

}  // namespace usher
