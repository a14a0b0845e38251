#pragma once

#include <span>
#include <string>

#include "base/result.h"
#include "document/manifest.h"
#include "usher/lint.h"

// Switching advice off by its id.
namespace usher::advice {

// Each item may be several ids, with commas between them.
Result<> check_ids(std::span<const std::string> ids);
void skip(std::span<const std::string> ids, LintReport& report);

// Heeds the document's annotation `usher/skip-advice`. A wrong id there is advice itself.
void skip_annotated(const Manifest& manifest, LintReport& report);

}  // namespace usher::advice
