#include "cli/load.h"

#include "cli/manifest_filter.h"
#include "document/manifest.h"
#include "image/policy_set.h"

namespace usher::cli {

Loaded load_documents(std::span<const InputFile> files) {
  Loaded loaded;
  ManifestFilter filter(image::is_image_document);
  for (InputReader reader(files); std::optional<InputReader::Piece> piece = reader.next();) {
    const Result<ParsedManifests> parsed = piece->parse();
    if (!parsed) {
      loaded.errors.push_back(parsed.error());
      continue;
    }
    bool is_kubectls = false;
    for (const ManifestPtr& manifest : parsed->manifests) {
      if (!filter.accepts(*piece->file, *manifest, loaded.errors)) continue;
      loaded.documents.emplace_back(manifest);
      is_kubectls = is_kubectls || !manifest->api_version().empty();
    }
    if (is_kubectls || parsed->manifests.empty()) {
      std::ranges::copy(parsed->warnings, std::back_inserter(loaded.warnings));
    }
  }
  if (const auto notice = filter.skipped_notice()) loaded.notices.push_back(*notice);
  return loaded;
}

}  // namespace usher::cli
