#include "cli/manifest_filter.h"

#include "base/text.h"

namespace usher::cli {
namespace {

bool has_name_of_other_tool(std::string_view path) {
  const std::string name = to_lower(path.substr(path.rfind('/') + 1));
  return name.starts_with("chart.") || name.starts_with("kustomization.") ||
         name.find("values") != std::string::npos;
}

bool looks_meant_as_object(Value value) {
  return value.find("apiVersion") || value.find("kind") || value["metadata"].find("name");
}

}  // namespace

bool ManifestFilter::accepts(const InputFile& file, const Manifest& manifest,
                             std::vector<Diagnostic>& errors) {
  if (std::exchange(file_, &file) != &file) {
    file_has_objects_ = false;
    skipped_document_.reset();
  }
  Result<> is_object =
      is_known_ && is_known_(manifest.value()) ? Result<>() : check_is_object(manifest);
  const bool is_kustomization = manifest.api_version().starts_with("kustomize.config.k8s.io/");
  if (is_kustomization) {
    is_object = manifest.diagnostic("a kustomization is no object: pipe `kustomize build` in");
  }
  if (is_object) {
    file_has_objects_ = true;
    if (skipped_document_) {
      errors.push_back(*std::exchange(skipped_document_, std::nullopt));
      --skipped_files_;
    }
    return true;
  }
  const bool is_plainly_other = is_kustomization || has_name_of_other_tool(file.path) ||
                                !looks_meant_as_object(manifest.value());
  if (file.named_outright || file_has_objects_ || !is_plainly_other) {
    errors.push_back(is_object.error());
  } else if (!skipped_document_) {
    skipped_document_ = is_object.error();
    ++skipped_files_;
  }
  return false;
}

std::optional<Diagnostic> ManifestFilter::skipped_notice() const {
  if (skipped_files_ == 0) return std::nullopt;
  return failure("skipped {}", counted(skipped_files_, "file that is no manifest",
                                       "files that are no manifests"));
}

}  // namespace usher::cli
