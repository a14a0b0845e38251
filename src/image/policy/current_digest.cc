#include "image/policy/current_digest.h"

#include <fmt/format.h>

#include "formats/image_reference.h"

namespace usher::image {

std::string offer_current_digest(std::string_view image,
                                 std::span<const AttestationSource* const> sources,
                                 Deadline deadline) {
  const std::optional<formats::ImageReference> parts = formats::parse_image_reference(image);
  if (!parts || !parts->digest.empty()) return "";
  for (const AttestationSource* source : sources) {
    const Result<AttestationSource::Answer> answer = source->find_digest(
        {parts->repository, parts->tag.empty() ? "latest" : parts->tag, deadline});
    if (answer && formats::is_sha256_digest(answer->digest)) {
      return fmt::format(" (the tag is now {}@{})", image, answer->digest);
    }
  }
  return "";
}

}  // namespace usher::image
