#pragma once

#include <span>
#include <string>
#include <string_view>

#include "usher/attestations.h"

namespace usher::image {

// To end the denial of an image with no digest: the reference that its tag stands for now. Empty if
// it has a digest, or no source can tell.
std::string offer_current_digest(std::string_view image,
                                 std::span<const AttestationSource* const> sources,
                                 Deadline deadline);

}  // namespace usher::image
