#pragma once

#include <optional>
#include <vector>

#include "cli/input_files.h"
#include "document/manifest.h"

namespace usher::cli {

// Tells, for documents in the order read, which are objects, which are errors, and which belong to
// a file in a folder that is plainly no manifest. The content decides: no name hides an object.
class ManifestFilter {
 public:
  // `is_known` accepts further documents that are no Kubernetes objects.
  explicit ManifestFilter(bool (*is_known)(Value) = nullptr) : is_known_(is_known) {}

  // Whether to use the document. If not, there may be new errors.
  bool accepts(const InputFile& file, const Manifest& manifest, std::vector<Diagnostic>& errors);

  // A notice of how many files were skipped, if any were.
  std::optional<Diagnostic> skipped_notice() const;
  size_t skipped_files() const { return skipped_files_; }

 private:
  bool (*is_known_)(Value);
  const InputFile* file_ = nullptr;
  bool file_has_objects_ = false;
  // Why the file is being skipped. If an object follows, this is an error after all.
  std::optional<Diagnostic> skipped_document_;
  size_t skipped_files_ = 0;
};

}  // namespace usher::cli
