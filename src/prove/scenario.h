#pragma once

#include <span>
#include <string>
#include <vector>

#include "kube/api/catalog.h"
#include "policy/policy.h"

namespace usher::prove {

// The requests of one operation on one resource, such as "UPDATE of pods/status".
struct Scenario {
  // In a resource that the state has no CRD for, these stand for every name that no rule has.
  static constexpr std::string_view kOtherGroup = "example.com";
  static constexpr std::string_view kOtherVersion = "v99";
  static constexpr std::string_view kOtherResource = "widgets";
  static constexpr std::string_view kOtherSubresource = "other";

  std::string_view subresource() const { return part ? part->name : ""; }
  bool is_of_unknown_kind() const { return resource->origin == kube::KindOrigin::kGuessed; }
  // False for a Scale, an Eviction and the like.
  bool carries_the_resource() const { return !part || part->kind == resource->kind; }
  // Only an AdmissionReview can describe such a request to `usher check`.
  bool needs_review() const { return part && (!carries_the_resource() || is_of_unknown_kind()); }
  std::string to_string() const;

  const kube::Kind* resource;
  kube::Verb verb;
  const kube::Subresource* part = nullptr;
};

// Every request falls in one of these, and no rule of the matchers tells two requests of one apart,
// but by their names. The most usual come first. Throws LimitExceeded.
std::vector<Scenario> all_scenarios(const kube::Catalog& catalog,
                                    std::span<const policy::Matcher* const> matchers, Arena& arena);

// Whether the rule takes the scenario as a request for `version`, if its name fits.
bool takes(const policy::ResourceRule& rule, const Scenario& scenario, const kube::Kind& version);

// Whether some rule takes it, in any version.
bool may_match(const policy::Matcher& matcher, const Scenario& scenario);

// The kind that a resource of this name is likely to have: "Gateway" for "gateways".
std::string kind_for_plural(std::string_view plural);

}  // namespace usher::prove
