#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace usher {

// The offset of the first byte for which `is_special` holds, or the text's size. The predicate
// also gets sixteen signed bytes at once, so it may use only comparisons and `|`; bytes that are
// not ASCII are negative.
template <typename Predicate>
size_t find_byte_where(std::string_view text, Predicate is_special) {
  using Block = signed char __attribute__((vector_size(16)));
  const auto has_special = [&](size_t at) {
    Block block;
    std::memcpy(&block, text.data() + at, sizeof block);
    const auto found = is_special(block);
    uint64_t halves[2];
    std::memcpy(halves, &found, sizeof halves);
    return (halves[0] | halves[1]) != 0;
  };
  size_t at = 0;
  while (at + sizeof(Block) <= text.size() && !has_special(at)) at += sizeof(Block);
  const bool only_tail_is_left = at > 0 && at + sizeof(Block) > text.size();
  if (only_tail_is_left && !has_special(text.size() - sizeof(Block))) return text.size();
  while (at < text.size() && !is_special(static_cast<signed char>(text[at]))) ++at;
  return at;
}

}  // namespace usher
