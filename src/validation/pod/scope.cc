#include "validation/pod/scope.h"

#include <vector>

#include "base/text.h"
#include "validation/pod/parts.h"

namespace usher::validation::pod {
namespace {

bool any_has(Value list, Key key, std::string_view text) {
  return std::ranges::any_of(list.items(), [&](Value item) { return item[key].text() == text; });
}

bool sleeps_for_zero(Value container) {
  return std::ranges::any_of(container["lifecycle"].entries(), [](const Entry& hook) {
    return same_value(hook.value["sleep"]["seconds"], Value::integer(0));
  });
}

bool uses_restart_rules(Value spec) {
  const auto has_policy = [](Value container) {
    return container.find("restartPolicy") != nullptr;
  };
  return std::ranges::any_of(spec["containers"].items(), has_policy) ||
         any_container(spec, [&](Value container) {
           return container.find("restartPolicyRules") ||
                  (has_policy(container) && !is_sidecar(container));
         });
}

bool is_resizable_sidecar(Value container) {
  return is_sidecar(container) && container.find("resizePolicy");
}

Allowances allowances_of(const Field& spec) {
  const kube::Release& release = spec.release();
  const Value old = spec.old();
  const std::span<const Value> old_inits = old["initContainers"].items();
  return {
      .any_variable_name =
          release.has("RelaxedEnvironmentVariableValidation") || keeps_relaxed_variable_name(spec),
      .zero_sleep =
          release.has("PodLifecycleSleepActionAllowZero") || any_container(old, sleeps_for_zero),
      .partial_huge_pages = has_partial_huge_pages(spec.arena(), old),
      .restart_rules = release.has("ContainerRestartRules") || uses_restart_rules(old),
      .restart_of_all = release.has("RestartAllContainersOnContainerExits") || may_restart_all(old),
      .init_resize_policy = release.has("InPlacePodVerticalScaling") ||
                            std::ranges::any_of(old_inits, is_resizable_sidecar),
      .init_restart_on_resize =
          release.minor() < 36 || std::ranges::any_of(old_inits, is_init_restarted_on_resize),
  };
}

}  // namespace

Scope::Scope(const Field& whole, bool of_pod)
    : is_pod(of_pod),
      metadata(whole.value()["metadata"]),
      spec(whole.value()["spec"]),
      allows(allowances_of(whole["spec"])) {}

void check_containers(const Field& spec, const Step& step) {
  for (const Key list : kContainerLists) {
    if (!spec.value().find(list)) continue;
    const Field containers = spec[list];
    for (const Field& container : containers.outliving_children().items())
      container.outliving_children().check(step);
  }
}

bool is_init_restarted_on_resize(Value container) {
  return !is_sidecar(container) &&
         any_has(container["resizePolicy"], "restartPolicy", "RestartContainer");
}

bool may_restart_all(Value spec) {
  return any_container(spec, [](Value container) {
    return any_has(container["restartPolicyRules"], "action", "RestartAllContainers");
  });
}

Value find_item(Value list, std::string_view key, const Field& wanted) {
  const std::optional<size_t> index = wanted.run().lists.find(list, key, wanted.value());
  return index ? list.items()[*index] : Value();
}

void report_unknown_name(const Field& name, Value list) {
  constexpr size_t kMostCompared = 64;
  kube::FieldError& error = name.not_found();
  if (list.size() > kMostCompared) return;
  std::vector<std::string_view> names;
  for (const Value item : list.items()) names.push_back(item["name"].text());
  if (contains(names, name.text())) {
    error.hint = "it is declared, but its declaration is invalid";
  } else if (const std::string_view near = closest_spelling(name.text(), names); !near.empty()) {
    error.hint = concatenate({"did you mean \"", near, "\"?"});
  }
}

}  // namespace usher::validation::pod
