#include "advice/subresources.h"

#include <algorithm>

#include "base/text.h"

namespace usher::advice {
namespace {

constexpr std::string_view kEphemeral = "ephemeralcontainers";

bool reads_ephemeral_containers(const ScenarioReads& read) {
  return read.paths.contains("object.spec.ephemeralContainers");
}

bool reads_any(const ScenarioReads& read, std::string_view list, std::string_view fields) {
  return std::ranges::any_of(split(fields, ' '), [&](std::string_view field) {
    return read.paths.contains(concatenate({"object.spec.", list, "[].", field}));
  });
}

// An ephemeral container can have no ports, probes or resources, so checks of those cannot be
// dodged.
bool checks_what_debugging_can_set(const ScenarioReads& read) {
  constexpr std::string_view kSettable =
      "image imagePullPolicy securityContext command args env envFrom volumeMounts";
  constexpr std::string_view kForbidden =
      "ports resources lifecycle livenessProbe readinessProbe startupProbe";
  return reads_any(read, "containers", kSettable) ||
         reads_any(read, "ephemeralContainers", kSettable) ||
         (reads_ephemeral_containers(read) && !reads_any(read, "ephemeralContainers", kForbidden));
}

int line_of_resource(const policy::Policy& policy, const kube::Kind& resource) {
  for (size_t i = 0; i < policy.matcher.rules.size(); ++i) {
    if (!policy.matcher.rules[i].names(resource, "")) continue;
    return policy.manifest->line_of(
        Path{"spec", "matchConstraints", "resourceRules", i, "resources"});
  }
  return policy.manifest->line();
}

void advise_on_scale(const policy::Policy& policy, const PolicyContext& context,
                     std::span<const ScenarioReads> reads, std::vector<Advice>& advice) {
  std::set<std::string> unguarded;
  int line = 0;
  for (const auto& [scenario, paths] : reads) {
    const kube::Kind* resource = scenario.resource;
    if (!resource || !resource->scale || scenario.subresource ||
        scenario.verb != kube::Verb::kUpdate ||
        !paths.contains(concatenate({"object", resource->scale->spec_replicas}))) {
      continue;
    }
    // A Scale has few fields, so it often has a policy of its own.
    if (context.all_policies.sees_scale_of(*resource)) continue;
    unguarded.insert(concatenate({resource->plural, "/scale"}));
    if (line == 0) line = line_of_resource(policy, *resource);
  }
  if (unguarded.empty()) return;
  advice.push_back(
      {"unguarded-subresource",
       fmt::format("`kubectl scale` and autoscalers change the replicas without this policy "
                   "seeing it; match {} too",
                   join(unguarded, ", ")),
       line});
}

void advise_on_ephemeral_containers(const policy::Policy& policy,
                                    std::span<const ScenarioReads> reads,
                                    std::vector<Advice>& advice) {
  const kube::Kind& pods = *kube::find_built_in_kind("v1", "Pod");
  bool can_be_dodged = false;
  bool checks_ephemeral = false;
  for (const ScenarioReads& read : reads) {
    if (!read.scenario.resource || !read.scenario.resource->is("", "Pod")) continue;
    can_be_dodged = can_be_dodged || checks_what_debugging_can_set(read);
    checks_ephemeral = checks_ephemeral || reads_ephemeral_containers(read);
  }
  const bool is_matched = may_match(policy.matcher, pods, kEphemeral, kube::Verb::kUpdate);
  if (!can_be_dodged || (is_matched && checks_ephemeral)) return;
  std::vector<std::string_view> mends;
  if (!is_matched) mends.emplace_back("match UPDATE of pods/ephemeralcontainers");
  if (!checks_ephemeral) mends.emplace_back("check object.spec.?ephemeralContainers too");
  advice.push_back({"unguarded-subresource",
                    "`kubectl debug` can add a container that this policy does not check; " +
                        join(mends, ", and "),
                    line_of_resource(policy, pods)});
}

}  // namespace

bool PolicyReach::sees_scale_of(const kube::Kind& resource) const {
  const auto [known, is_new] = sees_scale_.emplace(&resource, false);
  if (is_new) {
    known->second = std::ranges::any_of(policies_, [&resource](const policy::Policy* policy) {
      return may_match(policy->matcher, resource, "scale", kube::Verb::kUpdate);
    });
  }
  return known->second;
}

void advise_on_subresources(const policy::Policy& policy, const PolicyContext& context,
                            std::span<const ScenarioReads> reads, std::vector<Advice>& advice) {
  advise_on_scale(policy, context, reads, advice);
  advise_on_ephemeral_containers(policy, reads, advice);
}

}  // namespace usher::advice
