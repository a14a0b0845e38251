#include "cli/huge_pages.h"

#include <sys/mman.h>
#include <unistd.h>

namespace usher::cli {
namespace {

constinit thread_local char* end_of_huge_pages = nullptr;

}  // namespace

void use_huge_pages_from(char* start) {
  end_of_huge_pages = start;
  extend_huge_pages();
}

void extend_huge_pages() {
  if (!end_of_huge_pages) return;
  char* const end = static_cast<char*>(sbrk(0));  // malloc keeps it at a page's boundary.
  if (end > end_of_huge_pages) madvise(end_of_huge_pages, end - end_of_huge_pages, MADV_HUGEPAGE);
  end_of_huge_pages = end;
}

}  // namespace usher::cli
