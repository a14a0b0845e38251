#pragma once

#include <cstddef>

// `ulimit -v` caps address space, of which each thread reserves much that it never uses: 8 MiB of
// stack and, from glibc, 64 MiB of heap. Without a cap these functions change nothing.
namespace usher::cli {

// Makes threads share one heap. Must come before the first thread.
void fit_allocator_to_memory_cap();

// How many of the wanted threads leave most of the cap to the work; at least one.
size_t affordable_threads(size_t wanted);

}  // namespace usher::cli
