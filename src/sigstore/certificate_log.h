#pragma once

#include "sigstore/trusted_root.h"

namespace usher::sigstore {

// Whether the certificate carries the signed timestamp (SCT) of one of these logs. The SCTs are
// taken out of `leaf`, since a copy would cost a tenth of the whole verification.
Result<> check_certificate_is_logged(Certificate& leaf, const Certificate& issuer,
                                     std::span<const Log> logs);

}  // namespace usher::sigstore
