#pragma once

#include <chrono>

#include "cli/options/state_options.h"

namespace usher::cli {

class SolverOptions {
 public:
  Flag timeout_flag() {
    return {"--timeout", &seconds_, "SECONDS",
            "The solver's time for each direction of a diff, or for each policy (default: 60)"};
  }

  void check(Remarks& remarks) const {
    if (seconds_ < 1) remarks.errors.push_back({"--timeout takes a number of seconds, from 1"});
  }

  std::chrono::seconds timeout() const { return std::chrono::seconds(seconds_); }

 private:
  int seconds_ = 60;
};

}  // namespace usher::cli
