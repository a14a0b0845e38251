#include "base/text.h"
#include "validation/paths.h"
#include "validation/pod/parts.h"
#include "validation/unrolled.h"

namespace usher::validation::pod {
namespace {

// The server prints the whole profile here.
void report_needless_seccomp_path(const Field& path) {
  path.run().errors.invalid(path.path(), path.parent().as_struct("Type LocalhostProfile").value(),
                            "can only be set when seccomp type is Localhost");
}

constexpr Rule kSeccompProfile[] = {
    {"type", required("type is required when seccompProfile is set"), one_of(kProfileTypes)},
    {"localhostProfile", where("type", "Localhost"),
     present("must be set when seccomp type is Localhost"), descending_path},
    {"localhostProfile", if_set, where_not("type", "Localhost"), report_needless_seccomp_path},
};

bool is_trimmed(const Field& name) { return trim_space(name.text()) == name.text(); }

constexpr Rule kAppArmorProfile[] = {
    {"type", required("type is required when appArmorProfile is set"), one_of(kProfileTypes)},
    {"localhostProfile", where("type", "Localhost"),
     required("must be set when AppArmor type is Localhost"),
     must(is_trimmed, "must not be padded with whitespace")},
    {"localhostProfile", where("type", "Localhost"), max_bytes(4095)},
    {"localhostProfile", if_set, where("type", "RuntimeDefault Unconfined"),
     invalid("can only be set when AppArmor type is Localhost")},
};

bool is_sysctl_name(const Field& field) {
  constexpr size_t kLongest = 253;
  const std::string_view name = field.text();
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c); };
  for (size_t i = 0; i < name.size(); ++i) {
    if (is_plain(name[i])) continue;
    if (i == 0 || i + 1 == name.size()) return false;
    const bool is_separator = name[i] == '.' || name[i] == '/';
    if (is_separator ? !is_plain(name[i - 1]) || !is_plain(name[i + 1])
                     : name[i] != '-' && name[i] != '_') {
      return false;
    }
  }
  return name.size() <= kLongest;
}

// With dots for separators, and up to any wildcard.
std::string dotted_sysctl(std::string_view written) {
  std::string name(written.substr(0, written.find('*')));
  if (name.find('/') < name.find('.')) {
    for (char& c : name) c = c == '/' ? '.' : c == '.' ? '/' : c;
  }
  return name;
}

// Why the sysctl would reach the host through a namespace that the Pod shares; null if it would
// not.
const char* clash_with_host(Value sysctl, Value spec) {
  const bool shares_network = spec["hostNetwork"].is_true();
  const bool shares_ipc = spec["hostIPC"].is_true();
  if (!shares_network && !shares_ipc) return nullptr;
  const std::string name = dotted_sysctl(sysctl["name"].text());
  if (shares_network && name.starts_with("net.")) {
    return "may not be specified when 'hostNetwork' is true";
  }
  const bool is_ipc =
      name.starts_with("fs.mqueue.") ||
      Field::is_among(
          name,
          "kernel.sem kernel.shm kernel.shmall kernel.shmmax kernel.shmmni "
          "kernel.shm_rmid_forced kernel.msg kernel.msgmax kernel.msgmnb kernel.msgmni");
  return shares_ipc && is_ipc ? "may not be specified when 'hostIPC' is true" : nullptr;
}

constexpr Rule kSysctl[] = {
    {"name", required,
     must(is_sysctl_name,
          "must have at most 253 characters and match regex "
          R"(^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$)"),
     unique},
};

void check_sysctls(const Field& list) {
  const Field& spec = list.parent().parent();
  const bool is_excused = std::ranges::any_of(list.old().items(), [&](Value sysctl) {
    return clash_with_host(sysctl, spec.old()) != nullptr;
  });
  for (const Field& sysctl : list.items()) {
    sysctl.check(kSysctl);
    const char* clash = clash_with_host(sysctl.value(), spec.value());
    if (clash && !is_excused) sysctl["name"].invalid(clash);
  }
}

void check_shared_processes(const Field& context) {
  const Value spec = context.parent().value();
  if (!spec["shareProcessNamespace"].is_true() || !spec["hostPID"].is_true()) return;
  context.parent()["shareProcessNamespace"]
      .shown_as("securityContext.shareProcessNamespace")
      .invalid("ShareProcessNamespace and HostPID cannot both be enabled");
}

