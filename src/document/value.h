#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "base/arena.h"

namespace usher {

// The first kinds are JSON's. The rest exist only while CEL runs.
enum class ValueKind : uint8_t {
  kNull,
  kBool,
  kInt,
  kDouble,
  kString,
  kList,
  kMap,
  kUint,
  kBytes,
  kDuration,
  kTimestamp,
  kOptional,
  kType,
  kOpaque,
  kError,
};

struct Entry;
class Key;

// As memcmp() == 0, but with no call for the short texts that most keys and names are.
[[gnu::always_inline]] inline bool same_bytes(const char* a, const char* b, size_t size) {
  if (size > 16) return std::memcmp(a, b, size) == 0;
  if (size >= 8)
    return std::memcmp(a, b, 8) == 0 && std::memcmp(a + size - 8, b + size - 8, 8) == 0;
  if (size >= 4)
    return std::memcmp(a, b, 4) == 0 && std::memcmp(a + size - 4, b + size - 4, 4) == 0;
  return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

// The one value of YAML, JSON and CEL: immutable, 16 bytes, passed in registers. It owns nothing;
// its text and children live in an arena or are constants.
//
// The as_*() accessors require their kind. The rest take any value and treat one of another kind
// as empty, so `object["spec"]["containers"].items()` is always safe.
class Value {
 public:
  // Maps with more entries than this have a hash index.
  static constexpr size_t kLargestLinearMap = 24;

  constexpr Value() = default;

  static Value boolean(bool value) { return scalar(ValueKind::kBool, value ? 1 : 0); }
  static Value integer(int64_t value) { return scalar(ValueKind::kInt, value); }
  static Value unsigned_integer(uint64_t value) {
    return scalar(ValueKind::kUint, static_cast<int64_t>(value));
  }
  static Value real(double value) {
    return scalar(ValueKind::kDouble, std::bit_cast<int64_t>(value));
  }
  static Value duration(int64_t nanos) { return scalar(ValueKind::kDuration, nanos); }
  static Value timestamp(int64_t unix_seconds, uint32_t nanos, int16_t offset_minutes) {
    return {header(ValueKind::kTimestamp, nanos, static_cast<uint16_t>(offset_minutes)),
            std::bit_cast<const void*>(unix_seconds)};
  }

  // These borrow what they are given.
  static constexpr Value string(std::string_view text) {
    return {header(ValueKind::kString, text.size()), text.data()};
  }
  static constexpr Value bytes(std::string_view data) {
    return {header(ValueKind::kBytes, data.size()), data.data()};
  }
  static constexpr Value list(std::span<const Value> items = {}) {
    return {header(ValueKind::kList, items.size()), items.data()};
  }
  static constexpr Value empty_map() { return {header(ValueKind::kMap, 0), nullptr}; }

  // A value of a CEL kind, whose parts mean what the module `cel` says.
  static constexpr Value handle(ValueKind kind, const void* pointer, uint32_t size = 0,
                                uint16_t tag = 0) {
    return {header(kind, size, tag), pointer};
  }

  static Value string(Arena& arena, std::string_view text) { return string(arena.copy(text)); }

  // These copy the array, but not what it points to. `lines` is empty, or has the source line of
  // each child. A repeated key keeps its first place and takes its last value; keys of different
  // kinds always differ.
  static Value list(Arena& arena, std::span<const Value> items,
                    std::span<const uint32_t> lines = {});
  static Value map(Arena& arena, std::span<const Entry> entries,
                   std::span<const uint32_t> lines = {});

  // As map() with lines, but quicker, for keys that are each made by Key::value().
  static Value map_of_keys(Arena& arena, std::span<const Entry> entries,
                           std::span<const uint32_t> lines);

  // Borrows entries whose keys are distinct and each made by Key::value(): the quick way to a map.
  // Only a large one is copied, to be indexed.
  static Value map_of_distinct_keys(Arena& arena, std::span<const Entry> entries);

  constexpr ValueKind kind() const { return static_cast<ValueKind>(header_ & 0xFF); }
  constexpr bool is_null() const { return kind() == ValueKind::kNull; }
  constexpr bool is_bool() const { return kind() == ValueKind::kBool; }
  constexpr bool is_int() const { return kind() == ValueKind::kInt; }
  constexpr bool is_double() const { return kind() == ValueKind::kDouble; }
  constexpr bool is_string() const { return kind() == ValueKind::kString; }
  constexpr bool is_list() const { return kind() == ValueKind::kList; }
  constexpr bool is_map() const { return kind() == ValueKind::kMap; }
  constexpr bool is_error() const { return kind() == ValueKind::kError; }
  bool is_true() const { return is_bool() && as_bool(); }
  bool is_false() const { return is_bool() && !as_bool(); }

  bool as_bool() const { return payload_ != nullptr; }
  // Also a duration's nanoseconds and a timestamp's seconds.
  int64_t as_int() const { return std::bit_cast<int64_t>(payload_); }
  uint64_t as_uint() const { return std::bit_cast<uint64_t>(payload_); }
  double as_double() const { return std::bit_cast<double>(payload_); }
  // Of a string or of bytes.
  std::string_view as_string() const { return {pointer<char>(), size()}; }

  // Bytes, items or entries; a timestamp's nanoseconds; 0 for other scalars.
  constexpr uint32_t size() const { return static_cast<uint32_t>(header_ >> 32); }
  // A timestamp's offset, or a handle's tag.
  constexpr uint16_t tag() const { return static_cast<uint16_t>(header_ >> 16); }
  // Of a map's key: one bit, by its fingerprint. Those of all keys rule out most absent ones.
  constexpr uint64_t fingerprint_bit() const { return uint64_t{1} << (tag() % 64); }
  template <typename T>
  const T* pointer() const {
    return static_cast<const T*>(payload_);
  }

  std::string_view text() const { return is_string() ? as_string() : std::string_view(); }
  std::span<const Value> items() const {
    return is_list() ? std::span(pointer<Value>(), size()) : std::span<const Value>();
  }
  std::span<const Entry> entries() const;

  // The entry or value under a key, or nullptr.
  const Entry* find_entry(Key key) const;
  const Value* find(Key key) const;
  // For a key of any kind. Numbers of different kinds do not match.
  const Value* find_exact(Value key) const;
  // Null if absent.
  Value operator[](Key key) const;

  // The source line of a list's item or a map's entry; 0 if it was not read from text.
  int line_of_child(size_t index) const;

 private:
  friend class Key;

  static constexpr uint64_t kHasLines = 0x100;

  constexpr Value(uint64_t head, const void* payload) : header_(head), payload_(payload) {}
  static constexpr uint64_t header(ValueKind kind, size_t size, uint16_t tag = 0) {
    return static_cast<uint64_t>(kind) | uint64_t{tag} << 16 | uint64_t{size} << 32;
  }
  static Value scalar(ValueKind kind, int64_t bits) {
    return {header(kind, 0), std::bit_cast<const void*>(bits)};
  }
  const Entry* find_indexed(Value key) const;
  Value value_by_text(Key key) const;

  uint64_t header_ = 0;  // From the low end: kind, flags, tag, size.
  // Or the bits of a number, which therefore cannot be constexpr. With a union here, g++ copies
  // values through the stack, and the processor stalls on each copy.
  const void* payload_ = nullptr;
};

static_assert(sizeof(Value) == 16);

struct Entry {
  Value key;
  Value value;
};

// A string as maps hold their keys: with a fingerprint, so that one comparison of words tells it
// from nearly every other key. Borrows its text.
class Key {
 public:
  [[gnu::always_inline]] constexpr Key(std::string_view text)
      : value_(Value::handle(ValueKind::kString, text.data(), static_cast<uint32_t>(text.size()),
                             fingerprint(text))) {}
  [[gnu::always_inline]] constexpr Key(const char* text) : Key(std::string_view(text)) {}
  Key(const std::string& text) : Key(std::string_view(text)) {}

  constexpr Value value() const { return value_; }
  std::string_view text() const { return value_.as_string(); }

  // Whether `key`, taken from a map's entry, is this one.
  [[gnu::always_inline]] bool matches(const Value& key) const {
    // A decoded object has the schema's names for keys, and the linker merges equal literals.
    return key.header_ == value_.header_ &&
           (key.pointer<char>() == value_.pointer<char>() ||
            same_bytes(key.pointer<char>(), value_.pointer<char>(), value_.size()));
  }

  // Of an entry whose key is a string, and so has its fingerprint already.
  static Key of(const Entry& entry) { return Key(entry.key); }

 private:
  constexpr explicit Key(Value key) : value_(key) {}

  [[gnu::always_inline]] static constexpr uint16_t fingerprint(std::string_view text) {
    if (text.empty()) return 0;
    return static_cast<uint16_t>(text.front() * 1021 + text[text.size() / 2] * 31 + text.back());
  }

  Value value_;
};

inline std::span<const Entry> Value::entries() const {
  return is_map() ? std::span(pointer<Entry>(), size()) : std::span<const Entry>();
}

inline Value Value::map_of_distinct_keys(Arena& arena, std::span<const Entry> entries) {
  if (entries.size() > kLargestLinearMap) return map(arena, entries);
  return {header(ValueKind::kMap, entries.size()), entries.data()};
}

[[gnu::always_inline]] inline const Entry* Value::find_entry(Key key) const {
  if (!is_map()) return nullptr;
  if (size() > kLargestLinearMap) return find_indexed(key.value());
  for (const Entry *entry = pointer<Entry>(), *end = entry + size(); entry != end; ++entry) {
    if (key.matches(entry->key)) return entry;
  }
  return nullptr;
}

[[gnu::always_inline]] inline const Value* Value::find(Key key) const {
  const Entry* entry = find_entry(key);
  return entry ? &entry->value : nullptr;
}

// Both must be strings.
[[gnu::always_inline]] inline bool same_string(Value a, Value b) {
  return a.size() == b.size() && same_bytes(a.pointer<char>(), b.pointer<char>(), a.size());
}

// Whether two values hold the same data: the same kinds throughout, and maps in any order.
// This is not CEL's equality, which looks across kinds of number.
bool same_value(Value a, Value b);

// Equal for values that same_value() calls the same.
size_t hash_value(Value value);

// As maps tell their keys apart: like same_value(), but a list or map is only the same as itself.
bool same_key(Value a, Value b);
size_t hash_key(Value key);

// A copy of JSON data that depends on nothing outside `arena`. Source lines are kept.
Value deep_copy(Arena& arena, Value value);

}  // namespace usher
