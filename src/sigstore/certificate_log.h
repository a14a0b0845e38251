#pragma once

#include "sigstore/trusted_root.h"

namespace usher::sigstore {

// Whether the certificate carries the signed timestamp (SCT) of one of these logs.
Result<> check_certificate_is_logged(const Certificate& leaf, const Certificate& issuer,
                                     std::span<const Log> logs);

}  // namespace usher::sigstore
