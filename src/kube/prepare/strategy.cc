#include "kube/prepare/strategy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/go_format.h"
#include "kube/prepare/defaults.h"
#include "kube/prepare/edit.h"
#include "kube/prepare/equality.h"
#include "kube/prepare/metadata.h"
#include "kube/prepare/timestamp.h"

namespace usher::kube {
namespace {

void add_finalizer(MapBuilder& object, std::string_view finalizer) {
  edit(object, "metadata",
       [&](MapBuilder& metadata) { append_once(metadata, "finalizers", finalizer); });
}

void create_namespace(MapBuilder& object, Write&) {
  defaults::namespace_label(object);
  edit(object, "spec", [](MapBuilder& spec) { append_once(spec, "finalizers", "kubernetes"); });
}

void keep_spec(MapBuilder& object, Write& write) { copy_fields(object, write.old, {"spec"}); }

// The one kind that needs no name.
void create_limit_range(MapBuilder& range, Write&) {
  edit(range, "metadata",
       [](MapBuilder& metadata) { set_default(metadata, "name", metadata["uid"]); });
}

void create_node(MapBuilder& node, Write& write) {
  const Value not_ready = make_map(
      write.arena, {{"key", str("node.kubernetes.io/not-ready")}, {"effect", str("NoSchedule")}});
  edit(node, "spec", [&](MapBuilder& spec) {
    for (Value taint : spec["taints"].items()) {
      if (same_value(taint["key"], not_ready["key"]) &&
          same_value(taint["effect"], not_ready["effect"])) {
        return;
      }
    }
    append(spec, "taints", not_ready);
  });
}

// `dataSource` and `dataSourceRef` mirror each other.
void settle_data_source(MapBuilder& spec) {
  const Value source = spec["dataSource"];
  const Value reference = spec["dataSourceRef"];
  if (reference.is_map()) {
    if (!is_blank(reference["namespace"])) {
      spec.erase("dataSourceRef");
    } else {
      return set_default(spec, "dataSource", reference);
    }
  }
  const std::string_view group = source["apiGroup"].text();
  const std::string_view kind = source["kind"].text();
  if ((group.empty() && kind == "PersistentVolumeClaim") ||
      (group == "snapshot.storage.k8s.io" && kind == "VolumeSnapshot")) {
    spec.set("dataSourceRef", source);
  } else {
    spec.erase("dataSource");
  }
}

void create_claim(MapBuilder& claim, Write& write) {
  add_finalizer(claim, "kubernetes.io/pvc-protection");
  const bool annotated =
      claim["metadata"]["annotations"].find("volume.beta.kubernetes.io/storage-class");
  const Value default_class = write.facts().default_storage_class()["metadata"]["name"];
  edit(claim, "spec", [&](MapBuilder& spec) {
    if (!annotated && default_class.is_string()) {
      set_default(spec, "storageClassName", default_class);
    }
    settle_data_source(spec);
  });
  // It is Pending only once it has been stored.
  claim.set("status", Value::empty_map());
}

void update_claim(MapBuilder& claim, Write& write) {
  edit(claim, "spec", [&](MapBuilder& spec) {
    inherit_fields(spec, write.old["spec"], {"storageClassName", "volumeName"});
    settle_data_source(spec);
  });
}

void create_volume(MapBuilder& volume, Write& write) {
  add_finalizer(volume, "kubernetes.io/pv-protection");
  edit(volume, "status", [&](MapBuilder& status) {
    status.set("lastPhaseTransitionTime", time_value(write.arena, write.context.now));
  });
}

void create_volume_attributes_class(MapBuilder& object, Write&) {
  add_finalizer(object, "kubernetes.io/vac-protection");
}

void create_ingress(MapBuilder& ingress, Write& write) {
  const Value default_class = write.facts().default_ingress_class()["metadata"]["name"];
  if (default_class.is_null()) return;
  if (ingress["metadata"]["annotations"].find("kubernetes.io/ingress.class")) return;
  edit(ingress, "spec",
       [&](MapBuilder& spec) { set_default(spec, "ingressClassName", default_class); });
}

void write_service_account(MapBuilder& account, Write&) {
  edit_each(account, "secrets", [](MapBuilder& secret) {
    for (Key key : {"kind", "namespace", "uid", "apiVersion", "resourceVersion", "fieldPath"}) {
      secret.erase(key);
    }
  });
}

void write_endpoint_slice(MapBuilder& slice, Write&) {
  edit_each(slice, "endpoints", [](MapBuilder& endpoint) { endpoint.erase("deprecatedTopology"); });
}

void raise_generation_if_changed(MapBuilder& object, const Write& write, Key metadata_field) {
  if (!same_value(object["metadata"][metadata_field], write.old["metadata"][metadata_field])) {
    raise_generation(object, write.old);
  }
}

void update_endpoint_slice(MapBuilder& slice, Write& write) {
  write_endpoint_slice(slice, write);
  raise_generation_if_changed(slice, write, "labels");
}

void update_deployment(MapBuilder& deployment, Write& write) {
  raise_generation_if_changed(deployment, write, "annotations");
}

// It has a generation only once it has changed.
void update_csi_driver(MapBuilder& driver, Write& write) {
  if (!same_value(driver["spec"], write.old["spec"])) raise_generation(driver, write.old);
}

// The annotation counts the changes of the template.
void write_daemon_set(MapBuilder& object, Write& write) {
  constexpr Key kTemplateGeneration = "deprecated.daemonset.template.generation";
  const Value source = write.old.is_null() ? write.sent : write.old;
  const std::string_view text = source["metadata"]["annotations"][kTemplateGeneration].text();
  int32_t last = 0;
  std::from_chars(text.begin(), text.end(), last);
  int64_t count = std::max(last, 1);
  const Schema& pods = *write.kind.schema->find("spec")->schema->find("template")->schema;
  if (!semantically_equal(write.arena, pods, object["spec"]["template"],
                          source["spec"]["template"])) {
    ++count;
  }
  set_annotation(object, kTemplateGeneration, Value::string(write.arena, std::to_string(count)));
}

// On UPDATE this restores what a manifest leaves out and the server requires to stay.
void write_job(MapBuilder& job, Write& write) {
  if (job["spec"]["manualSelector"].is_true()) return;
  if (!write.old.is_null() && job["spec"].find("selector")) return;
  Arena& arena = write.arena;
  const Value name = job["metadata"]["name"];
  const Value uid = job["metadata"]["uid"];
  const Value own_labels = job["spec"]["template"]["metadata"]["labels"];
  const Value labels = merged(arena,
                              make_map(arena, {{"batch.kubernetes.io/controller-uid", uid},
                                               {"batch.kubernetes.io/job-name", name},
                                               {"controller-uid", uid},
                                               {"job-name", name}}),
                              own_labels);
  auto set_labels = [&](MapBuilder& metadata) { metadata.set("labels", labels); };
  // A Job that took its template's labels shares one Go map with it, and so gains the new ones too.
  const Value job_labels = job["metadata"]["labels"];
  if (own_labels.is_map() && job_labels.is_map() &&
      job_labels.entries().data() == own_labels.entries().data()) {
    edit(job, "metadata", set_labels);
  }
  edit(job, "spec", [&](MapBuilder& spec) {
    edit(spec, "template", [&](MapBuilder& pods) { edit(pods, "metadata", set_labels); });
    edit(spec, "selector", [&](MapBuilder& selector) {
      edit(selector, "matchLabels", [&](MapBuilder& match) {
        set_default(match, "batch.kubernetes.io/controller-uid", uid);
      });
    });
  });
}

void create_signing_request(MapBuilder& request, Write& write) {
  edit(request, "spec", [&](MapBuilder& spec) {
    spec.erase("uid").erase("extra");
    set_or_omit(spec, "username", str(write.context.username));
    set_or_omit(spec, "groups", make_string_list(write.arena, write.context.groups));
  });
}

void write_crd(MapBuilder& crd, Write&) { note_storage_version(crd); }

void create_api_service(MapBuilder& service, Write& write) {
  if (service["spec"].find("service")) return;
  const Value available =
      make_map(write.arena, {{"type", str("Available")},
                             {"status", str("True")},
                             {"lastTransitionTime", time_value(write.arena, write.context.now)},
                             {"reason", str("Local")},
                             {"message", str("Local APIServices are always available")}});
  edit(service, "status", [&](MapBuilder& status) { append(status, "conditions", available); });
}

constexpr Strategy kStrategies[] = {
    {"Pod", Generation::kSpec, create_pod, update_pod},
    {"Deployment", Generation::kSpec, nullptr, update_deployment},
    {"Service", Generation::kNone, create_service, update_service},
    {"APIService", Generation::kNone, create_api_service},
    {"CSIDriver", Generation::kNone, nullptr, update_csi_driver},
    {"CertificateSigningRequest", Generation::kNone, create_signing_request, keep_spec},
    {"CronJob", Generation::kSpec},
    {"CustomResourceDefinition", Generation::kSpec, write_crd, write_crd},
    {"DaemonSet", Generation::kSpec, write_daemon_set, write_daemon_set},
    {"DeviceClass", Generation::kSpec},
    {"EndpointSlice", Generation::kContent, write_endpoint_slice, update_endpoint_slice},
    {"FlowSchema", Generation::kSpec},
    {"HorizontalPodAutoscaler", Generation::kNone, write_autoscaler, write_autoscaler},
    {"Ingress", Generation::kSpec, create_ingress},
    {"IngressClass", Generation::kSpec},
    {"Job", Generation::kSpec, write_job, write_job},
    {"LimitRange", Generation::kNone, create_limit_range},
    {"MutatingWebhookConfiguration", Generation::kContent},
    {"Namespace", Generation::kNone, create_namespace, keep_spec},
    {"NetworkPolicy", Generation::kSpec},
    {"Node", Generation::kNone, create_node},
    {"PersistentVolume", Generation::kNone, create_volume},
    {"PersistentVolumeClaim", Generation::kNone, create_claim, update_claim},
    {"PodDisruptionBudget", Generation::kSpec},
    {"PodTemplate", Generation::kContent},
    {"PriorityClass", Generation::kSpec},
    {"PriorityLevelConfiguration", Generation::kSpec},
    {"ReplicaSet", Generation::kSpec},
    {"ReplicationController", Generation::kSpec},
    {"ResourceSlice", Generation::kSpec},
    {"ServiceAccount", Generation::kNone, write_service_account, write_service_account},
    {"StatefulSet", Generation::kSpec},
    {"ValidatingAdmissionPolicy", Generation::kSpec},
    {"ValidatingAdmissionPolicyBinding", Generation::kSpec},
    {"ValidatingWebhookConfiguration", Generation::kContent},
    {"VolumeAttributesClass", Generation::kNone, create_volume_attributes_class},
};

}  // namespace

void note_storage_version(MapBuilder& crd) {
  for (Value version : crd["spec"]["versions"].items()) {
    if (!version["storage"].is_true()) continue;
    return edit(crd, "status", [&](MapBuilder& status) {
      append_once(status, "storedVersions", version["name"].text());
    });
  }
}

const Strategy& strategy_of(const Kind& kind) {
  static constexpr Strategy kCustom = {"", Generation::kContent};
  static constexpr Strategy kPlain = {};
  if (kind.origin != KindOrigin::kBuiltIn) return kCustom;
  const Strategy* found = std::ranges::find(kStrategies, kind.kind, &Strategy::kind);
  return found == std::end(kStrategies) ? kPlain : *found;
}

const ClusterFacts& Write::facts() const {
  static const ClusterFacts kNewCluster;
  return context.facts ? *context.facts : kNewCluster;
}

void Write::forbid(std::string_view cause, Path path, std::string hint) {
  if (refusal) return;
  std::string_view name = sent["metadata"]["name"].text();
  if (name.empty()) name = sent["metadata"]["generateName"].text();
  refusal = {403, "Forbidden",
             fmt::format("{} {} is forbidden: {}", kind.plural,
                         go::quote(name.empty() ? "Unknown" : name), cause),
             std::move(path), std::move(hint)};
}

}  // namespace usher::kube
