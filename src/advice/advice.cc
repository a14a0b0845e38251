#include "advice/advice.h"

#include <algorithm>

#include "advice/costs.h"
#include "advice/fields.h"
#include "advice/params.h"
#include "advice/resources.h"
#include "advice/rules.h"
#include "base/text.h"
#include "cel/regex/regex.h"
#include "policy/validating/reply.h"

namespace usher::advice {
namespace {

void sort_by_line(std::vector<Advice>& advice) {
  std::ranges::sort(advice, {},
                    [](const Advice& one) { return std::tie(one.line, one.id, one.message); });
}

bool warns(const policy::Binding* binding) { return contains(binding->actions, Action::kWarn); }

// The validations whose warning the server drops.
std::vector<const policy::Validation*> with_lost_warning(const policy::Policy& policy) {
  std::vector<const policy::Validation*> lost;
  for (const policy::Validation& validation : policy.validations) {
    if (!validation.message_expression &&
        policy::deliver_warnings({validation.fallback_message}).empty()) {
      lost.push_back(&validation);
    }
  }
  return lost;
}

std::string describe_lost_warning(const policy::Policy& policy,
                                  const policy::Validation& validation) {
  return fmt::format(
      "the server drops the warning of validations[{}], since its text would hold a line "
      "break or a tab; give it a `message` without either",
      &validation - policy.validations.data());
}

// Calls that have no overload for the checker, though at run time a struct is a map, anything may
// be null, and a default or a branch may be of any type.
bool works_without_types(std::string_view issue) {
  static const auto kCalls = *cel::Regex::compile(
      R"(overload for ('orValue' .*\.\((null|list\(dyn\)|map\(dyn, dyn\))\)'$)"
      R"(|'_[=!]=_' applied to '\((null, .*|.*, null)\)'|'_\?_:_' applied to '\((bool|dyn), )"
      R"(|'size' applied to '\(?[A-Z]|'@in' applied to '\(string, [A-Z]))");
  return kCalls->matches(issue);
}

}  // namespace

bool PolicyAdvice::is_sound(const policy::Expression& expression) const {
  return has_its_params && contains(with_sound_fields, &expression);
}

bool PolicyAdvice::is_harmless(const policy::Expression& expression, const kube::Kind& kind,
                               const cel::Issue& issue) const {
  const auto of_kind = reached.find(&kind);
  if (of_kind == reached.end()) return false;
  return issue.kind == cel::IssueKind::kUnlikeLists || works_without_types(issue.message) ||
         !of_kind->second.contains({&expression, issue.offset}) ||
         (issue.kind == cel::IssueKind::kUndefinedField &&
          contains(with_sound_fields, &expression));
}

PolicyAdvice advise(const policy::Policy& policy, const PolicyContext& context) {
  PolicyAdvice found;
  std::vector<Advice>& advice = found.advice;
  if (!context.has_binding) {
    advice.push_back(
        {"unbound-policy",
         fmt::format("no binding names this policy, so it does nothing; add a "
                     "{} with policyName: {}",
                     policy.is_mutating ? policy::kMutatingBindingKind : policy::kBindingKind,
                     policy.name),
         policy.manifest->line_of(Path{"metadata", "name"})});
  }
  advise_on_resources(*policy.manifest, "matchConstraints", policy.matcher, context.catalog,
                      advice);
  advise_on_rules(*policy.manifest, "matchConstraints", policy.matcher, context.catalog, advice);
  advise_on_access_checks(policy, context.catalog, advice);
  if (const auto& param = policy.param_kind) {
    advise_on_param_kind(policy, context.catalog, context.has_param_objects, advice);
    found.has_its_params = context.catalog.find(param->api_version, param->kind) != nullptr &&
                           std::ranges::all_of(context.bindings, [](const auto* one) {
                             return one->param_ref.has_value();
                           });
  }
  advise_on_fields(policy, context, found);
  advise_on_costs(policy, advice);
  if (std::ranges::any_of(context.bindings, warns)) {
    for (const policy::Validation* validation : with_lost_warning(policy)) {
      advice.push_back({"lost-warning", describe_lost_warning(policy, *validation),
                        validation->expression->line()});
    }
  }
  sort_by_line(advice);
  return found;
}

std::vector<Advice> advise(const policy::Binding& binding, const BindingContext& context) {
  std::vector<Advice> advice;
  const Manifest& manifest = *binding.manifest;
  if (!context.has_policy) {
    advice.push_back(
        {"missing-policy",
         fmt::format("there is no policy \"{}\", so this binding does nothing; correct the "
                     "name, or name the policy's file too",
                     binding.policy_name),
         manifest.line_of(Path{"spec", "policyName"})});
  }
  advise_on_resources(manifest, "matchResources", binding.matcher, context.catalog, advice);
  advise_on_rules(manifest, "matchResources", binding.matcher, context.catalog, advice);
  const policy::Policy* policy = context.policy;
  if (policy) advise_on_param_ref(binding, *policy, context.catalog, advice);
  if (policy && !policy->is_mutating && policy->param_kind && policy->fails_closed &&
      binding.param_ref && binding.param_ref->denies_if_missing &&
      !contains(binding.actions, Action::kDeny)) {
    advice.push_back(
        {"warn-can-deny",
         "this binding has no Deny action, yet denies every request while its parameter is "
         "missing; set parameterNotFoundAction: Allow",
         manifest.line_of(Path{"spec", "paramRef", "parameterNotFoundAction"})});
  }
  if (policy && !context.policy_is_advised && warns(&binding)) {
    for (const policy::Validation* validation : with_lost_warning(*policy)) {
      advice.push_back({"lost-warning", describe_lost_warning(*policy, *validation),
                        manifest.line_of(Path{"spec", "validationActions"})});
    }
  }
  sort_by_line(advice);
  return advice;
}

}  // namespace usher::advice
