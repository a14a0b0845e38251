#pragma once

#include <charconv>
#include <string>

#include "base/base64.h"
#include "base/result.h"
#include "document/value.h"

namespace usher::sigstore {

// Reads protobuf's JSON, in which a zero may be left out, and keeps the first fault.
class FieldReader {
 public:
  void fail(std::string message) {
    if (fault_.empty()) fault_ = std::move(message);
  }

  std::string bytes(Value value, std::string_view name) {
    std::optional<std::string> decoded = base64::decode_lenient(value.text());
    if (!decoded || decoded->empty()) {
      fail(fmt::format("{} is {}", name, value.is_null() ? "missing" : "empty, or not base64"));
    }
    return std::move(decoded).value_or("");
  }
  std::string bytes_in(Value map, Key field) { return bytes(map[field], field.text()); }

  // A 64-bit number comes as a string.
  int64_t count_in(Value map, Key field) {
    const Value value = map[field];
    int64_t number = value.is_int() ? value.as_int() : value.is_null() ? 0 : -1;
    if (const std::string_view text = value.text(); !text.empty()) {
      const char* end = text.data() + text.size();
      if (std::from_chars(text.data(), end, number).ptr != end) number = -1;
    }
    if (number < 0) fail(fmt::format("{} is negative, or no number", field.text()));
    return number;
  }

  std::span<const Value> list_in(Value map, Key field, size_t most) {
    const Value list = map[field];
    if (!list.is_list() && !list.is_null()) fail(fmt::format("{} is not a list", field.text()));
    if (list.items().size() <= most) return list.items();
    fail(fmt::format("{} has more than {} items", field.text(), most));
    return {};
  }

  template <typename T>
  Result<T> finish(T read) {
    if (fault_.empty()) return read;
    return Diagnostic{std::move(fault_)};
  }

 private:
  std::string fault_;
};

}  // namespace usher::sigstore
