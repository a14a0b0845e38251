#include "advice/scenario.h"

#include <algorithm>

#include "base/text.h"
#include "policy/match/policy_set.h"
#include "policy/validating/static_manifests.h"

namespace usher::advice {
namespace {

constexpr kube::Verb kWrites[] = {kube::Verb::kCreate, kube::Verb::kUpdate, kube::Verb::kDelete};

bool rule_takes(const policy::ResourceRule& rule, const kube::Kind& resource,
                std::string_view subresource, kube::Verb verb) {
  const bool in_scope = rule.scope == policy::Scope::kAny ||
                        resource.namespaced == (rule.scope == policy::Scope::kNamespaced);
  return in_scope && rule.has_verb(verb) && rule.names(resource, subresource);
}

bool spells_out(const policy::Matcher& matcher, const kube::Kind& resource) {
  return std::ranges::any_of(matcher.rules, [&](const policy::ResourceRule& rule) {
    return std::ranges::find(rule.resources, resource.plural, &policy::ResourcePattern::resource) !=
           rule.resources.end();
  });
}

// Whether the rule may take a resource that is not among `served`.
bool reaches_unknown(const policy::ResourceRule& rule, std::span<const kube::Kind* const> served) {
  return std::ranges::any_of(rule.resources, [&](const policy::ResourcePattern& pattern) {
    const auto is_known = [&](const kube::Kind* kind) {
      return kind->plural == pattern.resource && rule.names(*kind, pattern.subresource);
    };
    return std::ranges::none_of(served, is_known);
  });
}

void add_if_matched(Scenario scenario, const policy::Policy& policy, const PolicyContext& context,
                    std::vector<Scenario>& scenarios) {
  const kube::Kind& resource = *scenario.resource;
  const std::string_view part = scenario.subresource ? scenario.subresource->name : "";
  if (!may_match(policy.matcher, resource, part, scenario.verb)) return;
  scenario.is_named = spells_out(policy.matcher, resource);
  bool is_bound = context.bindings.empty();
  for (const policy::Binding* binding : context.bindings) {
    for (const kube::Kind* version : resource.equivalents) {
      is_bound = is_bound || may_match(binding->matcher, *version, part, scenario.verb);
    }
    is_bound = is_bound || may_match(binding->matcher, resource, part, scenario.verb);
    scenario.is_named = scenario.is_named || spells_out(binding->matcher, resource);
  }
  if (is_bound) scenarios.push_back(scenario);
}

}  // namespace

const kube::Schema* Scenario::schema() const {
  return resource && kind() == resource->kind ? resource->schema : nullptr;
}

std::string_view Scenario::kind() const {
  return subresource ? subresource->kind : resource ? resource->kind : "";
}

kube::Verb verb_of(const kube::Subresource& part, const kube::Kind& resource) {
  if (part.kind == resource.kind || part.name == "scale") return kube::Verb::kUpdate;
  return part.kind.ends_with("Options") ? kube::Verb::kConnect : kube::Verb::kCreate;
}

std::string describe_kinds(const std::set<std::string_view>& kinds) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const std::string_view kind : kinds) {
    if (!kind.empty() && names.size() < kMostNamed) names.emplace_back(kind);
  }
  if (names.empty()) return "any kind";
  if (kinds.size() > names.size()) names.emplace_back("others");
  return join(names, ", ");
}

bool may_match(const policy::Matcher& matcher, const kube::Kind& resource,
               std::string_view subresource, kube::Verb verb) {
  const auto takes = [&](const policy::ResourceRule& rule) {
    return rule_takes(rule, resource, subresource, verb);
  };
  const auto takes_all = [&](const policy::ResourceRule& rule) {
    return rule.resource_names.empty() && takes(rule);
  };
  return (matcher.rules.empty() || std::ranges::any_of(matcher.rules, takes)) &&
         std::ranges::none_of(matcher.exclusions, takes_all);
}

std::vector<Scenario> scenarios_of(const policy::Policy& policy, const PolicyContext& context) {
  const std::vector<const kube::Kind*> served = context.catalog.kinds();
  std::vector<Scenario> scenarios;
  for (const kube::Kind* resource : served) {
    if (policy::is_exempt(*resource, policy.name.ends_with(policy::kStaticSuffix))) continue;
    for (const kube::Verb verb : kWrites) {
      add_if_matched({resource, verb}, policy, context, scenarios);
    }
    for (const kube::Subresource& part : resource->subresources) {
      add_if_matched({resource, verb_of(part, *resource), &part}, policy, context, scenarios);
    }
  }
  for (const kube::Verb verb : kWrites) {
    if (std::ranges::any_of(policy.matcher.rules, [&](const policy::ResourceRule& rule) {
          return rule.has_verb(verb) && reaches_unknown(rule, served);
        })) {
      scenarios.push_back({nullptr, verb});
    }
  }
  return scenarios;
}

}  // namespace usher::advice
