#pragma once

#include <span>
#include <string>

#include "report/format.h"
#include "report/stream.h"
#include "usher/lint.h"

namespace usher::report {

// With `strict`, advice and type warnings count as failures.
bool lint_passes(const LintReport& report, bool strict);

// Appends the fragment for one document, which may be empty.
void render_lint(const LintReport& report, bool strict, const Style& style, std::string& out);

Summary summarise_lint(std::span<const LintReport> reports, bool strict, size_t errors);

}  // namespace usher::report
