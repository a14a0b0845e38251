#include "advice/enums.h"

#include "base/text.h"

namespace usher::advice {
namespace {

struct Enum {
  std::string_view types;  // Without their version.
  std::string_view field;
  std::string_view values;
};

constexpr std::string_view kPullPolicies = "Always IfNotPresent Never";
constexpr std::string_view kEffects = "NoExecute NoSchedule PreferNoSchedule";

constexpr Enum kEnums[] = {
    {"AppArmorProfile SeccompProfile", "type", "Localhost RuntimeDefault Unconfined"},
    {"Container EphemeralContainer", "imagePullPolicy", kPullPolicies},
    {"Container EphemeralContainer", "terminationMessagePolicy", "FallbackToLogsOnError File"},
    {"Container PodSpec", "restartPolicy", "Always Never OnFailure"},
    {"ContainerPort EndpointPort NetworkPolicyPort ServicePort", "protocol", "SCTP TCP UDP"},
    {"CronJobSpec", "concurrencyPolicy", "Allow Forbid Replace"},
    {"CustomResourceDefinitionSpec", "scope", "Cluster Namespaced"},
    {"DaemonSetUpdateStrategy", "type", "OnDelete RollingUpdate"},
    {"DeploymentStrategy", "type", "Recreate RollingUpdate"},
    {"HTTPGetAction", "scheme", "HTTP HTTPS"},
    {"HTTPIngressPath", "pathType", "Exact ImplementationSpecific Prefix"},
    {"HostPathVolumeSource", "type",
     "BlockDevice CharDevice Directory DirectoryOrCreate File FileOrCreate Socket"},
    {"ImageVolumeSource", "pullPolicy", kPullPolicies},
    {"JobSpec", "completionMode", "Indexed NonIndexed"},
    {"LabelSelectorRequirement", "operator", "DoesNotExist Exists In NotIn"},
    {"MutatingWebhook ValidatingWebhook", "failurePolicy", "Fail Ignore"},
    {"NetworkPolicySpec", "policyTypes[]", "Egress Ingress"},
    {"NodeSelectorRequirement", "operator", "DoesNotExist Exists Gt In Lt NotIn"},
    {"PersistentVolumeClaimSpec PersistentVolumeSpec", "accessModes[]",
     "ReadOnlyMany ReadWriteMany ReadWriteOnce ReadWriteOncePod"},
    {"PersistentVolumeClaimSpec PersistentVolumeSpec", "volumeMode", "Block Filesystem"},
    {"PersistentVolumeSpec", "persistentVolumeReclaimPolicy", "Delete Recycle Retain"},
    {"PodOS", "name", "linux windows"},
    {"PodSecurityContext", "fsGroupChangePolicy", "Always OnRootMismatch"},
    {"PodSpec", "dnsPolicy", "ClusterFirst ClusterFirstWithHostNet Default None"},
    {"PodSpec PriorityClass", "preemptionPolicy", "Never PreemptLowerPriority"},
    {"PodStatus", "phase", "Failed Pending Running Succeeded Unknown"},
    {"PodStatus", "qosClass", "BestEffort Burstable Guaranteed"},
    {"RoleRef", "kind", "ClusterRole Role"},
    {"SecurityContext", "procMount", "Default Unmasked"},
    {"ServiceSpec", "externalTrafficPolicy", "Cluster Local"},
    {"ServiceSpec", "internalTrafficPolicy", "Cluster Local"},
    {"ServiceSpec", "sessionAffinity", "ClientIP None"},
    {"ServiceSpec", "type", "ClusterIP ExternalName LoadBalancer NodePort"},
    {"StatefulSetSpec", "podManagementPolicy", "OrderedReady Parallel"},
    {"StatefulSetUpdateStrategy", "type", "OnDelete Recreate RollingUpdate"},
    {"StorageClass", "reclaimPolicy", "Delete Retain"},
    {"StorageClass", "volumeBindingMode", "Immediate WaitForFirstConsumer"},
    {"Subject", "kind", "Group ServiceAccount User"},
    {"Taint Toleration", "effect", kEffects},
    {"Toleration", "operator", "Equal Exists Gt Lt"},
    {"TopologySpreadConstraint", "whenUnsatisfiable", "DoNotSchedule ScheduleAnyway"},
    {"VolumeMount", "mountPropagation", "Bidirectional HostToContainer None"},
};

}  // namespace

std::vector<std::string_view> allowed_values(const InputPart& field) {
  std::vector<std::string_view> values;
  if (!field.schema) return values;
  if (field.schema->source) {
    for (const Value value : (*field.schema->source)["enum"].items())
      values.push_back(value.text());
    return values;
  }
  const std::string_view type = field.owner.substr(field.owner.find('.') + 1);
  const std::string_view name = std::string_view(field.path).substr(field.path.rfind('.') + 1);
  for (const Enum& row : kEnums) {
    if (row.field == name && contains(split(row.types, ' '), type)) return split(row.values, ' ');
  }
  return values;
}

}  // namespace usher::advice
