#pragma once

// Huge pages spare a large state most of its page faults, and its evaluation most TLB misses.
namespace usher::cli {

// Asks for them from `start`, where a page begins, to the end of the heap.
void use_huge_pages_from(char* start);

// Asks for them wherever the heap has grown since. Does nothing on other threads.
void extend_huge_pages();

}  // namespace usher::cli
