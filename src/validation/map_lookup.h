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
  [[gnu::always_inline]] Value operator[](Key key) const {
    if (!may_have_any(key.value().fingerprint_bit())) return {};
    const Entry& likely = *last_with_bit_[key.value().tag() % kBits];
    return key.matches(likely.key) ? likely.value : map_[key];
  }

 private:
  static constexpr size_t kBits = 64;

  Value map_;
  uint64_t fingerprints_ = 0;
  const Entry* last_with_bit_[kBits];  // Set only for the bits of `fingerprints_`.
};

}  // namespace usher::validation
