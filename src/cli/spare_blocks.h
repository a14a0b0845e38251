#pragma once

namespace usher::cli {

// A verdict frees some hundred small strings and the next makes as many, but malloc keeps only
// seven of a size at hand. From this call on, the program's `new` and `delete` keep more for each
// thread, and never give them back. Call it before any thread starts.
void keep_spare_blocks();

}  // namespace usher::cli
