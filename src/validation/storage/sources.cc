#include "validation/storage/sources.h"

#include <algorithm>

#include "base/text.h"
#include "validation/map_lookup.h"
#include "validation/paths.h"
#include "validation/unrolled.h"

namespace usher::validation::storage {
namespace {

constexpr Step kPartition = between(0, 255)("must be between 1 and 255, inclusive");

constexpr Rule kAwsDisk[] = {{"volumeID", required}, {"partition", kPartition}};

void azure_disk_uri(const Field& uri) {
  if (uri.parent()["kind"].is("Managed")) {
    if (uri.text().starts_with("/subscriptions/")) return;
    uri.unsupported(
        "/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/"
        "{disk-id}");
  } else if (!uri.text().starts_with("https://")) {
    uri.unsupported(
        "https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd");
  }
}

constexpr Rule kAzureDisk[] = {
    {"diskName", required},
    {"diskURI", required},
    {"cachingMode", one_of("None ReadOnly ReadWrite")},
    {"kind", one_of("Dedicated Managed Shared")},
    {"diskURI", azure_disk_uri},
};

constexpr Rule kAzureFile[] = {
    {"secretName", required},
    {"shareName", required},
    {"secretNamespace", if_set, required},
};

// Only a PersistentVolume's references have a namespace.
bool is_in_schema(const Field& field) { return field.schema() != nullptr; }

constexpr Rule kSourceSecret[] = {{"name", required}, {"namespace", when(is_in_schema), required}};

constexpr Rule kCinder[] = {{"volumeID", required}, {"secretRef", if_set, kSourceSecret}};

constexpr Rule kFibreChannel[] = {
    {"targetWWNs", where_not("wwids"),
     required("must specify either targetWWNs or wwids, but not both")},
    {"targetWWNs", if_filled, where("wwids"),
     invalid("targetWWNs and wwids can not be specified simultaneously")},
    {"lun", where("targetWWNs"), present("lun is required if targetWWNs is specified"),
     between(0, 255)},
};

void flex_option(const Field& option) {
  const std::string_view key = option.name();
  const std::string domain = "." + to_lower(key.substr(0, key.find('/')));
  if (domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io")) {
    option.with_value(Value::string(key))
        .invalid("kubernetes.io and k8s.io namespaces are reserved");
  }
}

constexpr Rule kFlexVolume[] = {{"driver", required}, {"options", each_value, flex_option}};

constexpr Rule kGceDisk[] = {{"pdName", required}, {"partition", kPartition}};

constexpr Rule kGlusterFs[] = {
    {"endpoints", required},
    {"path", required},
    {"endpointsNamespace", if_set, if_empty,
     invalid("if the endpointnamespace is set, it must be a valid namespace name")},
    {"endpointsNamespace", if_filled, dns_label},
};

constexpr Rule kHostPath[] = {
    {"path", required, no_backsteps},
    {"type", where("path"),
     one_of(" BlockDevice CharDevice Directory DirectoryOrCreate File FileOrCreate Socket")},
};

bool is_absolute(const Field& path) { return path.text().starts_with('/'); }

constexpr Rule kNfs[] = {
    {"server", required},
    {"path", required},
    {"path", must(is_absolute, "must be an absolute path")},
};

// What Go's net.SplitHostPort accepts. Either part may be empty.
bool is_host_and_port(std::string_view text) {
  constexpr size_t kNowhere = std::string_view::npos;
  const size_t colon = text.rfind(':');
  if (colon == kNowhere || text.find_first_of("[]", colon) != kNowhere) return false;
  const std::string_view host = text.substr(0, colon);
  return host.starts_with('[') ? host.ends_with(']') && host.find_first_of("[]", 1) == colon - 1
                               : host.find_first_of(":[]") == kNowhere;
}

void quobyte_registry(const Field& registry) {
  constexpr std::string_view kDetail =
      "must be a host:port pair or multiple pairs separated by commas";
  const Field tenant = registry.parent()["tenant"];
  if (!registry.is_filled()) {
    registry.required(kDetail);
  } else if (tenant.size() > 64) {
    tenant.required("must be a UUID and may not exceed a length of 64 characters");
  } else if (!std::ranges::all_of(split(registry.text(), ','), is_host_and_port)) {
    registry.invalid(kDetail);
  }
}

constexpr Rule kQuobyte[] = {{"registry", quobyte_registry}, {"volume", required}};

constexpr Rule kRbd[] = {{"monitors", required}, {"image", required}};

constexpr Rule kScaleIo[] = {{"gateway", required}, {"system", required}, {"volumeName", required}};

constexpr Rule kStorageOs[] = {
    {"volumeName", required, dns_label},
    {"volumeNamespace", if_filled, dns_label},
    {"secretRef", if_set, kSourceSecret},
};

constexpr Rule kRetiredSources[] = {
    {"cephfs", if_set, warn("deprecated in v1.28, non-functional in v1.31+")},
    {"photonPersistentDisk", if_set, warn("deprecated in v1.11, non-functional in v1.16+")},
    {"scaleIO", if_set, warn("deprecated in v1.16, non-functional in v1.22+")},
    {"storageos", if_set, shown_as("storageOS"),
     warn("deprecated in v1.22, non-functional in v1.25+")},
    {"glusterfs", if_set, warn("deprecated in v1.25, non-functional in v1.26+")},
    {"rbd", if_set, warn("deprecated in v1.28, non-functional in v1.31+")},
};

}  // namespace

void check_one_source(const Field& holder, std::span<const SourceType> types) {
  const MapLookup fields(holder.value());
  bool has_source = false;
  for (const SourceType& type : types) {
    if (fields[type.name].is_null()) continue;
    holder[type.name].check(has_source ? type.if_extra : type.rules);
    has_source = true;
  }
  if (!has_source) holder.required("must specify a volume type");
}

void warn_of_retired_source(const Field& holder) { unrolled<kRetiredSources>(holder); }

void aws_disk(const Field& source) { source.check(kAwsDisk); }
void azure_disk(const Field& source) { source.check(kAzureDisk); }
void azure_file(const Field& source) { source.check(kAzureFile); }
void ceph_fs(const Field& source) { source["monitors"].check(required); }
void extra_ceph_fs(const Field& source) { source.shown_as("cephFS").check(extra_source); }
void cinder(const Field& source) { source.check(kCinder); }
void fibre_channel(const Field& source) { source.check(kFibreChannel); }
void flex_volume(const Field& source) { source.check(kFlexVolume); }
void gce_disk(const Field& source) { source.shown_as("persistentDisk").check(kGceDisk); }
void gluster_fs(const Field& source) { source.check(kGlusterFs); }
void host_path(const Field& source) { source.check(kHostPath); }
void nfs(const Field& source) { source.check(kNfs); }
void photon_disk(const Field& source) { source["pdID"].check(required); }
void portworx(const Field& source) { source["volumeID"].check(required); }
void quobyte(const Field& source) { source.check(kQuobyte); }
void rbd(const Field& source) { source.check(kRbd); }
void scale_io(const Field& source) { source.check(kScaleIo); }
void storage_os(const Field& source) { source.check(kStorageOs); }
void vsphere(const Field& source) { source["volumePath"].check(required); }

void flocker(const Field& source) {
  const Field name = source["datasetName"];
  const bool has_uuid = source["datasetUUID"].is_filled();
  if (!name.is_filled() && !has_uuid) {
    source.required("one of datasetName and datasetUUID is required");
  } else if (name.is_filled() && has_uuid) {
    source.with_value(Value::string("resource"))
        .invalid("datasetName and datasetUUID can not be specified simultaneously");
  }
  if (contains(name.text(), '/')) name.invalid("must not contain '/'");
}

void csi_driver_name(const Field& name) {
  if (!name.check(required) && name.release().minor() >= 35) return;
  name.check(max_bytes(63));
  name.invalid_for_each(formats::dns1123_subdomain_faults(to_lower(name.text())));
}

}  // namespace usher::validation::storage
