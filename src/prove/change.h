#pragma once

#include <string>
#include <vector>

#include "prove/difference.h"
#include "prove/symbolic/decisions.h"

namespace usher::prove {

// How two states differ.
struct Change {
  Change(const Cluster& before, const Cluster& after);

  // What only one of them enforces, and what both do.
  std::vector<Enforcement> only_before;
  std::vector<Enforcement> only_after;
  std::vector<Enforcement> common;
  std::vector<std::string_view> namespaces;  // Those that differ.
  // The first difference that no formula covers, such as that of a mutating policy; or "".
  std::string beyond_proof;
};

// Where the text of a policy or its binding differs between the states. A line is 0 if that state
// has no counterpart.
struct ChangedLine {
  const Manifest* before = nullptr;
  int line_before = 0;
  const Manifest* after = nullptr;
  int line_after = 0;
};

// The difference that is likeliest to be why only one of the states has this violation.
ChangedLine find_changed_line(const State& before, const State& after, const Violation& violation);

}  // namespace usher::prove
