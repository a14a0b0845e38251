#include "validation/metadata.h"
#include "validation/network/addresses.h"
#include "validation/pod/parts.h"
#include "validation/pod/pod.h"
#include "validation/unrolled.h"

namespace usher::validation::pod {
namespace {

void check_claim_source(const Field& claim) {
  const bool has_name = claim.value().find("resourceClaimName") != nullptr;
  if (has_name != (claim.value().find("resourceClaimTemplateName") != nullptr)) return;
  claim.as_struct("Name ResourceClaimName ResourceClaimTemplateName")
      .invalid(has_name ? "at most one of `resourceClaimName` or `resourceClaimTemplateName` may "
                          "be specified"
                        : "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`");
}

constexpr Rule kResourceClaim[] = {
    {"name", required, unique, dns_label},
    {"", check_claim_source},
    {"resourceClaimName", if_set, dns_subdomain},
    {"resourceClaimTemplateName", if_set, dns_subdomain},
};

void check_resource_claim(const Field& claim) {
  const Scope& scope = scope_of(claim);
  if (scope.is_pod && is_mirror(scope.metadata) && claim.release().minor() >= 32) {
    claim.shown_at("[]").forbidden("static pods do not support resource claims");
  } else {
    claim.check(kResourceClaim);
  }
}

// A template may leave it out, for the Pod's defaults to fill in.
bool matches_container_port(const Field& host_port) {
  return (!host_port.is_filled() && !scope_of(host_port).is_pod) ||
         host_port.number() == host_port.parent()["containerPort"].number();
}

constexpr Rule kOnHostNetwork[] = {
    {"ports", each, at("hostPort"),
     must(matches_container_port, "must match `containerPort` when `hostNetwork` is true")},
};

constexpr Rule kSchedulingGate[] = {
    {"name", unnamed, qualified_name},
    {"name", unnamed, unique},
};

constexpr Rule kHostnameOverride[] = {
    {"", where("setHostnameAsFQDN"),
     forbidden("may not be specified when setHostnameAsFQDN is true")},
    {"", where("hostNetwork"), forbidden("may not be specified when hostNetwork is true")},
    {"", max_bytes(64)},
    {"", dns_subdomain},
};

bool is_deadline(const Field& seconds) {
  return seconds.number() >= 1 && seconds.number() <= INT32_MAX;
}

constexpr Rule kHostAlias[] = {
    {"ip", network::new_legacy_ip},
    {"hostnames", each, dns_subdomain},
};

void check_file_keys(const Field& spec) { check_containers(spec, validate_file_key_volumes); }

// All that follows `volumes`.
constexpr Rule kSpec[] = {
    {"resourceClaims", each, check_resource_claim},
    {"", validate_containers},
    {"resources", if_set, gate("PodLevelResources"), validate_pod_resources},
    {"containers", where("hostNetwork"), each, kOnHostNetwork},
    {"restartPolicy", required, one_of("Always OnFailure Never")},
    {"dnsPolicy", required, one_of("ClusterFirstWithHostNet ClusterFirst Default None")},
    {"nodeSelector", if_set, labels},
    {"securityContext", validate_pod_security},
    {"affinity", if_set, validate_affinity},
    {"dnsConfig", validate_dns_config},
    {"readinessGates", each, at("conditionType"), qualified_name},
    {"schedulingGates", each, kSchedulingGate},
    {"topologySpreadConstraints", if_set, validate_spread_constraints},
    {"", validate_host_process},
    {"", validate_host_users},
    {"hostnameOverride", if_set, kHostnameOverride},
    {"serviceAccountName", if_filled, dns_subdomain},
    {"nodeName", if_filled, dns_subdomain},
    {"activeDeadlineSeconds", if_set,
     must(is_deadline, "must be between 1 and 2147483647, inclusive")},
    {"hostname", if_filled, dns_label},
    {"subdomain", if_filled, dns_label},
    {"tolerations", if_set, validate_tolerations},
    {"hostAliases", each, kHostAlias},
    {"priorityClassName", if_filled, dns_subdomain},
    {"runtimeClassName", if_set, dns_subdomain},
    {"preemptionPolicy", if_set, required, one_of("PreemptLowerPriority Never")},
    {"overhead", if_set, validate_pod_overhead},
    {"", validate_os},
    {"", gate("EnvFiles"), check_file_keys},
};

constexpr Rule kLabelsAndAnnotations[] = {
    {"metadata", unnamed, at("labels"), labels},
    {"metadata", unnamed, at("annotations"), annotations},
    {"", validate_annotations},
};

constexpr Rule kTemplate[] = {
    {"", kLabelsAndAnnotations},
    {"spec", validate_spec},
    {"", validate_profiles_against_annotations},
    {"spec", at("ephemeralContainers"), if_filled,
     forbidden("ephemeral containers not allowed in pod template")},
};

}  // namespace

void validate_spec(const Field& spec) {
  const ValidVolumes volumes = validate_volumes(spec["volumes"]);
  unrolled<kSpec>(spec.with(&volumes));
}

void validate_template(const Field& pod_template) {
  const Scope scope(pod_template, /*of_pod=*/false);
  unrolled<kTemplate>(pod_template.with(&scope));
}

void validate_template_metadata(const Field& pod_template) {
  const Scope scope(pod_template, /*of_pod=*/false);
  pod_template.with(&scope).check(kLabelsAndAnnotations);
}

}  // namespace usher::validation::pod
