#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "validation/pod/parts.h"
#include "validation/unrolled.h"
#include "validation/values.h"

namespace usher::validation::pod {
namespace {

constexpr Rule kPort[] = {
    {"name", if_filled, format(port_name_faults), unique},
    {"containerPort", required, port_number},
    {"hostPort", if_filled, port_number},
    {"protocol", required, one_of("SCTP TCP UDP")},
};

using TakenHostPorts = std::set<std::string>;

void take_host_ports(const Field& ports, TakenHostPorts& taken) {
  for (const Field& port : ports.items()) {
    if (!port.value().find("hostPort")) continue;
    const Field number = port["hostPort"];
    const auto [socket, is_new] = taken.insert(
        fmt::format("{}/{}/{}", port["protocol"].text(), port["hostIP"].text(), number.number()));
    if (!is_new) number.with_value(Value::string(*socket)).duplicate();
  }
}

void check_shared_host_ports(const Field& containers) {
  TakenHostPorts taken;
  for (const Field& container : containers.items()) take_host_ports(container["ports"], taken);
}

// Each init container is checked alone, and so is reported as the first.
void check_init_host_ports(const Field& ports) {
  TakenHostPorts taken;
  const Field list = ports.parent().parent().shown_as("initContainers[0]");
  take_host_ports(list.item(ports.parent().index()).unnamed()["ports"], taken);
}

bool needs_restart_of_finished_pod(const Field& policy) {
  return scope_of(policy).spec["restartPolicy"].text() == "Never" && !policy.is("NotRequired");
}

constexpr Rule kResizePolicyFields[] = {
    {"resourceName", unnamed, required, one_of("cpu memory")},
    {"restartPolicy", unnamed, required, one_of("NotRequired RestartContainer")},
    {"restartPolicy", until(35), when(needs_restart_of_finished_pod), unnamed,
     invalid("must be 'NotRequired' when `restartPolicy` is 'Never'")},
    {"restartPolicy", since(36), when(needs_restart_of_finished_pod), unnamed,
     invalid("must be 'NotRequired' when pod `restartPolicy` is 'Never'")},
};

constexpr Rule kResizePolicy[] = {
    {"resourceName", unnamed, unique},
    {"", unnamed, kResizePolicyFields},
};

constexpr Rule kAnyContainer[] = {
    {"name", required, dns_label},
    {"image", required},
    {"terminationMessagePolicy", required, one_of("File FallbackToLogsOnError")},
    {"ports", each, kPort},
    {"", validate_environment},
    {"", validate_mounts_and_devices},
    {"imagePullPolicy", required, one_of("Always IfNotPresent Never")},
    {"resources", if_filled, validate_container_resources},
    {"resizePolicy", each, kResizePolicy},
    {"securityContext", if_filled, validate_container_security},
};

bool has_restart_rules(const Field& field) { return scope_of(field).allows.restart_rules; }

void check_restart_action(const Field& action) {
  if (!scope_of(action).allows.restart_of_all) {
    action.check(one_of("Restart"));
  } else if (!action.is("Restart RestartAllContainers")) {
    action.unsupported(action.release().minor() < 36 ? "Restart" : "Restart RestartAllContainers");
  }
}

constexpr Rule kExitCodes[] = {
    {"operator", one_of("In NotIn")},
    {"values", until(35), max_bytes(255)},
    {"values", since(36), max_items(255)},
};

constexpr Rule kRestartRule[] = {
    {"action", check_restart_action},
    {"exitCodes", present("must be specified"), kExitCodes},
};

constexpr Step policy_for_rules = present("must specify restartPolicy when restart rules are used");

constexpr Rule kRestartSettings[] = {
    {"restartPolicy", where("restartPolicyRules"), policy_for_rules},
    {"restartPolicy", if_set, one_of("Always Never OnFailure")},
    {"restartPolicyRules", if_set, until(35), max_bytes(20)},
    {"restartPolicyRules", if_set, since(36), max_items(20)},
    {"restartPolicyRules", each, kRestartRule},
};

constexpr Rule kContainer[] = {
    {"", kAnyContainer},
    {"name", unique},
    {"", validate_hooks_and_probes},
    {"", when(has_restart_rules), kRestartSettings},
    {"restartPolicy", if_set, unless(has_restart_rules),
     forbidden("may not be set for non-init containers")},
};

void check_init_restart(const Field& container) {
  const Allowances& allows = scope_of(container).allows;
  if (!allows.restart_rules) {
    container["restartPolicy"].check(one_of("Always"));
  } else if (!is_sidecar(container.value()) || allows.restart_of_all) {
    container.check(kRestartSettings);
  } else if (const Field rules = container["restartPolicyRules"]; rules.is_filled()) {
    rules.forbidden(
        "restartPolicyRules are not allowed for init containers with restart policy Always");
  }
}

bool has_restart_policy(const Field& container) { return container["restartPolicy"].is_set(); }

bool names_one_of(const Field& name, Key list) {
  return find_item(scope_of(name).spec[list], "name", name).is_map();
}

void check_init_name(const Field& name) {
  if (names_one_of(name, "containers") || (name.is_filled() && name.is_repeat())) name.duplicate();
}

constexpr Step only_for_sidecars =
    forbidden("may not be set for init containers without restartPolicy=Always");

constexpr Rule kWithoutHooksAndProbes[] = {
    {"lifecycle", if_set, only_for_sidecars},
    {"livenessProbe", if_set, only_for_sidecars},
    {"readinessProbe", if_set, only_for_sidecars},
    {"startupProbe", if_set, only_for_sidecars},
};

bool runs_as_sidecar(const Field& container) { return is_sidecar(container.value()); }

void check_init_resize_policy(const Field& list) {
  const Allowances& allows = scope_of(list).allows;
  if (!allows.init_resize_policy) {
    list.as_struct("ResourceName RestartPolicy").invalid("must not be set for init containers");
  }
  if (allows.init_restart_on_resize || runs_as_sidecar(list.parent())) return;
  for (const Field& policy : list.items()) {
    if (const Field restart = policy["restartPolicy"]; restart.is("RestartContainer")) {
      restart.invalid("must not be set to 'RestartContainer' for non-sidecar initContainers");
    }
  }
}

constexpr Rule kInitContainer[] = {
    {"", kAnyContainer},
    {"", when(has_restart_policy), check_init_restart},
    {"restartPolicy", since(35), where("restartPolicyRules"), policy_for_rules},
    {"name", check_init_name},
    {"ports", if_filled, check_init_host_ports},
    {"", when(runs_as_sidecar), validate_hooks_and_probes},
    {"", unless(runs_as_sidecar), kWithoutHooksAndProbes},
    {"resizePolicy", if_filled, check_init_resize_policy},
};

bool names_lasting_container(const Field& name) {
  return names_one_of(name, "containers") || names_one_of(name, "initContainers");
}

void check_ephemeral_name(const Field& name) {
  if (names_lasting_container(name) || name.is_repeat()) name.duplicate();
}

void check_target(const Field& name) {
  if (!names_lasting_container(name)) report_unknown_name(name, scope_of(name).spec["containers"]);
}

constexpr Step not_for_ephemeral = forbidden("cannot be set for an Ephemeral Container");

constexpr Rule kEphemeralMount[] = {
    {"subPath", if_filled, not_for_ephemeral},
    {"subPathExpr", if_filled, not_for_ephemeral},
};

constexpr Rule kEphemeralContainer[] = {
    {"", kAnyContainer},
    {"image", validate_image_spacing},
    {"name", check_ephemeral_name},
    {"targetContainerName", if_filled, check_target},
    {"ports", when(is_given), not_for_ephemeral},
    {"resources", if_filled, not_for_ephemeral},
    {"resizePolicy", when(is_given), not_for_ephemeral},
    {"restartPolicy", if_set, not_for_ephemeral},
    {"restartPolicyRules", if_set, not_for_ephemeral},
    {"livenessProbe", if_set, not_for_ephemeral},
    {"readinessProbe", if_set, not_for_ephemeral},
    {"startupProbe", if_set, not_for_ephemeral},
    {"lifecycle", if_set, not_for_ephemeral},
    {"volumeMounts", each, kEphemeralMount},
};

constexpr Rule kContainersOfSpec[] = {
    {"containers", required, each, kContainer},
    {"containers", check_shared_host_ports},
    {"initContainers", each, kInitContainer},
    {"ephemeralContainers", each, kEphemeralContainer},
};

}  // namespace

void validate_containers(const Field& spec) { unrolled<kContainersOfSpec>(spec); }

void validate_image_spacing(const Field& image) {
  if (trim_space(image.text()).size() != image.size()) {
    image.invalid("must not have leading or trailing whitespace");
  }
}

}  // namespace usher::validation::pod
