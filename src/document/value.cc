// A list or map is one allocation: its children, then a large map's hash index, then the
// children's source lines if it has them.

#include "document/value.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

namespace usher {
namespace {

// A slot holds an entry's number from 1, or 0 when free. At most half are in use.
size_t index_slots(size_t entries) {
  return entries > Value::kLargestLinearMap ? std::bit_ceil(2 * entries) : 0;
}

// The slot that holds `key`, or the free one where it belongs.
size_t probe(const Entry* entries, std::span<const uint32_t> index, Value key) {
  size_t slot = hash_key(key) & (index.size() - 1);
  while (index[slot] != 0 && !same_key(entries[index[slot] - 1].key, key)) {
    slot = (slot + 1) & (index.size() - 1);
  }
  return slot;
}

size_t find_linear(std::span<const Entry> entries, Value key) {
  size_t at = 0;
  if (key.is_string()) {
    const Key wanted(key.as_string());
    while (at < entries.size() && !wanted.matches(entries[at].key)) ++at;
  } else {
    while (at < entries.size() && !same_key(entries[at].key, key)) ++at;
  }
  return at;
}

[[gnu::noinline]] bool may_repeat_key(std::span<const Entry> entries) {
  for (size_t i = 1; i < entries.size(); ++i) {
    const Value key = entries[i].key;
    for (const Entry& earlier : entries.first(i)) {
      if (earlier.key.tag() == key.tag() && earlier.key.size() == key.size()) return true;
    }
  }
  return false;
}

size_t mix_hash(size_t seed, size_t next) {
  const size_t product = (seed ^ next) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

std::vector<uint32_t> lines_of_children(Value value) {
  std::vector<uint32_t> lines;
  if (value.size() > 0 && value.line_of_child(0) > 0) {
    for (size_t i = 0; i < value.size(); ++i) lines.push_back(value.line_of_child(i));
  }
  return lines;
}

}  // namespace

Value Value::list(Arena& arena, std::span<const Value> items, std::span<const uint32_t> lines) {
  auto* copy = static_cast<Value*>(arena.allocate(items.size_bytes() + lines.size_bytes()));
  std::copy(items.begin(), items.end(), copy);
  std::ranges::copy(lines, reinterpret_cast<uint32_t*>(copy + items.size()));
  return {header(ValueKind::kList, items.size()) | (lines.empty() ? 0 : kHasLines), copy};
}

[[gnu::noinline]] Value Value::map(Arena& arena, std::span<const Entry> entries,
                                   std::span<const uint32_t> lines) {
  const size_t slots = index_slots(entries.size());
  auto* kept = static_cast<Entry*>(
      arena.allocate(entries.size_bytes() + slots * sizeof(uint32_t) + lines.size_bytes()));
  const std::span index(reinterpret_cast<uint32_t*>(kept + entries.size()), slots);
  uint32_t* kept_lines = index.data() + slots;
  std::ranges::fill(index, 0);

  size_t count = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    Value key = entries[i].key;
    if (key.is_string()) key = Key(key.as_string()).value();
    size_t place = 0;
    if (slots == 0) {
      place = find_linear({kept, count}, key);
    } else {
      uint32_t& slot = index[probe(kept, index, key)];
      if (slot == 0) slot = static_cast<uint32_t>(count + 1);
      place = slot - 1;
    }
    if (place == count) ++count;
    kept[place] = {key, entries[i].value};
    if (!lines.empty()) kept_lines[place] = lines[i];
  }
  // The layout follows from the count, so a map that lost repeated keys is laid out afresh.
  if (count < entries.size()) {
    return map(arena, {kept, count}, {kept_lines, lines.empty() ? 0 : count});
  }
  return {header(ValueKind::kMap, count) | (lines.empty() ? 0 : kHasLines), kept};
}

Value Value::map_of_keys(Arena& arena, std::span<const Entry> entries,
                         std::span<const uint32_t> lines) {
  const size_t count = entries.size();
  if (count > kLargestLinearMap) return map(arena, entries, lines);
  auto* kept = static_cast<Entry*>(arena.allocate(entries.size_bytes() + lines.size_bytes()));
  auto* kept_lines = reinterpret_cast<uint32_t*>(kept + count);
  uint64_t seen = 0;
  uint64_t seen_twice = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bit = entries[i].key.fingerprint_bit();
    seen_twice |= seen & bit;
    seen |= bit;
    kept[i] = entries[i];
    kept_lines[i] = lines[i];
  }
  if (seen_twice != 0 && may_repeat_key(entries)) return map(arena, entries, lines);
  return {header(ValueKind::kMap, count) | (count == 0 ? 0 : kHasLines), kept};
}

