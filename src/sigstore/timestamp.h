#pragma once

#include "sigstore/trusted_root.h"

namespace usher::sigstore {

// The time of an RFC 3161 response, if one of the authorities made it then, and over these bytes.
Result<int64_t> verified_time(std::string_view response, std::string_view stamped,
                              std::span<const Authority> authorities);

}  // namespace usher::sigstore
