// Deployment, ReplicaSet and ReplicationController: the kinds that keep a number of like Pods.

#include "base/text.h"
#include "formats/number_text.h"
#include "validation/metadata.h"
#include "validation/pod/pod.h"
#include "validation/unrolled.h"
#include "validation/workloads/common.h"
#include "validation/workloads/workloads.h"

namespace usher::validation::workloads {
namespace {

bool has_several_replicas(const Field& spec) { return spec["replicas"].number() > 1; }

constexpr Rule kReplicatedTemplate[] = {
    {"", selector_matches_template},
    {"template", pod::validate_template},
    {"", until(30), when(has_several_replicas), shared_disks_are_read_only},
};

// The server says "deployment" of a ReplicaSet too, and "ReplicaSet" of a Deployment.
void selector_and_template(const Field& spec) {
  const Field selector = spec["selector"];
  selector.check(present);
  if (selects_everything(selector)) selector.invalid("empty selector is invalid for deployment");
  if (!selector.check(label_selector)) {
    selector.invalid("invalid label selector");
    return;
  }
  unrolled<kReplicatedTemplate>(spec);
  runs_for_ever(spec, "ReplicaSet");
}

bool allows_no_surge(const Field& unavailable) {
  return is_zero_amount(unavailable.parent()["maxSurge"]);
}

constexpr Rule kRollingDeployment[] = {
    {"maxUnavailable", count_or_percent},
    {"maxSurge", count_or_percent},
    {"maxUnavailable", when(is_zero_amount), when(allows_no_surge),
     invalid("may not be 0 when `maxSurge` is 0")},
    {"maxUnavailable", at_most_all},
};

constexpr Rule kDeploymentStrategy[] = {
    {"rollingUpdate", if_set, where("type", "Recreate"),
     forbidden("may not be specified when strategy `type` is 'Recreate'")},
    {"rollingUpdate", where("type", "RollingUpdate"), kRollingDeployment},
};

void deployment_strategy_type(const Field& strategy) {
  strategy_type(strategy, "Recreate RollingUpdate");
}

// The server turns this annotation into a field that apps/v1 no longer has.
void rollback_revision(const Field& spec) {
  const Field annotation =
      spec.parent()["metadata"]["annotations"].entry("deprecated.deployment.rollback.to");
  if (!annotation.text().starts_with('-')) return;
  if (const Result<int64_t> revision = formats::parse_int(annotation.text())) {
    annotation.with_value(Value::integer(*revision))
        .shown_at("spec.rollback.version")
        .check(non_negative);
  }
}

bool outlasts_min_ready(const Field& deadline) {
  return deadline.number() > deadline.parent()["minReadySeconds"].number();
}

constexpr Rule kDeploymentSpec[] = {
    {"replicas", non_negative},
    {"", selector_and_template},
    {"strategy", deployment_strategy_type, kDeploymentStrategy},
    {"minReadySeconds", non_negative},
    {"revisionHistoryLimit", non_negative},
    {"", rollback_revision},
    {"progressDeadlineSeconds", non_negative},
    {"progressDeadlineSeconds", must(outlasts_min_ready, "must be greater than minReadySeconds")},
    {"selector", immutable},
};

constexpr Rule kDeployment[] = {{"metadata", workload_metadata}, {"spec", kDeploymentSpec}};

constexpr Rule kReplicaSetSpec[] = {
    {"replicas", non_negative},
    {"minReadySeconds", non_negative},
    {"", selector_and_template},
    {"selector", immutable},
};

constexpr Rule kReplicaSet[] = {{"metadata", workload_metadata}, {"spec", kReplicaSetSpec}};

void controller_template(const Field& spec) {
  if (!spec["template"].check(present)) return;
  spec.check(kReplicatedTemplate);
  runs_for_ever(spec, "ReplicationController");
}

constexpr Rule kControllerSpec[] = {
    {"minReadySeconds", non_negative},
    {"selector", required},
    {"replicas", non_negative},
    {"", controller_template},
};

// Such annotations mark what a ReplicaSet had, and a ReplicationController cannot express.
void non_convertible_fields(const Field& object) {
  const Field selector = object["spec"]["selector"];
  for (const Entry& mark : object["metadata"]["annotations"].old().entries()) {
    if (!mark.key.text().starts_with("non-convertible.kubernetes.io")) continue;
    const std::vector<std::string_view> parts = split(mark.key.text(), '/');
    if (parts.size() != 2) continue;
    if (parts[1].find("selector") == std::string_view::npos) {
      object["metadata"].with_value(mark.value).shown_at(parts[1]).not_found().body +=
          ": unknown non-convertible field";
    } else if (selector.has_changed()) {
      selector.invalid("cannot update non-convertible selector");
    }
  }
}

constexpr Rule kReplicationController[] = {
    {"metadata", core_object_meta<kube::subdomain_name>},
    {"spec", kControllerSpec},
    {"", on_update, non_convertible_fields},
};

}  // namespace

void validate_deployment(const Field& object) { unrolled<kDeployment>(object); }

void validate_replica_set(const Field& object) { object.check(kReplicaSet); }

void validate_replication_controller(const Field& object) { object.check(kReplicationController); }

void warn_of_replica_set(const Field& object) {
  warn_of_name_in_hostnames(object);
  if (is_new_generation(object)) pod::warn_of_template(object["spec"]["template"]);
}

void warn_of_replication_controller(const Field& object) {
  if (!object.run().is_update()) return warn_of_replica_set(object);
  // The server mixes up the two templates, and so warns of the old one.
  warn_of_replica_set(object.with_value(object.old()).with_old(object.value()));
}

}  // namespace usher::validation::workloads
