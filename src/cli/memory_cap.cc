#include "cli/memory_cap.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>

namespace usher::cli {
namespace {

constexpr rlim_t kAddressSpaceOfThread = rlim_t{128} << 20;
// A cap that threads' reservations cannot reach.
constexpr rlim_t kAmpleAddressSpace = rlim_t{64} << 30;

rlim_t address_space_cap() {
  rlimit cap = {};
  return getrlimit(RLIMIT_AS, &cap) == 0 ? cap.rlim_cur : RLIM_INFINITY;
}

}  // namespace

void fit_allocator_to_memory_cap() {
#ifdef M_ARENA_MAX
  if (address_space_cap() < kAmpleAddressSpace) mallopt(M_ARENA_MAX, 1);
#endif
}

size_t affordable_threads(size_t wanted) {
  return std::max<size_t>(1, std::min<rlim_t>(wanted, address_space_cap() / kAddressSpaceOfThread));
}

}  // namespace usher::cli
