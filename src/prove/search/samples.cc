#include "prove/search/samples.h"

#include "base/text.h"
#include "document/builder.h"
#include "document/parse.h"
#include "kube/api/shape.h"

namespace usher::prove {
namespace {

using kube::SchemaType;

// `types` has a valid value of some Go types, `fields` has alternatives by "TYPE.FIELD" or "FIELD",
// and `words` is for all else.
constexpr std::string_view kSamples = R"(
types:
  v1.Container: {name: app, image: "nginx:1.27"}
  v1.EphemeralContainer: {name: debug, image: "busybox:1.37"}
  v1.PodTemplateSpec:
    metadata: {labels: {app: example}}
    spec: {containers: [{name: app, image: "nginx:1.27"}]}
  v1.LabelSelector: {matchLabels: {app: example}}
  v1.Probe: {tcpSocket: {port: 80}}
  v1.TCPSocketAction: {port: 80}
  v1.HTTPGetAction: {port: 80}
  v1.ExecAction: {command: ["true"]}
  v1.ServicePort: {port: 80}
  v1.OwnerReference: {apiVersion: apps/v1, kind: ReplicaSet, name: example, uid: "1"}
  v1.RoleRef: {kind: ClusterRole, name: view}
  v1.PolicyRule: {apiGroups: [""], resources: [pods], verbs: [get]}
  v1.IngressBackend: {service: {name: example, port: {number: 80}}}
  v1.IngressSpec: {defaultBackend: {service: {name: example, port: {number: 80}}}}
  v1.PersistentVolumeClaimSpec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  v1.PersistentVolumeSpec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}
  v1.ResourceList: {cpu: 100m}
fields:
  v1.Container.name: [app, app-2, app-3, app-4]
  v1.EphemeralContainer.name: [debug, debug-2, debug-3]
  v1.EnvVar.name: [MODE, LEVEL, COLOUR]
  v1.Volume.name: [data, data-2, data-3]
  v1.VolumeMount.name: [data, data-2, data-3]
  v1.ContainerPort.name: [http, admin, metrics]
  v1.ServicePort.name: [http, admin, metrics]
  v1.SeccompProfile.type: [RuntimeDefault, Unconfined, Localhost]
  v1.AppArmorProfile.type: [RuntimeDefault, Unconfined, Localhost]
  v1.ServiceSpec.type: [ClusterIP, NodePort, LoadBalancer, ExternalName]
  v1.Secret.type: [Opaque]
  v1.HostPathVolumeSource.type: [Directory, File]
  v1.Subject.kind: [User, Group, ServiceAccount]
  v1.RoleRef.kind: [ClusterRole, Role]
  v1.RoleRef.apiGroup: [rbac.authorization.k8s.io]
  v1.ResourceList.key: [cpu, memory, ephemeral-storage]
  v1.ResourceList.cpu: [100m, "1", "64"]
  v1.ResourceList.memory: [128Mi, 1Gi, 64Gi]
  v1.PersistentVolumeSpec.capacity: [{storage: 1Gi}]
  v1.Toleration.operator: [Equal, Exists]
  accessModes: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany]
  add: [CHOWN, KILL, NET_BIND_SERVICE]
  drop: [CHOWN, KILL, NET_RAW]
  apiGroups: [apps, batch, ""]
  clusterIP: [None]
  concurrencyPolicy: [Allow, Forbid, Replace]
  containerPort: [8080, 8081, 8082]
  dnsPolicy: [ClusterFirst, Default, ClusterFirstWithHostNet]
  effect: [NoSchedule, PreferNoSchedule, NoExecute]
  externalIPs: [192.0.2.1, 192.0.2.2, 192.0.2.3]
  externalName: [example.com]
  groups: [developers, operators, "system:authenticated"]
  host: [example.com, www.example.com, "*.example.com"]
  hosts: [example.com, www.example.com]
  hostPort: [8080, 8081, 8082]
  image: ["nginx:1.27", nginx, "nginx:latest", "example.com/app:1.0", "library/nginx:1.27",
    "example.com:5000/app", "localhost/app", example.com/app,
    "nginx@sha256:0000000000000000000000000000000000000000000000000000000000000000"]
  imagePullPolicy: [IfNotPresent, Always, Never]
  key: [example, example-2, example-3, example-4, example-5, example-6, example.com/key]
  mountPath: [/data, /data-2, /data-3]
  namespace: [example, example-2, default]
  operator: [In, NotIn, Exists, DoesNotExist]
  path: [/data, /data-2, /, data]
  pathType: [Prefix, Exact, ImplementationSpecific]
  port: [80, 81, 82]
  procMount: [Default, Unmasked]
  protocol: [TCP, UDP, SCTP]
  resources: [pods, services, configmaps]
  restartPolicy: [Always, Never, OnFailure]
  schedule: ["0 0 * * *"]
  targetPort: [8080, http]
  username: [usher, alice, "system:serviceaccount:example:example"]
  verbs: [get, list, watch]
  whenUnsatisfiable: [DoNotSchedule, ScheduleAnyway]
