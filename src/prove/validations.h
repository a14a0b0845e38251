#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "prove/example.h"
#include "usher/lint.h"

// What the solver can say of each validation of one policy. Both functions throw SolverFailure, and
// take a state in which the policy has a binding.
namespace usher::prove {

struct ValidationExamples {
  std::optional<Example> passing;
  std::optional<Example> failing;
};

// One for each validation. What is not found within the limit is left empty.
std::vector<ValidationExamples> find_examples(const State& state, const policy::BoundPolicy& bound,
                                              std::chrono::seconds limit);

// The validations that can never fail, can never pass, or give an error on a valid object. Past the
// limit there is one piece of advice that says so.
std::vector<Advice> prove_advice(const State& state, const policy::BoundPolicy& bound,
                                 std::chrono::seconds limit);

}  // namespace usher::prove
