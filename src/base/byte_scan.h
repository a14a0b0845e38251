#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Searches that look at sixteen bytes at once. A predicate gets such a block or one signed byte, so
// it may use only comparisons, `|` and `&`; bytes that are not ASCII are negative.
namespace usher {

using ByteBlock = signed char __attribute__((vector_size(16)));

template <typename T>
[[gnu::always_inline]] inline T load_bytes(const void* from) {
  T loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

// A bit for each byte that a comparison has marked, the first byte's lowest.
[[gnu::always_inline]] inline unsigned marked_bits(ByteBlock marks) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_epi8(load_bytes<__m128i>(&marks)));
#else
  constexpr ByteBlock kWeights = {1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
  constexpr uint64_t kSumOfBytes = 0x0101010101010101;
  marks &= kWeights;
  uint64_t halves[2];
  std::memcpy(halves, &marks, sizeof halves);
  return static_cast<unsigned>(halves[0] * kSumOfBytes >> 56 | halves[1] * kSumOfBytes >> 56 << 8);
#endif
}

// A block of just the bytes of a text of 4 to 16, some of them twice.
[[gnu::always_inline]] inline ByteBlock block_of_short_text(std::string_view text) {
  using Words = uint32_t __attribute__((vector_size(16)));
  const size_t last = text.size() - 4;
  const size_t inner = text.size() >= 8 ? 4 : 0;
  const auto word = [text](size_t at) { return load_bytes<uint32_t>(text.data() + at); };
  const Words words = {word(0), word(inner), word(last - inner), word(last)};
  return load_bytes<ByteBlock>(&words);
}

// The offset of the first byte for which `is_special` holds, or the text's size.
template <typename Predicate>
[[gnu::always_inline]] inline size_t find_byte_where(std::string_view text, Predicate is_special) {
  size_t at = 0;
  if (text.size() < sizeof(ByteBlock)) {
    if (text.size() >= 4 && marked_bits(is_special(block_of_short_text(text))) == 0) {
      return text.size();
    }
    while (at < text.size() && !is_special(static_cast<signed char>(text[at]))) ++at;
    return at;
  }
  const size_t last = text.size() - sizeof(ByteBlock);
  for (; at < last; at += sizeof(ByteBlock)) {
    const unsigned found = marked_bits(is_special(load_bytes<ByteBlock>(text.data() + at)));
    if (found != 0) return at + std::countr_zero(found);
  }
  const unsigned found = marked_bits(is_special(load_bytes<ByteBlock>(text.data() + last)));
  return found != 0 ? last + std::countr_zero(found) : text.size();
}

// Skips ahead from `at`, four blocks at a time, while `marks_at` marks nothing in the block at an
// offset. For long texts in which marks are rare. It reads no block that passes `end`.
template <typename MarksAt>
[[gnu::always_inline]] inline size_t skip_unmarked_blocks(size_t at, size_t end, MarksAt marks_at) {
  constexpr size_t kBlock = sizeof(ByteBlock);
  for (; at + 4 * kBlock <= end; at += 4 * kBlock) {
    if (marked_bits(marks_at(at) | marks_at(at + kBlock) | marks_at(at + 2 * kBlock) |
                    marks_at(at + 3 * kBlock)) != 0) {
      break;
    }
  }
  return at;
}

// As find_byte_where(), but quicker if such a byte is rare and the text is long.
template <typename Predicate>
[[gnu::always_inline]] inline size_t find_rare_byte(std::string_view text, Predicate is_special) {
  const size_t clean = skip_unmarked_blocks(
      0, text.size(), [&](size_t at) { return is_special(load_bytes<ByteBlock>(&text[at])); });
  return clean + find_byte_where({text.data() + clean, text.size() - clean}, is_special);
}

// Copies the text, and tells whether `is_special` holds for any of it.
template <typename Predicate>
[[gnu::always_inline]] inline bool copy_and_test(std::string_view text, char* to,
                                                 Predicate is_special) {
  if (text.size() < sizeof(ByteBlock)) {
    text.copy(to, text.size());
    return find_byte_where(text, is_special) < text.size();
  }
  ByteBlock marks = {};
  const auto copy_block = [&](size_t at) {
    const auto block = load_bytes<ByteBlock>(text.data() + at);
    std::memcpy(to + at, &block, sizeof block);
    marks |= is_special(block);
  };
  const size_t last = text.size() - sizeof(ByteBlock);
  for (size_t at = 0; at < last; at += sizeof(ByteBlock)) copy_block(at);
  copy_block(last);
  return marked_bits(marks) != 0;
}

// As find_byte_where(), where such a byte is sure to come, and a block may be read from its place.
template <typename Byte, typename Predicate>
[[gnu::always_inline]] inline Byte* find_byte_in_padded(Byte* from, Predicate is_special) {
  unsigned found = marked_bits(is_special(load_bytes<ByteBlock>(from)));
  while (found == 0) {
    from += sizeof(ByteBlock);
    found = marked_bits(is_special(load_bytes<ByteBlock>(from)));
  }
  return from + std::countr_zero(found);
}

inline size_t count_line_breaks(std::string_view text) {
  // Each lane counts its own, until it could overflow.
  constexpr size_t kMostInLane = 127;
  size_t count = 0;
  while (text.size() >= sizeof(ByteBlock)) {
    ByteBlock lanes = {};
    const size_t size = std::min(kMostInLane, text.size() / sizeof(ByteBlock)) * sizeof(ByteBlock);
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += sizeof(ByteBlock)) {
      lanes -= load_bytes<ByteBlock>(text.data() + at) == '\n';
    }
    text.remove_prefix(size);
    for (size_t i = 0; i < sizeof lanes; ++i) count += static_cast<unsigned char>(lanes[i]);
  }
  for (const char c : text) count += c == '\n' ? 1 : 0;
  return count;
}

}  // namespace usher
