#include "advice/presence.h"

#include "base/text.h"
#include "kube/api/shape.h"

namespace usher::advice {
namespace {

// Optional in Go, but validation, a plugin or a default fills them, at least in the usual case. A
// row too many only costs advice.
constexpr std::pair<std::string_view, std::string_view> kUsuallyPresent[] = {
    {"ClientIPConfig", "timeoutSeconds"},
    {"ConfigMapEnvSource", "name"},
    {"ConfigMapKeySelector", "name"},
    {"ConfigMapProjection", "name"},
    {"ConfigMapVolumeSource", "name"},
    {"CustomResourceDefinitionNames", "listKind singular"},
    {"CustomResourceDefinitionSpec", "conversion"},
    {"CustomResourceDefinitionVersion", "schema"},
    {"CustomResourceValidation", "openAPIV3Schema"},
    {"DaemonSetUpdateStrategy", "type rollingUpdate"},
    {"DeploymentStrategy", "type rollingUpdate"},
    {"EphemeralVolumeSource", "volumeClaimTemplate"},
    {"ExecAction", "command"},
    {"HPAScalingRules", "policies selectPolicy stabilizationWindowSeconds"},
    {"HorizontalPodAutoscalerSpec", "metrics minReplicas"},
    {"IngressClassSpec", "controller"},
    {"JobSpec",
     "backoffLimit completionMode completions manualSelector parallelism "
     "podReplacementPolicy selector suspend"},
    {"LocalObjectReference", "name"},
    {"MatchResources", "resourceRules"},
    {"NetworkPolicySpec", "policyTypes"},
    {"ParamRef", "parameterNotFoundAction"},
    {"PersistentVolumeClaimSpec", "accessModes"},
    {"PersistentVolumeSpec", "accessModes capacity persistentVolumeReclaimPolicy volumeMode"},
    {"PodSpec",
     "enableServiceLinks preemptionPolicy priority securityContext serviceAccount "
     "serviceAccountName terminationGracePeriodSeconds tolerations"},
    {"ReplicationControllerSpec", "selector template"},
    {"RollingUpdateDaemonSet", "maxSurge maxUnavailable"},
    {"RollingUpdateDeployment", "maxSurge maxUnavailable"},
    {"RollingUpdateStatefulSetStrategy", "partition"},
    {"RuleWithOperations", "apiGroups apiVersions operations resources"},
    {"NamedRuleWithOperations", "apiGroups apiVersions operations resources"},
    {"Secret", "type"},
    {"SecretEnvSource", "name"},
    {"SecretKeySelector", "name"},
    {"SecretProjection", "name"},
    {"SecretVolumeSource", "secretName"},
    {"ServiceSpec",
     "clusterIP clusterIPs internalTrafficPolicy ipFamilies ipFamilyPolicy ports "
     "sessionAffinity type"},
    {"SessionAffinityConfig", "clientIP"},
    {"StatefulSetPersistentVolumeClaimRetentionPolicy", "whenDeleted whenScaled"},
    {"StatefulSetSpec", "persistentVolumeClaimRetentionPolicy"},
    {"StatefulSetUpdateStrategy", "type rollingUpdate"},
    {"ValidatingAdmissionPolicyBindingSpec", "policyName validationActions"},
    {"ValidatingAdmissionPolicySpec", "matchConstraints"},
    {"VolumeResourceRequirements", "requests"},
};

std::string_view type_name(const kube::Schema& schema) {
  return schema.go_type.substr(schema.go_type.find('.') + 1);
}

bool may_lack_metadata(const InputPart& metadata, std::string_view name, const Scenario& scenario) {
  const bool is_own = metadata.path == "object.metadata" || metadata.path == "oldObject.metadata";
  if (name == "namespace") return is_own && scenario.resource && !scenario.resource->namespaced;
  if (name != "labels") {
    return contains(split("annotations deletionTimestamp finalizers ownerReferences", ' '), name);
  }
  // These get labels by default, and a template must have those of its selector.
  const std::string_view kind = scenario.kind();
  return is_own ? kind != "Namespace" && kind != "Job" && kind != "ReplicationController"
                : kind == "CronJob" && !metadata.path.starts_with("namespaceObject");
}

}  // namespace

bool may_be_absent(const InputPart& parent, std::string_view name, const Scenario& scenario) {
  // The author of a policy knows its parameters.
  if (!parent.schema || parent.path.starts_with("params") || parent.path.starts_with("request"))
    return false;
  const kube::Schema& schema = *parent.schema;
  if (schema.type == kube::SchemaType::kMap) {
    return name != "kubernetes.io/metadata.name" &&
           !(name == "storage" && parent.owner.ends_with("VolumeResourceRequirements")) &&
           !parent.path.ends_with(".capacity");
  }
  if (&schema == &kube::object_meta_schema() || type_name(schema) == "ObjectMeta") {
    return may_lack_metadata(parent, name, scenario);
  }
  const bool is_root = !contains(parent.path, '.');
  if (!schema.find(name) || schema.go_type.ends_with("Status") ||
      (is_root && contains(split("apiVersion kind metadata spec", ' '), name))) {
    return false;
  }
  for (const auto& [type, fields] : kUsuallyPresent) {
    if (type == type_name(schema) && contains(split(fields, ' '), name)) return false;
  }
  return kube::shape_of_field(&schema, name).presence != kube::Shape::Presence::kAlways;
}

bool has_linked_fields(const InputPart& parent) {
  constexpr std::string_view kIndependent[] = {"Container",  "EphemeralContainer",
                                               "ObjectMeta", "PodSecurityContext",
                                               "PodSpec",    "SecurityContext"};
  return parent.schema && parent.schema->type == kube::SchemaType::kObject &&
         !contains(kIndependent, type_name(*parent.schema));
}

}  // namespace usher::advice