void check_relabelling(const Field& policy) {
  const bool allows_mounts = policy.release().has("SELinuxMount") || !policy.old().is_null();
  policy.check(one_of(allows_mounts ? "MountOption Recursive" : "Recursive"));
}

constexpr Rule kPodSecurity[] = {
    {"fsGroup", if_set, validate_unix_id},
    {"runAsUser", if_set, validate_unix_id},
    {"runAsGroup", if_set, validate_unix_id},
    {"supplementalGroups", each, validate_unix_id},
    {"", check_shared_processes},
    {"sysctls", if_set, check_sysctls},
    {"fsGroupChangePolicy", if_set, one_of("Always OnRootMismatch")},
    {"seccompProfile", if_set, kSeccompProfile},
    {"windowsOptions", if_set, validate_windows_options},
    {"appArmorProfile", if_set, kAppArmorProfile},
    {"supplementalGroupsPolicy", if_set, one_of("Merge Strict")},
    {"seLinuxChangePolicy", if_set, check_relabelling},
};

bool has_own_users(const Field& field) { return scope_of(field).spec["hostUsers"].is_false(); }

void check_no_escalation(const Field& context) {
  if (!context.value()["allowPrivilegeEscalation"].is_false()) return;
  const auto refuse = [&](std::string_view other) {
    context
        .as_struct(
            "Capabilities{Add Drop} Privileged SELinuxOptions{User Role Type Level} "
            "WindowsOptions{GMSACredentialSpecName GMSACredentialSpec RunAsUserName HostProcess} "
            "RunAsUser RunAsGroup RunAsNonRoot ReadOnlyRootFilesystem AllowPrivilegeEscalation "
            "ProcMount SeccompProfile{Type LocalhostProfile} "
            "AppArmorProfile{Type LocalhostProfile}")
        .invalid(concatenate({"cannot set `allowPrivilegeEscalation` to false and ", other}));
  };
  if (context.value()["privileged"].is_true()) refuse("`privileged` to true");
  if (std::ranges::any_of(context.value()["capabilities"]["add"].items(),
                          [](Value added) { return added.text() == "CAP_SYS_ADMIN"; })) {
    refuse("`capabilities.Add` CAP_SYS_ADMIN");
  }
}

constexpr Rule kContainerSecurity[] = {
    {"runAsUser", if_set, validate_unix_id},
    {"runAsGroup", if_set, validate_unix_id},
    {"procMount", if_set, one_of("Default Unmasked"), if_is("Unmasked"),
     must(has_own_users, "`hostUsers` must be false to use `Unmasked`")},
    {"seccompProfile", if_set, kSeccompProfile},
    {"", check_no_escalation},
    {"windowsOptions", if_set, validate_windows_options},
    {"appArmorProfile", if_set, kAppArmorProfile},
};

void forbid_with_own_users(const Field& field) {
  field.forbidden(field.release().minor() < 34 ? "when `pod.Spec.HostUsers` is false"
                                               : "when `hostUsers` is false");
}

bool had_own_users_and_devices(const Field& spec) {
  return spec.old()["hostUsers"].is_false() && any_container(spec.old(), [](Value container) {
           return container.find("volumeDevices") != nullptr;
         });
}

constexpr Rule kWithoutDevices[] = {{"volumeDevices", if_filled, forbid_with_own_users}};

constexpr Rule kWithOwnUsers[] = {
    {"hostNetwork", if_filled, no_gate("UserNamespacesHostNetworkSupport"), forbid_with_own_users},
    {"hostPID", if_filled, shown_as("HostPID"), forbid_with_own_users},
    {"hostIPC", if_filled, shown_as("HostIPC"), forbid_with_own_users},
    {"", since(34), unless(had_own_users_and_devices), each_container<kWithoutDevices>},
};

}  // namespace

void validate_unix_id(const Field& id) {
  if (id.number() < 0 || id.number() > INT32_MAX) {
    id.invalid("must be between 0 and 2147483647, inclusive");
  }
}

void validate_pod_security(const Field& context) { unrolled<kPodSecurity>(context); }

void validate_container_security(const Field& context) { unrolled<kContainerSecurity>(context); }

void validate_host_users(const Field& spec) {
  if (has_own_users(spec)) spec.check(kWithOwnUsers);
}

}  // namespace usher::validation::pod
