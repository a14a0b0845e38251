#pragma once

#include <optional>

#include "document/manifest.h"
#include "kubecel/version.h"
#include "usher/lint.h"

namespace usher::schema {

// Whether the server would accept the rules and patterns of a new CRD, in every version. Nothing
// for a CRD that has neither a rule nor such a fault. The libraries are those for new expressions.
std::optional<LintReport> lint_crd(const Manifest& manifest, kubecel::Version version,
                                   const cel::Environment& libraries);

}  // namespace usher::schema
