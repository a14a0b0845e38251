#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

namespace usher::cli {
namespace {

// A verdict frees some hundred small strings and the next makes as many. malloc keeps only seven of
// a size at hand, so each thread keeps more.
class SpareBlocks {
 public:
  static constexpr size_t kLargest = 504;
  static inline bool are_kept = false;

  static size_t rounded(size_t size) { return size_class(size) * 16 + 8; }

  void* take(size_t size) {
    List& list = lists_[size_class(size)];
    if (!list.first) return nullptr;
    --list.count;
    return std::exchange(list.first, *static_cast<void**>(list.first));
  }

  bool keep(void* block, size_t size) {
    constexpr size_t kMostOfSize = 256;
    List& list = lists_[size_class(size)];
    if (!are_kept || list.count == kMostOfSize) return false;
    ++list.count;
    *static_cast<void**>(block) = std::exchange(list.first, block);
    return true;
  }

 private:
  struct List {
    void* first;
    size_t count;
  };

  // These are malloc's own, so rounding wastes nothing.
  static constexpr size_t size_class(size_t size) { return (size + 7) / 16; }

  List lists_[(kLargest + 7) / 16 + 1] = {};
};

[[maybe_unused]] constinit thread_local SpareBlocks spare_blocks;

}  // namespace

void tune_heap_for_short_run() {
  SpareBlocks::are_kept = true;
#ifdef __GLIBC__
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kKeptBytes = 4 * kHugePage;
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  mallopt(M_MXFAST, 0);  // Each large allocation would merge these chunks again.
  mallopt(M_TOP_PAD, kKeptBytes);
  mallopt(M_MMAP_THRESHOLD, kHugePage);
  // NOLINTEND(concurrency-mt-unsafe)

  // The heap grows from the break. That is moved to just short of where a huge page can start, so
  // that only a run which needs more than this lead pays for one.
  constexpr size_t kLead = 256 * 1024;
  const auto end = reinterpret_cast<uintptr_t>(sbrk(0));
  const auto gap = static_cast<intptr_t>(-(end + kLead) % kHugePage);
  if (reinterpret_cast<intptr_t>(sbrk(gap)) == -1) return;
  char* const huge_pages = static_cast<char*>(sbrk(0)) + kLead;
  // More than is free, which makes malloc take the padding too.
  void* volatile grown = std::malloc(kLead * 3 / 4);
  madvise(huge_pages, kKeptBytes - kHugePage, MADV_HUGEPAGE);
  std::free(grown);
#endif
}

void keep_until_exit(const State& state) {
  static auto* const kept = new std::vector<State>();
  kept->push_back(state);
}

}  // namespace usher::cli

// Other builds leave these to the sanitizers.
#ifdef NDEBUG
using usher::cli::spare_blocks;
using usher::cli::SpareBlocks;

void* operator new(size_t size) {
  if (size <= SpareBlocks::kLargest) {
    if (void* spare = spare_blocks.take(size)) return spare;
    size = SpareBlocks::rounded(size);
  }
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept { std::free(block); }

void operator delete(void* block, size_t size) noexcept {
  if (!block || size > SpareBlocks::kLargest || !spare_blocks.keep(block, size)) std::free(block);
}
#endif
