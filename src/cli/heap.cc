#include "cli/heap.h"

#include <malloc.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "cli/huge_pages.h"
#include "cli/spare_blocks.h"

namespace usher::cli {

void tune_heap_for_short_run() {
  keep_spare_blocks();
#ifdef __GLIBC__
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kKeptBytes = 8 * kHugePage;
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
  use_huge_pages_from(huge_pages);
  std::free(grown);
#endif
}

}  // namespace usher::cli
