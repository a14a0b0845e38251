#pragma once

#include <cstdint>

#include "document/value.h"

namespace usher::validation {

// For asking one map for many keys, most of which it lacks.
class MapLookup {
 public:
  explicit MapLookup(Value map) : map_(map) {
    for (const Entry& entry : map.entries()) {
      fingerprints_ |= entry.key.fingerprint_bit();
      last_with_bit_[entry.key.tag() % kBits] = &entry;
    }
  }

  bool may_have_any(uint64_t fingerprint_bits) const {
    return (fingerprints_ & fingerprint_bits) != 0;
  }

  // Null if absent.
  [[gnu::always_inline]] const Value& operator[](Key key) const {
    if (!may_have_any(key.value().fingerprint_bit())) return kAbsent;
    const Entry* entry = last_with_bit_[key.value().tag() % kBits];
    if (!key.matches(entry->key)) entry = map_.find_entry(key);
    return entry ? entry->value : kAbsent;
  }

 private:
  static constexpr size_t kBits = 64;
  static constexpr Value kAbsent = {};

  Value map_;
  uint64_t fingerprints_ = 0;
  const Entry* last_with_bit_[kBits];  // Set only for the bits of `fingerprints_`.
};

}  // namespace usher::validation
