#include "advice/params.h"

#include "advice/scenario.h"

namespace usher::advice {
namespace {

bool is_params(const cel::Expr& expr) {
  return expr.binding == cel::Binding::kVariable && expr.slot == kubecel::kParamsSlot;
}

// A validation that is nothing but `params != null` demands them.
bool does_without_params(const policy::Policy& policy) {
  bool does = !policy.reads(kubecel::kParamsSlot);
  for (const policy::Expression& expression : policy.expressions) {
    const bool is_validation = expression.path()[1] == PathStep("validations");
    cel::walk(*expression.ast().root, [&](const cel::Expr& expr) {
      if (std::ranges::none_of(expr.children, [](auto* child) { return is_params(*child); }))
        return;
      const bool is_null_test = expr.name == "_==_" || expr.name == "_!=_";
      does |= expr.is_optional || expr.kind == cel::ExprKind::kHas ||
              (is_null_test && !(is_validation && &expr == expression.ast().root));
    });
  }
  return does;
}

std::string_view named_cluster_kind(const policy::Binding& binding, const policy::Policy& policy,
                                    const kube::Catalog& catalog) {
  const policy::Binding* const own = &binding;
  const PolicyReach none;
  for (const Scenario& scenario : scenarios_of(policy, {catalog, {&own, 1}, true, none})) {
    if (scenario.is_named && !scenario.resource->namespaced && scenario.kind() != "Namespace")
      return scenario.kind();
  }
  return "";
}

}  // namespace

void advise_on_param_ref(const policy::Binding& binding, const policy::Policy& policy,
                         const kube::Catalog& catalog, std::vector<Advice>& advice) {
  const auto add = [&](const char* id, const Path& path, std::string message) {
    advice.push_back({id, std::move(message), binding.manifest->line_of(path)});
  };
  if (!policy.param_kind) {
    if (!binding.param_ref) return;
    return add("unused-param-ref", {"spec", "paramRef"},
               "the policy has no paramKind, so this is ignored; add one, or delete this");
  }
  const std::string_view name = policy.param_kind->kind;
  if (!binding.param_ref) {
    if (does_without_params(policy)) return;
    return add("no-param-ref", {"spec", "policyName"},
               fmt::format("the policy reads `params`, which this binding leaves null; add "
                           "`paramRef: {{name: NAME, parameterNotFoundAction: Deny}}` for a {}",
                           name));
  }
  const kube::Kind* kind = catalog.find(policy.param_kind->api_version, name);
  if (!kind || kind->namespaced != binding.param_ref->namespace_name.empty()) return;
  if (!kind->namespaced) {
    add("param-namespace", {"spec", "paramRef", "namespace"},
        fmt::format("a {} is in no namespace, so this binding is an error for every request; "
                    "delete this line",
                    name));
  } else if (const auto matched = named_cluster_kind(binding, policy, catalog); !matched.empty()) {
    add("param-namespace", {"spec", "paramRef"},
        fmt::format("a {} has no namespace to look in, so this binding is an error for each; add "
                    "the `namespace` of the {}",
                    matched, name));
  }
}

}  // namespace usher::advice
