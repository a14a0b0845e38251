#pragma once

#include <chrono>
#include <stdexcept>
#include <string>

#include "prove/logic/query.h"

namespace usher::prove {

// The solver is missing, or does not speak SMT-LIB as expected. The text says what to do.
class SolverFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Answer {
  enum class Kind : uint8_t { kSatisfiable, kUnsatisfiable, kUnknown };

  bool is_satisfiable() const { return kind == Kind::kSatisfiable; }
  bool is_unsatisfiable() const { return kind == Kind::kUnsatisfiable; }

  Kind kind = Kind::kUnknown;
  Assignment model = {};  // Of a bounded formula.
};

// Asks the program z3, which is started for each question. So a run that asks none does not need
// it, and one that takes too long can be stopped.
class Solver {
 public:
  using Clock = std::chrono::steady_clock;

  // The time for all questions together.
  explicit Solver(std::chrono::seconds limit) : limit_(limit), deadline_(Clock::now() + limit) {}

  // Throws LimitExceeded once the time is over, and SolverFailure.
  Answer solve(Term formula, Strings strings, bool is_bounded, Arena& arena);
  void check_time() const;

 private:
  std::string run(const std::string& query) const;

  std::chrono::seconds limit_;
  Clock::time_point deadline_;
  // Kinds with one layout, such as workloads, ask the same.
  StringMap<std::string> answers_;
};

}  // namespace usher::prove
