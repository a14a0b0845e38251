#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kyverno/faults.h"
#include "sigstore/verify.h"

namespace usher::kyverno {

// Whose signatures a policy counts, and where they are kept.
struct Attestor {
  // The state's roots, or its own, with the keys and chains that it gives in place of theirs.
  // Empty if it needs a root and there is none.
  std::vector<sigstore::TrustedRoot> roots_with(std::span<const sigstore::TrustedRoot> given) const;

  std::string_view name;
  Path path;  // In the policy.
  sigstore::Trust trust = {};
  sigstore::Annotations annotations = {};
  std::string_view repository = {};
  std::string_view tag_prefix = {};
  std::optional<sigstore::TrustedRoot> own_root = {};
  sigstore::TrustedRoot own_parts = {};
};

// Borrows from `attestor`, which check_shape() has passed.
Attestor read_attestor(Value attestor, const Path& path, Faults& faults);

}  // namespace usher::kyverno
