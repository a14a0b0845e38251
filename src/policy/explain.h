#pragma once

#include <string>
#include <vector>

#include "policy/blame.h"
#include "policy/replay.h"

namespace usher::policy {

enum class Values : bool { kHidden, kShown };

// Appends, for people, the sub-expressions that decided a result, with their operands' values and
// the loop elements that they were evaluated for.
void explain(const cel::Step& root, Replay& replay, Blame& blame, Values values,
             std::vector<std::string>& lines);

}  // namespace usher::policy
