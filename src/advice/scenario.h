#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "advice/advice.h"

namespace usher::advice {

// A class of requests that a policy can be asked about, such as "UPDATE of pods/status".
struct Scenario {
  const kube::Kind* resource;  // Null for any that usher does not know.
  kube::Verb verb;
  const kube::Subresource* subresource = nullptr;
  // A rule names the resource, and does not just cover it with "*".
  bool is_named = false;

  // The schema of `object`. Null if it is not known, as for a Scale.
  const kube::Schema* schema() const;
  std::string_view kind() const;
};

// The scenarios that the policy matches. If it has bindings, one of them must match too.
std::vector<Scenario> scenarios_of(const policy::Policy& policy, const PolicyContext& context);

// The operation as which admission sees a request to the subresource.
kube::Verb verb_of(const kube::Subresource& part, const kube::Kind& resource);

// "Deployment, Pod", from the kind() of some scenarios.
std::string describe_kinds(const std::set<std::string_view>& kinds);

// Whether the matcher's rules can match such a request. Selectors and names are assumed to match.
bool may_match(const policy::Matcher& matcher, const kube::Kind& resource,
               std::string_view subresource, kube::Verb verb);

}  // namespace usher::advice
