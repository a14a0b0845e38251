#pragma once

#include "kyverno/policy.h"
#include "usher/lint.h"

namespace usher::kyverno {

// For a policy, a bundle or a trusted root.
LintReport lint(const ManifestPtr& manifest, const policy::Libraries& libraries);

}  // namespace usher::kyverno
