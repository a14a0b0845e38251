#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <vector>

namespace usher::cli {

void tune_heap_for_short_run() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kKeptBytes = 4 * kHugePage;
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  mallopt(M_MXFAST, 0);  // Each large allocation would merge these chunks again.
  mallopt(M_TOP_PAD, kKeptBytes);
  mallopt(M_MMAP_THRESHOLD, kHugePage);
  // NOLINTEND(concurrency-mt-unsafe)

  // The heap grows from the break, so that is moved on to where a huge page can start.
  const auto end = reinterpret_cast<uintptr_t>(sbrk(0));
  if (reinterpret_cast<intptr_t>(sbrk(static_cast<intptr_t>(-end % kHugePage))) == -1) return;
  void* const start = sbrk(0);
  // More than is free, which makes malloc take the padding too.
  void* volatile grown = std::malloc(kHugePage / 4);
  madvise(start, kKeptBytes, MADV_HUGEPAGE);
  std::free(grown);
#endif
}

void keep_until_exit(const State& state) {
  static auto* const kept = new std::vector<State>();
  kept->push_back(state);
}

}  // namespace usher::cli
