#pragma once

#include <string>
#include <vector>

#include "sigstore/signature.h"

// What a signed payload claims: an in-toto statement, or cosign's "simple signing".
namespace usher::sigstore {

using Annotations = std::vector<std::pair<std::string, std::string>>;

struct Claim {
  Digest artifact;
  std::string predicate_type = {};  // Empty for any.
  Annotations annotations = {};
};

// The URI for one of cosign's short names, as "slsaprovenance1". Any other text is given back.
std::string_view predicate_type_named(std::string_view name);

// Gives the statement's predicate type, which is empty if there is no statement.
Result<std::string> check_claim(const Signature& signature, const Claim& claim);

// The digests that an envelope names, as "sha256:HEX".
std::vector<std::string> subjects_of(const Signature& signature);

// The builder and the source that SLSA provenance names, as lines of "PATH: VALUE".
std::vector<std::string> describe_provenance(Value statement);

}  // namespace usher::sigstore
