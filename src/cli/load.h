#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/input_files.h"
#include "document/value.h"
#include "usher/document.h"

namespace usher::cli {

struct Loaded {
  std::vector<Document> documents;
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> notices;
};

// Reads all of the files into memory: Kubernetes objects, and the files of an image policy.
Loaded load_documents(std::span<const InputFile> files);

}  // namespace usher::cli
