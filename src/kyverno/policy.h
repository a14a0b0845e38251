#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "cel/regex/regex.h"
#include "kyverno/attestor.h"
#include "policy/reader.h"

// Kyverno's ImageValidatingPolicy: a validating policy with no binding, and functions for images.
namespace usher::kyverno {

inline constexpr std::string_view kPolicyKind = "ImageValidatingPolicy";

// An entry of matchImageReferences, which has one of the two.
struct ImageFilter {
  std::shared_ptr<const cel::Regex> glob;
  const policy::Expression* expression;
};

struct ImagePolicy : policy::Policy {
  std::vector<Action> actions;
  // For the workloads to which a policy on Pods is extended.
  std::optional<policy::Matcher> workload_matcher;
  std::vector<ImageFilter> image_filters;
  std::vector<policy::NamedExpression> image_lists;
  std::vector<Attestor> attestors;

  // The variables `attestors` and `attestations`.
  Value attestors_by_name;
  Value attestation_names;
  Value predicate_types;  // By an attestation's name.

  bool needs_digests = true;
  bool needs_verification = true;
  bool runs_in_admission = true;
  bool runs_in_background = true;
};

bool is_policy(const Manifest& manifest);

// What usher does not support is a fault, which names it.
policy::Reading<ImagePolicy> read_policy(ManifestPtr manifest, const policy::Libraries& libraries);

}  // namespace usher::kyverno