const Entry* Value::find_indexed(Value key) const {
  const auto* all = pointer<Entry>();
  const std::span index(reinterpret_cast<const uint32_t*>(all + size()), index_slots(size()));
  const uint32_t number = index[probe(all, index, key)];
  return number == 0 ? nullptr : all + number - 1;
}

// The usual cases call nothing, so that they need no stack frame.
Value Value::operator[](Key key) const {
  if (!is_map()) return {};
  if (size() > kLargestLinearMap) return value_by_text(key);
  for (const Entry *entry = pointer<Entry>(), *end = entry + size(); entry != end; ++entry) {
    if (entry->key.header_ != key.value().header_) continue;
    return entry->key.payload_ == key.value().payload_ ? entry->value : value_by_text(key);
  }
  return {};
}

[[gnu::noinline]] Value Value::value_by_text(Key key) const {
  const Entry* entry = find_entry(key);
  return entry ? entry->value : Value();
}

const Value* Value::find_exact(Value key) const {
  const std::span<const Entry> all = entries();
  if (all.size() > kLargestLinearMap) {
    const Entry* entry = find_indexed(key);
    return entry ? &entry->value : nullptr;
  }
  const size_t place = find_linear(all, key);
  return place < all.size() ? &all[place].value : nullptr;
}

int Value::line_of_child(size_t index) const {
  if ((header_ & kHasLines) == 0 || index >= size()) return 0;
  const uint32_t* lines = is_list() ? reinterpret_cast<const uint32_t*>(pointer<Value>() + size())
                                    : reinterpret_cast<const uint32_t*>(pointer<Entry>() + size()) +
                                          index_slots(size());
  return static_cast<int>(lines[index]);
}

bool same_value(Value a, Value b) {
  if (a.kind() != b.kind() || a.size() != b.size()) return false;
  switch (a.kind()) {
    case ValueKind::kString:
    case ValueKind::kBytes:
      return same_string(a, b);
    case ValueKind::kDouble:
      return a.as_double() == b.as_double();
    case ValueKind::kList:
      return std::ranges::equal(a.items(), b.items(), same_value);
    case ValueKind::kMap:
      return std::ranges::all_of(a.entries(), [b](const Entry& entry) {
        const Value* other = b.find_exact(entry.key);
        return other && same_value(entry.value, *other);
      });
    default:
      return a.as_int() == b.as_int();
  }
}

size_t hash_value(Value value) {
  auto hash = static_cast<size_t>(value.kind());
  switch (value.kind()) {
    case ValueKind::kString:
    case ValueKind::kBytes:
      return std::hash<std::string_view>{}(value.as_string());
    case ValueKind::kDouble:
      return std::hash<double>{}(value.as_double());
    case ValueKind::kList:
      for (const Value item : value.items()) hash = mix_hash(hash, hash_value(item));
      return hash;
    case ValueKind::kMap:
      for (const Entry& entry : value.entries()) {
        hash += mix_hash(hash_value(entry.key) * 31, hash_value(entry.value));
      }
      return hash;
    default:
      return mix_hash(hash, value.as_uint());
  }
}

bool same_key(Value a, Value b) {
  if (!a.is_list() && !a.is_map()) return same_value(a, b);
  return a.kind() == b.kind() && a.size() == b.size() && a.pointer<void>() == b.pointer<void>();
}

size_t hash_key(Value key) {
  return key.is_list() || key.is_map() ? mix_hash(0, key.as_uint()) : hash_value(key);
}

Value deep_copy(Arena& arena, Value value) {
  if (value.is_string()) return Value::string(arena, value.as_string());
  if (value.is_list()) {
    std::vector<Value> items;
    items.reserve(value.size());
    for (const Value item : value.items()) items.push_back(deep_copy(arena, item));
    return Value::list(arena, items, lines_of_children(value));
  }
  if (!value.is_map()) return value;
  std::vector<Entry> entries;
  entries.reserve(value.size());
  for (const auto& [key, child] : value.entries()) {
    entries.push_back({deep_copy(arena, key), deep_copy(arena, child)});
  }
  return Value::map(arena, entries, lines_of_children(value));
}

}  // namespace usher
