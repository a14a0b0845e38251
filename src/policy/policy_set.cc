#include "policy/policy_set.h"

#include <algorithm>

namespace usher::policy {

PolicySet::PolicySet(std::vector<BoundPolicy> policies) : policies_(std::move(policies)) {
  std::ranges::sort(policies_, {}, [](const BoundPolicy& bound) {
    return std::pair(!bound.is_static, bound.policy->name);
  });
  for (uint32_t i = 0; i < policies_.size(); ++i) {
    BoundPolicy& bound = policies_[i];
    std::ranges::sort(bound.bindings, {}, &Binding::name);
    if (bound.bindings.empty()) continue;
    for (const Rule& rule : bound.policy->matcher.rules) index(i, rule);
  }
}

void PolicySet::index(uint32_t policy, const Rule& rule) {
  const Matcher& matcher = policies_[policy].policy->matcher;
  const bool is_unconditional = matcher.exclusions.empty() &&
                                matcher.namespace_selector.selects_everything() &&
                                matcher.object_selector.selects_everything() &&
                                rule.scope == Scope::kAny && rule.resource_names.empty();
  for (const Value group : rule.groups) {
    for (const ResourcePattern& pattern : rule.resources) {
      Listings& list = index_[std::string(group.text())][std::string(pattern.resource)];
      if (list.empty() || list.back().policy != policy) list.push_back({policy});
      list.back().verbs |= rule.verbs;
      if (is_unconditional && pattern.subresource.empty() && !rule.versions.empty()) {
        list.back().sure_verbs = rule.verbs;
        list.back().sure_version = rule.versions[0].text();
      }
    }
  }
}

std::span<const PolicySet::Candidate> PolicySet::candidates(const Request& request,
                                                            Arena& arena) const {
  ArenaVector<Candidate> found(arena);
  const kube::Kind& sent = *request.resource;
  const unsigned verb = 1U << static_cast<int>(request.verb);
  const auto add_group = [&](std::string_view group, bool is_as_sent) {
    const auto resources = index_.find(group);
    if (resources == index_.end()) return;
    for (const std::string_view resource : {sent.plural, std::string_view("*")}) {
      const auto list = resources->second.find(resource);
      if (list == resources->second.end()) continue;
      found.reserve(found.size() + list->second.size());
      for (const Listing& listing : list->second) {
        if ((listing.verbs & verb) == 0) continue;
        const bool is_sure = is_as_sent && (listing.sure_verbs & verb) != 0 &&
                             fits(listing.sure_version, sent.version);
        found.push_back({&policies_[listing.policy], is_sure});
      }
    }
  };
  add_group(sent.group, request.subresource.empty());
  add_group("*", request.subresource.empty());
  for (const kube::Kind* equivalent : sent.equivalents) {
    if (equivalent->group != sent.group) add_group(equivalent->group, false);
  }
  if (!std::ranges::is_sorted(found, {}, &Candidate::policy)) {
    std::ranges::sort(found, {}, &Candidate::policy);
  }
  return {found.begin(), std::ranges::unique(found, {}, &Candidate::policy).begin()};
}

bool is_exempt(const kube::Kind& resource, bool policy_is_static) {
  if (resource.group == kApiGroup) {
    return !policy_is_static && resource.plural.find("admissionpolic") != std::string_view::npos;
  }
  return (resource.group == "authentication.k8s.io" || resource.group == "authorization.k8s.io") &&
         resource.plural.ends_with("reviews");
}

}  // namespace usher::policy
