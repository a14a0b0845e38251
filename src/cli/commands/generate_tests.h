#pragma once

#include <chrono>
#include <span>
#include <string>

#include "cli/command.h"
#include "usher/state.h"

namespace usher::cli {

// `usher test --generate`: prints a suite for the validating policies of `cluster`, which was read
// from `paths`.
ExitStatus generate_tests(std::span<const std::string> paths, StateInput cluster,
                          std::chrono::seconds timeout, Console& console);

}  // namespace usher::cli
