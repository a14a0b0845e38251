#include <fmt/core.h>

#include "base/text.h"
#include "kube/edit.h"
#include "validation/pod/parts.h"
#include "validation/unrolled.h"
#include "validation/values.h"

namespace usher::validation::pod {
namespace {

void check_header(const Field& header) {
  const Field name = header.unnamed()["name"].unnamed();
  const auto is_allowed = [](char c) { return is_letter(c) || is_digit(c) || c == '-'; };
  if (name.is_filled() && std::ranges::all_of(name.text(), is_allowed)) return;
  name.invalid(
      "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', "
      "regex used for validation is '[-A-Za-z0-9]+')");
}

void check_sleep(const Field& seconds) {
  const Scope& scope = scope_of(seconds);
  const int64_t grace = kube::int_or_zero(scope.spec["terminationGracePeriodSeconds"]);
  const bool allows_zero = scope.allows.zero_sleep;
  if (seconds.number() >= (allows_zero ? 0 : 1) && seconds.number() <= grace) return;
  const bool names_gate = !allows_zero && seconds.release().minor() >= 32;
  seconds.invalid(fmt::format(
      "must be {} and less than terminationGracePeriodSeconds ({}){}",
      allows_zero ? "non-negative" : "greater than 0", grace,
      names_gate ? ". Enable AllowPodLifecycleSleepActionZeroValue feature gate for zero sleep."
                 : ""));
}

constexpr Rule kExec[] = {{"command", required}};
constexpr Rule kHttpGet[] = {
    {"path", required},
    {"port", port_number_or_name},
    {"scheme", one_of("HTTP HTTPS")},
    {"httpHeaders", each, check_header},
};
constexpr Rule kSocket[] = {{"port", port_number_or_name}};
constexpr Rule kSleep[] = {{"seconds", unnamed, check_sleep}};

struct Action {
  Key name;
  Step rules;
};

constexpr Action kActions[] = {
    {"exec", kExec},
    {"httpGet", unrolled<kHttpGet>},
    {"tcpSocket", unrolled<kSocket>},
    {"grpc", kSocket},
    {"sleep", kSleep},
};

void check_handler(const Field& handler) {
  bool has_action = false;
  for (const Action& action : kActions) {
    if (!handler.value().find(action.name)) continue;
    handler[action.name].check(has_action ? forbidden("may not specify more than 1 handler type")
                                          : action.rules);
    has_action = true;
  }
  if (!has_action) handler.required("must specify a handler type");
}

constexpr Rule kProbe[] = {
    {"", check_handler},
    {"initialDelaySeconds", if_set, non_negative},
    {"timeoutSeconds", non_negative},
    {"periodSeconds", non_negative},
    {"successThreshold", non_negative},
    {"failureThreshold", non_negative},
    {"terminationGracePeriodSeconds", if_set, at_least(1, "must be greater than 0")},
};

constexpr Rule kRestartingProbe[] = {
    {"", kProbe},
    {"successThreshold", between(1, 1)("must be 1")},
};

constexpr Rule kReadinessProbe[] = {
    {"", kProbe},
    {"terminationGracePeriodSeconds", if_set, invalid("must not be set for readinessProbes")},
};

constexpr Rule kLifecycle[] = {
    {"postStart", if_set, check_handler},
    {"preStop", if_set, check_handler},
};

constexpr Rule kHooksAndProbes[] = {
    {"lifecycle", if_set, kLifecycle},
    {"livenessProbe", if_set, kRestartingProbe},
    {"readinessProbe", if_set, kReadinessProbe},
    {"startupProbe", if_set, kRestartingProbe},
};

}  // namespace

void validate_hooks_and_probes(const Field& container) { unrolled<kHooksAndProbes>(container); }

}  // namespace usher::validation::pod
