#include <fmt/core.h>

#include "base/go_format.h"
#include "base/text.h"
#include "document/builder.h"
#include "validation/paths.h"
#include "validation/pod/parts.h"
#include "validation/storage/volumes.h"
#include "validation/unrolled.h"

namespace usher::validation::pod {
namespace {

// An ephemeral volume's claim is named "POD-VOLUME". A template has no name to build on.
std::string_view name_for_claims(const Field& field) {
  const Scope& scope = scope_of(field);
  return scope.is_pod ? scope.metadata["name"].text() : "";
}

bool is_ephemeral(const Field& name) { return name.parent().value()["ephemeral"].is_map(); }

void check_generated_claim_name(const Field& name) {
  if (name_for_claims(name).empty() || !name.is_filled()) return;
  // The server never gets to `ephemeral` in a volume with another source.
  const size_t fields_allowed = name.parent()["image"].is_set() ? 3 : 2;
  if (name.parent().size() > fields_allowed) return;
  const std::string claim = concatenate({name_for_claims(name), "-", name.text()});
  for (const std::string& fault : formats::dns1123_subdomain_faults(claim)) {
    name.invalid(fmt::format("PVC name {}: {}", go::quote(claim), fault));
  }
}

bool is_generated_claim(const Field& claim) {
  const std::string_view pod = name_for_claims(claim);
  const std::string_view name = claim.text();
  if (pod.empty() || !name.starts_with(pod) || !name.substr(pod.size()).starts_with('-')) {
    return false;
  }
  const Field volume = claim.with_value(Value::string(name.substr(pod.size() + 1)));
  return find_item(scope_of(claim).spec["volumes"], "name", volume)["ephemeral"].is_map();
}

constexpr Rule kVolume[] = {
    {"", storage::validate_volume_source},
    {"name", when(is_ephemeral), check_generated_claim_name},
    {"name", required, dns_label},
};

constexpr Rule kClaimOfVolume[] = {
    {"persistentVolumeClaim", if_set, at("claimName"), when(is_generated_claim),
     invalid("must not reference a PVC that gets created for an ephemeral volume")},
};

Value volume_named(const Field& name) {
  return find_item(name.context<ValidVolumes>().list, "name", name);
}

void check_volume_exists(const Field& name) {
  if (volume_named(name).is_null()) report_unknown_name(name, scope_of(name).spec["volumes"]);
}

// Of a field of a mount or a device.
Value container_of(const Field& field) { return field.parent().parent().parent().value(); }

bool is_in_list(const Field& field, Key list, std::string_view key) {
  return find_item(container_of(field)[list], key, field).is_map();
}
bool is_device_name(const Field& name) { return is_in_list(name, "volumeDevices", "name"); }
bool is_device_path(const Field& path) { return is_in_list(path, "volumeDevices", "devicePath"); }
bool is_mount_name(const Field& name) { return is_in_list(name, "volumeMounts", "name"); }
bool is_mount_path(const Field& path) { return is_in_list(path, "volumeMounts", "mountPath"); }

bool is_unprivileged(const Field& field) {
  return !container_of(field)["securityContext"]["privileged"].is_true();
}

bool propagates(const Field& field) {
  const Field propagation = field.parent()["mountPropagation"];
  return propagation.is_set() && !propagation.is("None");
}

constexpr Rule kPropagation[] = {
    {"", one_of("Bidirectional HostToContainer None")},
    {"", if_is("Bidirectional"), when(is_unprivileged),
     forbidden("Bidirectional mount propagation is available only to privileged containers")},
};

constexpr Rule kRecursiveReadOnly[] = {
    {"", where_not("readOnly"), forbidden("may only be specified when readOnly is true")},
    {"", when(propagates),
     forbidden("may only be specified when mountPropagation is None or not specified")},
};

// The server leaves the mount's index out of these faults.
template <const auto& table>
void without_index(const Field& field) {
  field.parent().unnamed()[field.name()].check(table);
}

constexpr Rule kSubPath[] = {{"", descending_path}};
constexpr Rule kRecursion[] = {
    {"", one_of("Disabled Enabled IfPossible"), if_is_not("Disabled"), kRecursiveReadOnly},
};

bool is_beside_devices(const Field& mount) {
  return mount.parent().parent().value().find("volumeDevices") != nullptr;
}

constexpr Rule kApartFromDevices[] = {
    {"name", when(is_device_name), invalid("must not already exist in volumeDevices")},
    {"mountPath", when(is_device_path),
     invalid("must not already exist as a path in volumeDevices")},
};

constexpr Rule kMount[] = {
    {"name", required},
    {"name", check_volume_exists},
    {"mountPath", required},
    {"mountPath", when(repeats), invalid("must be unique")},
    {"", when(is_beside_devices), kApartFromDevices},
    {"subPath", if_filled, without_index<kSubPath>},
    {"subPathExpr", if_filled, where("subPath"),
     invalid("subPathExpr and subPath are mutually exclusive")},
    {"subPathExpr", if_filled, without_index<kSubPath>},
    {"mountPropagation", if_set, without_index<kPropagation>},
    {"recursiveReadOnly", if_set, without_index<kRecursion>},
};

bool can_be_block_device(const Field& name) {
  const Value volume = volume_named(name);
  return volume.find("persistentVolumeClaim") || volume.find("ephemeral");
}

bool steps_back(const Field& path) { return has_backstep(path.text()); }

constexpr Rule kDevice[] = {
    {"name", required, when(repeats), invalid("must be unique")},
    {"name", check_volume_exists,
     must(can_be_block_device,
          "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode")},
    {"devicePath", required},
    {"devicePath", unless(steps_back), when(repeats), invalid("must be unique")},
    {"devicePath", when(steps_back), invalid("can not contain backsteps ('..')")},
    {"name", when(is_mount_name), invalid("must not already exist in volumeMounts")},
    {"devicePath", when(is_mount_path),
     invalid("must not already exist as a path in volumeMounts")},
};

constexpr Rule kMountsAndDevices[] = {
    {"volumeMounts", each, kMount},
    {"volumeDevices", each, kDevice},
};

}  // namespace

// An invalid volume does not take its name: it cannot be mounted, and has no duplicate.
ValidVolumes validate_volumes(const Field& list) {
  ListBuilder valid(list.arena(), list.size());
  // By the index of the first volume with the name.
  ArenaVector<bool> is_taken(list.arena(), list.size());
  for (const Field& volume : list.items()) {
    is_taken.push_back(false);
    const bool is_valid = volume.check(unrolled<kVolume>);
    const Field name = volume["name"];
    const size_t first = list.run().lists.find(list.value(), "name", name.value()).value();
    if (is_taken[first]) {
      name.duplicate();
    } else if (is_valid) {
      is_taken[first] = true;
      valid.push_back(volume.value());
    }
    unrolled<kClaimOfVolume>(volume);
  }
  return {valid.build()};
}

void validate_mounts_and_devices(const Field& container) { unrolled<kMountsAndDevices>(container); }

}  // namespace usher::validation::pod
