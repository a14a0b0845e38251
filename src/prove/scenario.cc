#include "prove/scenario.h"

#include <algorithm>
#include <set>

#include "base/limit.h"
#include "base/text.h"

namespace usher::prove {
namespace {

using kube::Verb;

// What the rules name, and one stand-in for all else.
struct RuleNames {
  void add(const policy::ResourceRule& rule) {
    for (const Value group : rule.groups) groups.insert(group.text());
    for (const Value version : rule.versions) versions.insert(version.text());
    for (const auto& [resource, subresource] : rule.resources) {
      resources.insert(resource);
      subresources.insert(subresource);
    }
  }

  std::set<std::string_view> groups, versions, resources, subresources = {"", "status", "scale"};
};

void add_stand_in(std::set<std::string_view>& names, std::string_view stand_in) {
  names.erase("*");
  names.insert(stand_in);
}

void add_scenarios_of(const kube::Kind& resource, std::vector<Scenario>& scenarios) {
  for (const Verb verb : {Verb::kCreate, Verb::kUpdate, Verb::kDelete}) {
    scenarios.push_back({&resource, verb});
  }
  for (const kube::Subresource& part : resource.subresources) {
    if (part.name == "log" && resource.is("", "Pod")) continue;  // It is only ever read.
    const bool is_updated = part.kind == resource.kind || part.name == "scale";
    if (is_updated) scenarios.push_back({&resource, Verb::kUpdate, &part});
    // An aggregated server may do anything with a subresource of its own.
    const bool is_unknown = resource.origin == kube::KindOrigin::kGuessed && !is_updated;
    for (const Verb verb : {Verb::kCreate, Verb::kConnect, Verb::kUpdate, Verb::kDelete}) {
      const Verb usual = part.kind.ends_with("Options") ? Verb::kConnect : Verb::kCreate;
      if (is_unknown || (!is_updated && verb == usual))
        scenarios.push_back({&resource, verb, &part});
    }
  }
}

// Those that a CRD could bring, which the state lacks.
std::vector<const kube::Kind*> unknown_kinds(const kube::Catalog& catalog, RuleNames names,
                                             Arena& arena) {
  add_stand_in(names.groups, Scenario::kOtherGroup);
  add_stand_in(names.versions, Scenario::kOtherVersion);
  add_stand_in(names.resources, Scenario::kOtherResource);
  add_stand_in(names.subresources, Scenario::kOtherSubresource);
  std::erase_if(names.groups, [](std::string_view group) {
    return !contains(group, '.') ||
           std::ranges::count(kube::built_in_kinds(), group, &kube::Kind::group) > 0;
  });
  constexpr size_t kMostKinds = 50'000;
  if (names.groups.size() * names.versions.size() * names.resources.size() > kMostKinds) {
    throw LimitExceeded("names too many groups, versions and resources");
  }
  std::vector<const kube::Kind*> kinds;
  const auto add = [&](std::string_view api_version, std::string_view plural) {
    kube::Kind kind = kube::guess_kind(arena, api_version, arena.copy(kind_for_plural(plural)));
    kind.plural = plural;
    kind.equivalents = {};
    ArenaVector<kube::Subresource> parts(arena);
    for (const std::string_view name : names.subresources) {
      if (name == "scale") parts.push_back({name, "autoscaling", "v1", "Scale"});
      if (name == "status") parts.push_back({name, kind.group, kind.version, kind.kind});
      if (name != "scale" && name != "status" && !name.empty())
        parts.push_back({name, kind.group, kind.version, ""});
    }
    kind.subresources = parts.span();
    for (const bool namespaced : {true, false}) {
      kind.namespaced = namespaced;
      kinds.push_back(arena.make<kube::Kind>(kind));
    }
  };
  for (const std::string_view group : names.groups) {
    for (const std::string_view version : names.versions) {
      const std::string_view api_version = arena.copy(concatenate({group, "/", version}));
      for (const std::string_view plural : names.resources) {
        if (!catalog.find_crd(concatenate({plural, ".", group}))) add(api_version, plural);
      }
    }
  }
  return kinds;
}

auto rank_of(const Scenario& scenario) {
  constexpr std::string_view kUsualKinds[] = {"Pod", "Deployment", "Service", "ConfigMap"};
  const kube::Kind& resource = *scenario.resource;
  return std::tuple(scenario.needs_review(), scenario.is_of_unknown_kind() && !resource.namespaced,
                    scenario.part != nullptr, scenario.verb, scenario.is_of_unknown_kind(),
                    resource.version == Scenario::kOtherVersion,
                    std::ranges::find(kUsualKinds, resource.kind) - kUsualKinds, resource.plural,
                    resource.group, resource.version, scenario.subresource());
}

}  // namespace

std::string Scenario::to_string() const {
  return fmt::format("{} of {}{}{}", kube::name_of(verb),
                     resource->plural == kOtherResource ? "a custom resource" : resource->plural,
                     part ? "/" : "", subresource());
}

std::string kind_for_plural(std::string_view plural) {
  std::string kind(plural);
  if (kind.ends_with("ies")) {
    kind.replace(kind.size() - 3, 3, "y");
  } else if (kind.ends_with("sses") || kind.ends_with("xes") || kind.ends_with("hes")) {
    kind.resize(kind.size() - 2);
  } else if (kind.size() > 1 && kind.ends_with('s')) {
    kind.pop_back();
  }
  if (!kind.empty() && is_lower(kind[0])) kind[0] = static_cast<char>(kind[0] - 'a' + 'A');
  return kind;
}

bool takes(const policy::ResourceRule& rule, const Scenario& scenario, const kube::Kind& version) {
  const bool is_in_scope = rule.scope == policy::Scope::kAny ||
                           version.namespaced == (rule.scope == policy::Scope::kNamespaced);
  return is_in_scope && rule.has_verb(scenario.verb) && rule.names(version, scenario.subresource());
}

bool may_match(const policy::Matcher& matcher, const Scenario& scenario) {
  const auto takes_any_version = [&](const policy::ResourceRule& rule) {
    return takes(rule, scenario, *scenario.resource) ||
           std::ranges::any_of(scenario.resource->equivalents, [&](const kube::Kind* version) {
             return takes(rule, scenario, *version);
           });
  };
  return matcher.rules.empty() || std::ranges::any_of(matcher.rules, takes_any_version);
}

std::vector<Scenario> all_scenarios(const kube::Catalog& catalog,
                                    std::span<const policy::Matcher* const> matchers,
                                    Arena& arena) {
  RuleNames names;
  for (const policy::Matcher* matcher : matchers) {
    for (const policy::ResourceRule& rule : matcher->rules) names.add(rule);
    for (const policy::ResourceRule& rule : matcher->exclusions) names.add(rule);
  }
  std::vector<Scenario> scenarios;
  for (const kube::Kind* kind : catalog.kinds()) add_scenarios_of(*kind, scenarios);
  for (const kube::Kind* kind : unknown_kinds(catalog, std::move(names), arena)) {
    add_scenarios_of(*kind, scenarios);
  }
  std::ranges::sort(scenarios, {}, rank_of);
  return scenarios;
}

}  // namespace usher::prove
