#pragma once

#include "usher/lint.h"

// The two halves of lint(), for an editor, which lints many times in one state.
namespace usher::admission {

// It takes the CRDs and RBAC objects of `documents` too.
State::Built build_for_lint(const std::vector<Document>& documents, const StateInput& cluster);

LintResults lint_in(const State& built, const std::vector<Document>& documents,
                    const StateInput& cluster, const std::optional<User>& author = {});

}  // namespace usher::admission
