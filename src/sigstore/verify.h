#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sigstore/signature.h"
#include "sigstore/statement.h"
#include "sigstore/trusted_root.h"

namespace usher::sigstore {

// Whose signatures count: a key's, or else those of the signers that `accepts` takes.
struct Trust {
  std::optional<PublicKey> key = {};
  std::string_view hash = {};  // Of the key's signatures; empty for the usual one.
  std::function<bool(std::string_view name, std::string_view issuer)> accepts = {};
  bool waives_log = false;
  bool waives_sct = false;
};

// In their order.
enum class Step : uint8_t {
  kFormat,
  kLog,
  kLogBody,
  kTime,
  kCertificate,
  kSct,
  kSignature,
  kClaim,
  kIdentity,
  kVerified,
};

// As "log-entry".
std::string_view name_of(Step step);

struct Finding {
  bool is_verified() const { return step == Step::kVerified; }
  // "signed by …", or the step and the reason.
  std::string describe() const;

  Step step = Step::kFormat;  // The first that failed.
  std::string reason = {};
  // Set once the authority, the logs and the signature all show who signed, wanted or not.
  std::optional<Signer> signer = {};
  std::optional<int64_t> time = {};
  std::string predicate_type = {};
};

// Uses neither the network nor the present time. One of the roots must vouch for all of it; the
// finding is that of the root which gets furthest.
Finding verify(const Signature& signature, const Claim& claim, const Trust& trust,
               std::span<const TrustedRoot> roots);

}  // namespace usher::sigstore
