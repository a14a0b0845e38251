#include "base/arena.h"

#include <fmt/core.h>

#include <algorithm>

namespace usher {
namespace {

constexpr size_t kLargestBlockBytes = 256 * 1024;

}  // namespace

struct Arena::Block {
  Block* previous;
  size_t capacity;

  char* begin() { return reinterpret_cast<char*>(this + 1); }
};

ArenaExhausted::ArenaExhausted(size_t limit)
    : LimitExceeded(fmt::format("needs more than the {} MiB of memory allowed", limit >> 20)) {}

Arena::~Arena() {
  reset();
  ::operator delete(spare_);
}

void Arena::rewind(Mark mark) {
  while (block_ != mark.block) {
    Block* freed = std::exchange(block_, block_->previous);
    reserved_ -= freed->capacity;
    if (freed->capacity <= kLargestBlockBytes && (!spare_ || spare_->capacity < freed->capacity)) {
      std::swap(freed, spare_);
    }
    ::operator delete(freed);
  }
  next_ = mark.next;
  end_ = block_ ? block_->begin() + block_->capacity : nullptr;
}

void Arena::expect(size_t bytes) {
  bytes = std::min({bytes, kLargestBlockBytes, limit_ - std::min(limit_, reserved_)});
  if (bytes <= static_cast<size_t>(end_ - next_)) return;
  next_ = static_cast<char*>(allocate_in_new_block(bytes, 0));
}

void* Arena::allocate_in_new_block(size_t bytes, size_t least) {
  if (bytes > limit_ || reserved_ + bytes > limit_) throw ArenaExhausted(limit_);
  bytes = round_up(bytes);
  Block* block = nullptr;
  if (spare_ && spare_->capacity >= bytes) {
    block = std::exchange(spare_, nullptr);
  } else {
    const size_t usual = std::clamp(reserved_, least, kLargestBlockBytes);
    const size_t capacity = std::max(bytes, usual);
    block = new (::operator new(sizeof(Block) + capacity)) Block{nullptr, capacity};
  }
  block->previous = std::exchange(block_, block);
  reserved_ += block->capacity;
  next_ = block->begin() + bytes;
  end_ = block->begin() + block->capacity;
  return block->begin();
}

void Arena::swap(Arena& other) noexcept {
  std::swap(next_, other.next_);
  std::swap(end_, other.end_);
  std::swap(block_, other.block_);
  std::swap(spare_, other.spare_);
  std::swap(reserved_, other.reserved_);
  std::swap(limit_, other.limit_);
}

}  // namespace usher
