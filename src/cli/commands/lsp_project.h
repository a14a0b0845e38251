#pragma once

#include <memory>

#include "lsp/project.h"

namespace usher::cli {

// Takes from .usher.yaml what `check` and `lint` would.
std::unique_ptr<lsp::Project> make_project_on_disk();

}  // namespace usher::cli
