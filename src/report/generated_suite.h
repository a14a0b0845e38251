#pragma once

#include <span>
#include <string>

#include "prove/validations.h"

// The suite that `usher test --generate` prints.
namespace usher::report {

std::string generated_suite_head(std::span<const std::string> policy_paths, bool binds_all,
                                 int kubernetes_minor);

// Those that show one validation both ways. They expect what the policy does today.
std::string generated_cases(const State& state, const policy::BoundPolicy& bound, size_t validation,
                            const prove::ValidationExamples& examples);

}  // namespace usher::report
