#pragma once

#include <functional>
#include <map>
#include <vector>

#include "prove/logic/term.h"

namespace usher::prove {

struct ById {
  bool operator()(Term a, Term b) const { return a->id < b->id; }
};

// A bounded formula in which each string is one of a few candidates, and each function of strings
// is a table that the real evaluator filled in. So the solver needs no theory of strings, any
// function of CEL is exact, and the strings of a model are readable.
struct Tabulated {
  Term formula;
  // All that was tried for each such leaf, the most readable first.
  std::map<Term, std::vector<Value>, ById> candidates;
};

// May add to a leaf's candidates, or take some out.
using EditCandidates = std::function<void(Term leaf, std::vector<Value>& candidates)>;

Tabulated tabulate(Terms& terms, Term bounded, bool is_thorough, const EditCandidates& edit);

}  // namespace usher::prove
