#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "kyverno/policy.h"
#include "policy/match/policy_set.h"

namespace usher::kyverno {

// A signature as it was found, or why it cannot be read.
struct FoundSignature {
  std::string origin;
  Result<sigstore::Signature> signature;
};

// A state's ImageValidatingPolicies, with its trusted roots and its bundles. Immutable.
struct Rules {
  static const ImagePolicy& policy_of(const policy::BoundPolicy& bound) {
    return static_cast<const ImagePolicy&>(*bound.policy);
  }

  // Each has one binding, which holds its actions.
  policy::PolicySet policies;
  std::map<const Attestor*, std::vector<sigstore::TrustedRoot>> roots;
  StringMap<std::vector<std::shared_ptr<const FoundSignature>>> bundles_by_digest;
};

// Whether it is a policy, a Sigstore bundle or a trusted root, valid or not.
bool is_part_of_rules(const Manifest& manifest);

// From such documents, which must outlive the rules.
Rules build_rules(std::span<const ManifestPtr> manifests, const policy::Libraries& libraries,
                  std::vector<Diagnostic>& errors);

}  // namespace usher::kyverno
