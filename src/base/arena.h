#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/limit.h"

namespace usher {

// Thrown when an arena would pass its limit. Whoever set the limit catches it and refuses the
// input.
class ArenaExhausted : public LimitExceeded {
 public:
  explicit ArenaExhausted(size_t limit);
};

// A bump allocator for objects that need no destructor. Not thread-safe, but what it holds may be
// read from any thread, and stays in place when the arena is moved.
class Arena {
 public:
  static constexpr size_t kUnlimited = std::numeric_limits<size_t>::max() / 2;

  explicit Arena(size_t limit = kUnlimited) : limit_(limit) {}
  Arena(Arena&& other) noexcept { swap(other); }
  Arena& operator=(Arena&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Arena();

  // Uninitialised memory, aligned to 8 bytes.
  void* allocate(size_t bytes) {
    // The room left is a multiple of 8, so rounding up cannot pass it.
    if (bytes > static_cast<size_t>(end_ - next_)) return allocate_in_new_block(bytes);
    return std::exchange(next_, next_ + round_up(bytes));
  }

  template <typename T>
  T* allocate_array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    if (count > kUnlimited / sizeof(T)) throw ArenaExhausted(limit_);
    return static_cast<T*>(allocate(count * sizeof(T)));
  }

  template <typename T, typename... Args>
  T* make(Args&&... args) {
    return new (allocate_array<T>(1)) T{std::forward<Args>(args)...};
  }

  std::string_view copy(std::string_view text) {
    if (text.empty()) return "";
    char* place = allocate_array<char>(text.size());
    std::memcpy(place, text.data(), text.size());
    return {place, text.size()};
  }

  template <typename T>
  std::span<T> copy_array(std::span<const T> items) {
    T* place = allocate_array<T>(items.size());
    if (!items.empty()) std::memcpy(static_cast<void*>(place), items.data(), items.size_bytes());
    return {place, items.size()};
  }

  // Makes room for about this much in one block.
  void expect(size_t bytes);

  // The bytes of the blocks in use.
  size_t reserved() const { return reserved_; }

  // A state to come back to: rewind() frees all that was allocated since mark().
  struct Mark {
    const void* block;
    char* next;
  };
  Mark mark() const { return {block_, next_}; }
  void rewind(Mark mark);

  // Frees everything, but keeps one block so that steady use never calls malloc.
  void reset() { rewind({nullptr, nullptr}); }

 private:
  struct Block;

  // Blocks double, so that the many arenas that hold one small document stay small.
  static constexpr size_t kFirstBlockBytes = 1024;

  static size_t round_up(size_t bytes) { return (bytes + 7) & ~size_t{7}; }
  void* allocate_in_new_block(size_t bytes, size_t least = kFirstBlockBytes);
  void swap(Arena& other) noexcept;

  char* next_ = nullptr;
  char* end_ = nullptr;
  Block* block_ = nullptr;
  Block* spare_ = nullptr;
  size_t reserved_ = 0;
  size_t limit_ = kUnlimited;
};

}  // namespace usher
