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
  for (const Value group : rule.groups) {
    for (const ResourcePattern& pattern : rule.resources) {
      Candidates& list = index_[std::string(group.text())][std::string(pattern.resource)];
      if (list.empty() || list.back().policy != policy) list.push_back({policy, 0});
      list.back().verbs |= rule.verbs;
    }
  }
}

std::span<const BoundPolicy* const> PolicySet::candidates(const Request& request,
                                                          Arena& arena) const {
  ArenaVector<const BoundPolicy*> found(arena);
  const auto add_group = [&](std::string_view group) {
    const auto resources = index_.find(group);
    if (resources == index_.end()) return;
    for (const std::string_view resource : {request.resource->plural, std::string_view("*")}) {
      const auto list = resources->second.find(resource);
      if (list == resources->second.end()) continue;
      found.reserve(found.size() + list->second.size());
      for (const auto [policy, verbs] : list->second) {
        if ((verbs >> static_cast<int>(request.verb) & 1) != 0) found.push_back(&policies_[policy]);
      }
    }
  };
  add_group(request.resource->group);
  add_group("*");
  for (const kube::Kind* equivalent : request.resource->equivalents) {
    if (equivalent->group != request.resource->group) add_group(equivalent->group);
  }
  if (!std::ranges::is_sorted(found)) std::ranges::sort(found);
  return {found.begin(), std::unique(found.begin(), found.end())};
}

bool is_exempt(const kube::Kind& resource, bool policy_is_static) {
  if (resource.group == kApiGroup) {
    return !policy_is_static && resource.plural.find("admissionpolic") != std::string_view::npos;
  }
  return (resource.group == "authentication.k8s.io" || resource.group == "authorization.k8s.io") &&
         resource.plural.ends_with("reviews");
}

}  // namespace usher::policy
