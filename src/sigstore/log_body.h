#pragma once

#include "sigstore/signature.h"

namespace usher::sigstore {

// Whether what a log recorded is this signature, by this signer, of this content. `signer` is the
// DER of the certificate or the key.
Result<> check_log_body(std::string_view body, const Signature& signature, std::string_view signer,
                        const Digest& artifact);

}  // namespace usher::sigstore
