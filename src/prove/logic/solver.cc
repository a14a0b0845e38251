#include "prove/logic/solver.h"

#include "base/limit.h"
#include "base/os/subprocess.h"

namespace usher::prove {

void Solver::check_time() const {
  if (Clock::now() < deadline_) return;
  throw LimitExceeded(fmt::format("needs more than the {} s of --timeout", limit_.count()));
}

// Empty if the solver runs out of time or memory.
std::string Solver::run(const std::string& query) const {
  check_time();
  // No one question may use up the time of all others.
  const auto end = std::min(
      deadline_, Clock::now() + std::max<Clock::duration>(std::chrono::seconds(1), limit_ / 20));
  const Result<ProgramOutcome> outcome =
      run_program({.arguments = {"z3", "-smt2", "-in", "-memory:2048"},
                   .input = query,
                   .deadline = end,
                   .most_output = size_t{64} << 20});
  if (outcome) return outcome->output;
  if (Clock::now() >= end) return "";
  throw SolverFailure(outcome.error().message + "; install the Z3 solver: apt install z3");
}

Answer Solver::solve(Term formula, Strings strings, bool is_bounded, Arena& arena) {
  if (formula->is_constant()) {
    return {formula->is_true() ? Answer::Kind::kSatisfiable : Answer::Kind::kUnsatisfiable};
  }
  const Query query(formula, strings, is_bounded);
  auto known = answers_.find(query.text());
  if (known == answers_.end()) known = answers_.emplace(query.text(), run(query.text())).first;
  const std::string_view answer = known->second;
  // The solver skips a command that it cannot read, so only its first line can be trusted.
  const std::string_view verdict = answer.substr(0, answer.find('\n'));
  if (verdict == "unsat") return {Answer::Kind::kUnsatisfiable};
  if (verdict.starts_with("(error") && verdict.find("line") != std::string_view::npos) {
    throw SolverFailure(fmt::format("z3 cannot read the question, and must be 4.8.12 or later: {}",
                                    printable(verdict)));
  }
  std::optional<Assignment> model =
      verdict == "sat" ? query.read_model(answer.substr(verdict.size()), arena) : std::nullopt;
  return model ? Answer{Answer::Kind::kSatisfiable, *std::move(model)} : Answer{};
}

}  // namespace usher::prove
