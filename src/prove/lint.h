#pragma once

#include <chrono>

#include "usher/lint.h"

namespace usher::prove {

// Adds what prove_advice() finds to the results of lint() for the same arguments. `limit` is for
// each policy. Throws SolverFailure.
void add_proved_advice(const std::vector<Document>& documents, const StateInput& cluster,
                       std::chrono::seconds limit, LintResults& results);

}  // namespace usher::prove
