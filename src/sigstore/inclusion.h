#pragma once

#include "sigstore/signature.h"
#include "sigstore/trusted_root.h"

namespace usher::sigstore {

// Whether the log has signed for the entry: its promise and its proof must each hold, if it has
// them. No time is checked.
Result<> check_inclusion(const LogEntry& entry, const Log& log);

}  // namespace usher::sigstore