words: [example-4, example-5, example-6, example.com, example.com/example, /example, "1", v1,
  192.0.2.1, 192.0.2.0/24, "https://example.com", metadata.name, limits.cpu, Pod, Container,
  Always, Never, None, Default, Exists, Equal, In, Ingress, Egress, Local, Cluster, Delete, Retain,
  Recreate, RollingUpdate, OnDelete, Parallel, Filesystem, Immediate, Resource, Utilization, Fail,
  Ignore, HTTP, IPv4, linux, Memory, "True", "true", runtime/default, unconfined, Deny, CREATE,
  1h, 50%, 1, 2, 80, 1000, 3600, 30001, 0]
)";

Value samples() {
  static Arena arena;
  static const Value table = *parse_yaml(arena, kSamples);
  return table;
}

bool fits_type(Value value, const kube::Schema* schema) {
  switch (schema ? schema->type : SchemaType::kAny) {
    case SchemaType::kAny:
    case SchemaType::kIntOrString:
      return true;
    case SchemaType::kString:
      return value.is_string() && schema->format == kube::SchemaFormat::kNone;
    case SchemaType::kInteger:
    case SchemaType::kNumber:
      return value.is_int();
    case SchemaType::kMap:
      return value.is_map();
    default:
      return false;
  }
}

std::vector<Value> values_of_type(const kube::Schema* schema) {
  const auto texts = [](std::initializer_list<std::string_view> all) {
    std::vector<Value> values;
    for (const std::string_view text : all) values.push_back(Value::string(text));
    return values;
  };
  switch (schema ? schema->type : SchemaType::kString) {
    case SchemaType::kBoolean:
      return {Value::boolean(true), Value::boolean(false)};
    case SchemaType::kInteger:
    case SchemaType::kNumber:
    case SchemaType::kIntOrString:
      return {Value::integer(1), Value::integer(2)};
    case SchemaType::kQuantity:
      return texts({"1", "100m", "2", "128Mi", "1Gi"});
    case SchemaType::kString:
      break;
    default:
      return {Value::empty_map()};
  }
  switch (schema ? schema->format : kube::SchemaFormat::kNone) {
    case kube::SchemaFormat::kNone:
      return texts({"example", "example-2", "example-3"});
    case kube::SchemaFormat::kByte:
      return texts({"ZXhhbXBsZQ==", "b3RoZXI="});
    case kube::SchemaFormat::kDate:
      return texts({"2030-01-01"});
    case kube::SchemaFormat::kDuration:
      return texts({"1h", "1s"});
    case kube::SchemaFormat::kMicroDateTime:
      return texts({"2030-01-01T00:00:00.000000Z"});
    default:
      return texts({"2030-01-01T00:00:00Z", "2020-01-01T00:00:00Z"});
  }
}

}  // namespace

std::vector<Value> usual_values(const kube::Schema* parent, std::string_view name,
                                const kube::Schema* schema, Arena& arena) {
  std::vector<Value> values;
  if (schema && schema->type == SchemaType::kArray) {
    for (const Value item : usual_values(parent, name, schema->items, arena)) {
      values.push_back(make_list(arena, {item}));
    }
    return values;
  }
  const Value of_crd = schema && schema->source ? *schema->source : Value();
  if (const auto allowed = of_crd["enum"].items(); !allowed.empty()) {
    return {allowed.begin(), allowed.end()};
  }
  for (const Key key : {"default", "minimum", "maximum"}) {
    if (const Value* value = of_crd.find(key)) values.push_back(*value);
  }
  const std::string_view parent_type = parent ? parent->go_type : "";
  if (const Value* whole = schema ? samples()["types"].find(schema->go_type) : nullptr) {
    values.push_back(*whole);
  }
  const Value* own = samples()["fields"].find(concatenate({parent_type, ".", name}));
  for (const Value value : (own ? *own : samples()["fields"][name]).items()) {
    const bool is_amount = own && schema && schema->type == SchemaType::kQuantity;
    if (is_amount || fits_type(value, schema)) values.push_back(value);
  }
  for (const Value value : values_of_type(schema)) values.push_back(value);
  return values;
}

std::vector<Value> other_values(const kube::Schema* schema) {
  std::vector<Value> values;
  for (const Value word : samples()["words"].items()) {
    if (fits_type(word, schema)) values.push_back(word);
  }
  return values;
}

}  // namespace usher::prove
