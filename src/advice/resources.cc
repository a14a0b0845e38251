#include "advice/resources.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "advice/place.h"
#include "base/text.h"
#include "document/builder.h"

namespace usher::advice {
namespace {

using Kinds = std::vector<const kube::Kind*>;

bool lists(std::span<const Value> patterns, std::string_view text) {
  return std::ranges::any_of(patterns,
                             [text](Value one) { return one.text() == text || one.text() == "*"; });
}

template <typename Predicate>
Kinds kinds_that(Kinds kinds, Predicate predicate) {
  std::erase_if(kinds, [&](const kube::Kind* kind) { return !predicate(*kind); });
  return kinds;
}

std::string quoted_parts(const Kinds& kinds, std::string_view kube::Kind::* part) {
  std::set<std::string_view> distinct;
  for (const kube::Kind* kind : kinds) distinct.insert(kind->*part);
  return fmt::format("\"{}\"", join(distinct, "\" or \""));
}

// Whether a cluster may serve resources in one of the groups that usher has not been shown.
bool may_be_extended(std::span<const Value> groups) {
  return std::ranges::any_of(groups, [](Value group) {
    const std::string_view name = group.text();
    const bool is_built_in =
        contains(kube::built_in_kinds() | std::views::transform(&kube::Kind::group), name);
    return name == "*" || (contains(name, '.') && !contains(name, '/') && !is_built_in);
  });
}

std::string mend_for_subresource(const Kinds& kinds, std::string_view subresource) {
  std::vector<std::string_view> names;
  for (const kube::Kind* kind : kinds) {
    for (const kube::Subresource& part : kind->subresources) names.push_back(part.name);
  }
  if (subresource.empty() || subresource == "*" || contains(names, subresource)) return "";
  const std::string_view nearest = closest_spelling(subresource, names);
  return nearest.empty() ? fmt::format("{} have no such subresource", kinds[0]->plural)
                         : fmt::format("did you mean \"{}/{}\"?", kinds[0]->plural, nearest);
}

std::string mend_for_unknown_name(const policy::ResourceRule& rule, std::string_view resource,
                                  const Kinds& served) {
  const std::string lower = to_lower(resource);
  const bool is_open = may_be_extended(rule.groups);
  const Kinds meant = kinds_that(served, [&](const kube::Kind& kind) {
    return (kind.singular == lower || kind.plural == lower) &&
           (!is_open || lists(rule.groups, kind.group));
  });
  if (!meant.empty() && meant[0]->plural != resource) {
    return fmt::format("rules take the plural name in lower case: \"{}\"", meant[0]->plural);
  }
  if (lower != resource) return "rules take the plural name in lower case";
  if (is_open) return "";
  if (!meant.empty()) {
    return fmt::format("add {} to apiGroups", quoted_parts(meant, &kube::Kind::group));
  }
  std::vector<std::string_view> plurals;
  for (const kube::Kind* kind : served) plurals.push_back(kind->plural);
  const std::string_view nearest = closest_spelling(resource, plurals);
  return nearest.empty() ? "a default cluster serves none of that name in these groups"
                         : fmt::format("did you mean \"{}\"?", nearest);
}

// Empty if the pattern names something, or may.
std::string mend_for(const policy::ResourceRule& rule, const policy::ResourcePattern& pattern,
                     const Kinds& served) {
  const Kinds in_groups = kinds_that(served, [&](const kube::Kind& kind) {
    return lists(rule.groups, kind.group) &&
           (kind.plural == pattern.resource || pattern.resource == "*");
  });
  if (pattern.resource == "*") {
    const bool is_empty = in_groups.empty() && !may_be_extended(rule.groups);
    return is_empty ? "a default cluster serves none of these groups; the core group is \"\"" : "";
  }
  if (in_groups.empty()) return mend_for_unknown_name(rule, pattern.resource, served);
  const Kinds in_versions = kinds_that(
      in_groups, [&](const kube::Kind& kind) { return lists(rule.versions, kind.version); });
  if (!in_versions.empty()) return mend_for_subresource(in_versions, pattern.subresource);
  return fmt::format("add {} to apiVersions", quoted_parts(in_groups, &kube::Kind::version));
}

// The same advice where there is no rule.
std::string as_for_authorizer(std::string mend) {
  if (mend.starts_with("rules take")) return mend.replace(0, 10, "write");
  return mend.ends_with("apiGroups") ? "its group is " + mend.substr(4, mend.rfind(" to ") - 4)
                                     : mend;
}

}  // namespace

void advise_on_resources(const Manifest& manifest, std::string_view field,
                         const policy::Matcher& matcher, const kube::Catalog& catalog,
                         std::vector<Advice>& advice) {
  const Kinds served = catalog.kinds();
  for (const auto& [list, rules] : {std::pair("resourceRules", &matcher.rules),
                                    {"excludeResourceRules", &matcher.exclusions}}) {
    for (size_t r = 0; r < rules->size(); ++r) {
      const policy::ResourceRule& rule = (*rules)[r];
      for (size_t i = 0; i < rule.resources.size(); ++i) {
        const policy::ResourcePattern& pattern = rule.resources[i];
        const std::string mend = mend_for(rule, pattern, served);
        if (mend.empty()) continue;
        advice.push_back(
            {"unknown-resource",
             fmt::format("\"{}{}{}\" matches nothing here; {}", pattern.resource,
                         pattern.subresource.empty() ? "" : "/", pattern.subresource, mend),
             manifest.line_of(Path{"spec", field, list, r, "resources", i})});
      }
    }
  }
}

void advise_on_access_checks(const policy::Policy& policy, const kube::Catalog& catalog,
                             std::vector<Advice>& advice) {
  // RBAC speaks of these, though no server serves them.
  constexpr std::string_view kUnserved[] = {
      "*", "groups", "podsecuritypolicies", "signers", "uids", "userextras", "users"};
  for (const policy::Expression& expression : policy.expressions) {
    cel::walk(*expression.ast().root, [&](const cel::Expr& call) {
      const auto has_text = [](const cel::Expr& of, std::string_view name) {
        return of.kind == cel::ExprKind::kCall && of.name == name && of.children.size() == 2 &&
               of[1].literal.is_string();
      };
      if (!has_text(call, "resource") || !has_text(call[0], "group")) return;
      const std::string_view name = call[1].literal.text();
      if (contains(kUnserved, name) || contains(name, '/')) return;
      Arena arena;
      const policy::ResourceRule rule(
          make_map(arena, {{"apiGroups", make_list(arena, {call[0][1].literal})},
                           {"apiVersions", make_list(arena, {Value::string("*")})}}));
      const std::string mend = mend_for(rule, {name, ""}, catalog.kinds());
      if (mend.empty()) return;
      const Site literal = {&expression, &call[1]};
      advice.push_back(
          advice_at(policy, literal, "unknown-resource",
                    fmt::format("no role is likely to grant \"{}\" in the group \"{}\"; {}", name,
                                call[0][1].literal.text(), as_for_authorizer(mend))));
      if (mend.ends_with('"') || mend.ends_with('?')) {
        add_fix(policy, literal, fmt::format("'{}'", split(mend, '"')[1]), advice.back());
      }
    });
  }
}

void advise_on_param_kind(const policy::Policy& policy, const kube::Catalog& catalog,
                          bool has_objects, std::vector<Advice>& advice) {
  const policy::ParamKind& param = *policy.param_kind;
  if (catalog.find(param.api_version, param.kind)) return;
  const std::string_view group = kube::split_api_version(param.api_version).group;
  const Kinds in_other_versions = kinds_that(catalog.kinds(), [&](const kube::Kind& kind) {
    return kind.group == group && kind.kind == param.kind;
  });
  if (in_other_versions.empty() && may_be_extended(std::array{Value::string(group)})) {
    // Whoever gives no CRD at all has not said what the cluster serves.
    if (has_objects || !catalog.has_crds()) return;
    return advice.push_back(
        {"unserved-param-kind",
         fmt::format("none of the CRDs is for {} {}; correct the apiVersion or the kind, or give "
                     "its CRD with -p",
                     param.api_version, param.kind),
         policy.manifest->line_of(Path{"spec", "paramKind"})});
  }
  advice.push_back(
      {"unserved-param-kind",
       fmt::format(
           "{} {} is not served, so the policy {}; {}", param.api_version, param.kind,
           policy.fails_closed ? "denies every request that it matches" : "does nothing",
           in_other_versions.empty()
               ? "correct the apiVersion or the kind"
               : "use the version " + quoted_parts(in_other_versions, &kube::Kind::version)),
       policy.manifest->line_of(Path{"spec", "paramKind"})});
}

}  // namespace usher::advice
