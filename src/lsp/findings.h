#pragma once

#include <string>
#include <vector>

#include "lsp/workspace.h"
#include "usher/lint.h"

namespace usher::lsp {

struct Finding {
  // As the protocol numbers them.
  enum class Severity : uint8_t { kError = 1, kWarning, kInformation };

  Severity severity;
  TextRange range;
  std::string code;
  std::string message;
  std::vector<Fix> fixes = {};
  Diagnostic related = {};  // If it has a file.
};

// What `lint` says of a buffer's policies, and `check` of its other objects.
std::vector<Finding> examine(const std::string& path, Workspace& workspace);

}  // namespace usher::lsp
