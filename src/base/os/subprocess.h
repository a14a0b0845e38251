#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

#include "base/result.h"

namespace usher {

struct Program {
  std::vector<std::string> arguments;  // The first is looked for on PATH. No shell is involved.
  std::string input;
  std::chrono::steady_clock::time_point deadline;
  std::stop_token stop = {};
  std::vector<std::string> environment = {};  // "NAME=value", over usher's own.
  bool shares_input = false;                  // It reads usher's standard input, not `input`.
  size_t most_output = size_t{1} << 20;
};

struct ProgramOutcome {
  bool succeeded = false;
  std::string output;
};

// Runs a program that shares usher's environment and standard error. It is killed, which is an
// error, at the deadline, on a stop, or once it has written too much.
Result<ProgramOutcome> run_program(const Program& program);

}  // namespace usher
