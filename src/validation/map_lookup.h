#pragma once

#include <cstdint>

#include "document/value.h"

namespace usher::validation {

// For asking one map for many keys, most of which it lacks.
class MapLookup {
 public:
  explicit MapLookup(Value map) : map_(map) {
    for (const Entry& entry : map.entries()) fingerprints_ |= entry.key.fingerprint_bit();
  }

  bool may_have_any(uint64_t fingerprint_bits) const { return (fingerprints_ & fingerprint_bits) != 0; }

  // Null if absent.
  [[gnu::always_inline]] Value operator[](Key key) const {
    const Value* found = may_have_any(key.value().fingerprint_bit()) ? map_.find(key) : nullptr;
    return found ? *found : Value();
  }

 private:
  Value map_;
  uint64_t fingerprints_ = 0;
};

}  // namespace usher::validation
