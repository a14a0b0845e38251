#include "cluster/audit/audit_scope.h"

#include <algorithm>

#include "admission/inspect.h"
#include "kube/workload.h"
#include "plugins/pod_security/labels.h"

namespace usher::cluster {
namespace {

bool rule_covers(const policy::ResourceRule& rule, const kube::Kind& kind, kube::Verb verb) {
  const policy::Scope other =
      kind.namespaced ? policy::Scope::kCluster : policy::Scope::kNamespaced;
  return rule.has_verb(verb) && rule.scope != other && rule.names(kind, "");
}

bool may_match(const policy::Matcher& matcher, const kube::Kind& kind, kube::Verb verb) {
  const auto covers = [&](const policy::ResourceRule& rule) {
    const auto covers_version = [&](const kube::Kind* one) {
      return rule_covers(rule, *one, verb);
    };
    return covers_version(&kind) ||
           (matcher.takes_equivalents && std::ranges::any_of(kind.equivalents, covers_version));
  };
  const auto excludes_all = [&](const policy::ResourceRule& rule) {
    return rule.resource_names.empty() && covers(rule);
  };
  return (matcher.rules.empty() || std::ranges::any_of(matcher.rules, covers)) &&
         std::ranges::none_of(matcher.exclusions, excludes_all);
}

bool reads_slot(const policy::BoundPolicy& bound, kubecel::Slot slot) {
  return !bound.bindings.empty() && (bound.policy->slots_read >> slot & 1) != 0;
}

bool names_group(std::span<const policy::ResourceRule> rules, std::string_view group,
                 kube::Verb verb) {
  return std::ranges::any_of(rules, [&](const policy::ResourceRule& rule) {
    return rule.has_verb(verb) && std::ranges::any_of(rule.groups, [group](Value one) {
             return one.text() == group || one.text() == "*";
           });
  });
}

bool may_any_apply(const policy::PolicySet& policies, const kube::Kind& kind, kube::Verb verb) {
  for (const policy::BoundPolicy& bound : policies.all()) {
    for (const auto& binding : bound.bindings) {
      if (may_apply(bound, *binding, kind, verb)) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<const policy::BoundPolicy*> audited_policies(const State& state,
                                                         const AuditScope& scope) {
  std::vector<const policy::BoundPolicy*> audited;
  for (const auto& bound : admission::policies_of(state).all()) audited.push_back(&bound);
  for (const auto& bound : admission::image_validating_policies_of(state).all())
    audited.push_back(&bound);
  if (!scope.follows_mutations) return audited;
  for (const auto& bound : admission::mutating_policies_of(state).all()) audited.push_back(&bound);
  return audited;
}

bool may_apply_in_group(const policy::BoundPolicy& bound, std::string_view group, kube::Verb verb) {
  return names_group(bound.policy->matcher.rules, group, verb) &&
         std::ranges::any_of(bound.bindings, [&](const auto& binding) {
           const std::vector<policy::ResourceRule>& rules = binding->matcher.rules;
           return rules.empty() || names_group(rules, group, verb);
         });
}

bool names_version(const policy::Matcher& matcher, const kube::Kind& kind, kube::Verb verb) {
  return std::ranges::any_of(matcher.rules, [&](const policy::ResourceRule& rule) {
    return rule_covers(rule, kind, verb);
  });
}

bool may_apply(const policy::BoundPolicy& bound, const policy::Binding& binding,
               const kube::Kind& kind, kube::Verb verb) {
  return !policy::is_exempt(kind, bound.is_static) &&
         may_match(bound.policy->matcher, kind, verb) && may_match(binding.matcher, kind, verb);
}

bool may_apply(const State& state, const kube::Kind& kind, const AuditScope& scope) {
  return (admission::image_policy_of(state) && kind.is("", "Pod")) ||
         may_any_apply(admission::policies_of(state), kind, scope.verb) ||
         may_any_apply(admission::image_validating_policies_of(state), kind, scope.verb) ||
         (scope.follows_mutations && may_mutate(state, kind, scope.verb));
}

bool may_mutate(const State& state, const kube::Kind& kind, kube::Verb verb) {
  return may_any_apply(admission::mutating_policies_of(state), kind, verb);
}

bool judges_new_pods(const State& state, AuditScope scope) {
  scope.verb = kube::Verb::kCreate;
  return may_apply(state, kube::pod_kind(kube::kDefaultRelease), scope);
}

bool enforces_pod_security(const State& state, const AuditScope& scope) {
  const kube::ClusterObjects& objects = admission::cluster_of(state).objects();
  if (!scope.namespaces.empty()) {
    return std::ranges::any_of(scope.namespaces, [&](const std::string& name) {
      return plugins::pod_security::is_enforced_in(objects, name);
    });
  }
  return std::ranges::any_of(objects.list(kube::StoredKind::kNamespace, ""),
                             [](Value one) { return plugins::pod_security::is_enforced_in(one); });
}

bool reads_namespaces(const State& state) {
  for (const policy::BoundPolicy* bound : audited_policies(state, {})) {
    for (const auto& binding : bound->bindings) {
      if (reads_slot(*bound, kubecel::kNamespaceObjectSlot) ||
          !bound->policy->matcher.namespace_selector.selects_everything() ||
          !binding->matcher.namespace_selector.selects_everything()) {
        return true;
      }
    }
  }
  return false;
}

bool reads_authorizer(const State& state) {
  return std::ranges::any_of(audited_policies(state, {}), [](const policy::BoundPolicy* bound) {
    return reads_slot(*bound, kubecel::kAuthorizerSlot) ||
           reads_slot(*bound, kubecel::kRequestResourceSlot);
  });
}

}  // namespace usher::cluster
