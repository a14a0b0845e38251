#include "advice/rules.h"

#include <bit>

#include "advice/scenario.h"
#include "base/text.h"
#include "policy/match/policy_set.h"
#include "policy/validating/static_manifests.h"

namespace usher::advice {
namespace {

// Empty if the rule can take a request for this pattern, or usher cannot tell.
std::string why_never(const policy::ResourceRule& rule, const policy::ResourcePattern& pattern,
                      std::span<const kube::Kind* const> served, bool is_static) {
  std::string cause;
  for (const kube::Kind* kind : served) {
    if (kind->plural != pattern.resource || !rule.names(*kind, pattern.subresource)) continue;
    const auto part =
        std::ranges::find(kind->subresources, pattern.subresource, &kube::Subresource::name);
    if (policy::is_exempt(*kind, is_static)) {
      cause = fmt::format("the server shows a {} to no policy; guard it with RBAC", kind->kind);
    } else if (rule.scope != policy::Scope::kAny &&
               kind->namespaced != (rule.scope == policy::Scope::kNamespaced)) {
      cause = fmt::format("a {} is not in this scope; write `scope: {}`", kind->kind,
                          kind->namespaced ? "Namespaced" : "Cluster");
    } else if (part != kind->subresources.end() && !rule.has_verb(verb_of(*part, *kind))) {
      cause = fmt::format("it comes only as {0}; add {0} to operations",
                          name_of(verb_of(*part, *kind)));
    } else {
      return "";
    }
  }
  return cause;
}

// All four operations are another way to write "*".
bool connects_in_vain(const policy::ResourceRule& rule) {
  return rule.has_verb(kube::Verb::kConnect) && std::popcount(rule.verbs) < 4 &&
         std::ranges::all_of(
             rule.resources, [](const auto& pattern) { return pattern.subresource.empty(); });
}

}  // namespace

void advise_on_rules(const Manifest& manifest, std::string_view field,
                     const policy::Matcher& matcher, const kube::Catalog& catalog,
                     std::vector<Advice>& advice) {
  const auto add = [&](const Path& path, std::string message) {
    advice.push_back({"never-matches", std::move(message), manifest.line_of(path)});
  };
  const std::vector<const kube::Kind*> served = catalog.kinds();
  for (const auto& [list, rules] : {std::pair("resourceRules", &matcher.rules),
                                    {"excludeResourceRules", &matcher.exclusions}}) {
    for (size_t r = 0; r < rules->size(); ++r) {
      const policy::ResourceRule& rule = (*rules)[r];
      for (size_t i = 0; i < rule.resource_names.size(); ++i) {
        const std::string_view name = rule.resource_names[i].text();
        if (!contains(name, '*')) continue;
        add({"spec", field, list, r, "resourceNames", i},
            fmt::format("names are compared exactly, so \"{}\" matches nothing; use a match "
                        "condition, as in `request.name.startsWith('{}')`",
                        name, name.substr(0, name.find('*'))));
      }
      if (rules == &matcher.exclusions) continue;
      if (connects_in_vain(rule)) {
        add({"spec", field, list, r, "operations"},
            "CONNECT comes only to a subresource; add one to resources, such as pods/exec");
      }
      for (size_t i = 0; i < rule.resources.size(); ++i) {
        const auto& [resource, part] = rule.resources[i];
        const std::string cause = why_never(rule, rule.resources[i], served,
                                            manifest.name().ends_with(policy::kStaticSuffix));
        if (cause.empty()) continue;
        add({"spec", field, list, r, "resources", i},
            fmt::format("\"{}{}{}\" is never matched: {}", resource, part.empty() ? "" : "/", part,
                        cause));
      }
    }
  }
}

}  // namespace usher::advice
