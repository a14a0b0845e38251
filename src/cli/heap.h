#pragma once

#include "usher/state.h"

namespace usher::cli {

// Trades a few megabytes for fewer page faults and calls of malloc. Call it before threads start.
void tune_heap_for_short_run();

// Spares the process the time that taking the state apart would cost.
void keep_until_exit(const State& state);

}  // namespace usher::cli
