#pragma once

#include <optional>
#include <string>

#include "prove/logic/solver.h"
#include "prove/search/bounds.h"
#include "prove/search/mender.h"
#include "prove/symbolic/request.h"

namespace usher::prove {

// From the quickest to the widest.
inline constexpr Bounds kSearchBounds[] = {{1, 2}, {2, 3}, {3, 6}};

// Looks for a request on which a formula holds, or shows that there is none.
class Search {
 public:
  // An example must be fit for all of the states, of which the first says what is valid.
  Search(SymbolicRequest& request, Solver& solver, std::vector<State> states)
      : request_(request), terms_(request.terms), solver_(solver), states_(std::move(states)) {}

  // For lists and strings of any length.
  bool proves_impossible(Term formula);
  bool proves_impossible_within(Term formula, Bounds bounds);

  // A small and valid request that meets the goal, which the formula describes. `effort` is an
  // index of kSearchBounds.
  std::optional<Example> find(Term formula, const Goal& goal, size_t effort);

  // Why find() found nothing though the solver could not rule everything out.
  std::string describe_obstacle(Term formula) const;

 private:
  std::optional<Example> find_among_candidates(Term bounded, const Goal& goal, bool is_thorough,
                                               const Assignment& hints);
  void edit_candidates(Term leaf, const Assignment& hints, std::vector<Value>& candidates);
  Term rule_out(const Assignment& model, const Assignment& defaults, std::span<const Path> places);

  SymbolicRequest& request_;
  Terms& terms_;
  Solver& solver_;
  std::vector<State> states_;
  std::string last_undone_at_;
};

}  // namespace usher::prove
