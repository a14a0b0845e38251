#include "validation/storage/volumes.h"

#include <fmt/core.h>

#include "base/go_format.h"
#include "base/text.h"
#include "validation/metadata.h"
#include "validation/paths.h"
#include "validation/storage/sources.h"
#include "validation/unrolled.h"
#include "validation/values.h"

namespace usher::validation::storage {
namespace {

// As opposed to a template.
bool is_in_pod(const Field& field) { return field.run().request.resource->is("", "Pod"); }

bool is_negative_size(const Field& size) { return quantity_of(size).sign() < 0; }

constexpr Rule kEmptyDir[] = {
    {"sizeLimit", if_set, when(is_negative_size),
     forbidden("SizeLimit field must be a valid resource quantity")},
};

constexpr Rule kGitRepo[] = {{"repository", required}, {"directory", descending_path}};

constexpr Rule kClaimSource[] = {{"claimName", required}};

constexpr Rule kInlineCsiSecret[] = {
    {"name", required},
    {"", unnamed, at("name"), if_filled, dns_subdomain},
};

constexpr Rule kInlineCsi[] = {
    {"driver", csi_driver_name},
    {"nodePublishSecretRef", if_set, kInlineCsiSecret},
};

// Nothing is excused here.
void claim_template_spec(const Field& spec) { validate_claim_spec(spec.with_old({})); }

constexpr Rule kClaimTemplate[] = {
    {"metadata", template_object_meta},
    {"spec", claim_template_spec},
};

void generated_claim_name(const Field& source) {
  const std::string_view pod = source.root().value()["metadata"]["name"].text();
  const Field volume = source.parent()["name"];
  if (pod.empty() || !volume.is_filled()) return;
  const std::string claim = concatenate({pod, "-", volume.text()});
  for (const std::string& fault : formats::dns1123_subdomain_faults(claim)) {
    volume.invalid(fmt::format("PVC name {}: {}", go::quote(claim), fault));
  }
}

constexpr Rule kEphemeral[] = {
    {"volumeClaimTemplate", present, kClaimTemplate},
    {"", when(is_in_pod), generated_claim_name},
};

constexpr Rule kImageSource[] = {
    {"reference", when(is_in_pod), required},
    {"pullPolicy", required, one_of("Always IfNotPresent Never")},
};

constexpr Rule kExtraIscsi[] = {{"", extra_source}, {"", iscsi_volume_name}};
constexpr Rule kExtraDownwardApi[] = {{"", shown_as("downwarAPI"), extra_source}};

constexpr SourceType kVolumeSources[] = {
    {"emptyDir", kEmptyDir},
    {"hostPath", host_path},
    {"gitRepo", kGitRepo},
    {"gcePersistentDisk", gce_disk},
    {"awsElasticBlockStore", aws_disk},
    {"secret", secret_files},
    {"nfs", nfs},
    {"iscsi", inline_iscsi, kExtraIscsi},
    {"glusterfs", gluster_fs},
    {"flocker", flocker},
    {"persistentVolumeClaim", kClaimSource},
    {"rbd", rbd},
    {"cinder", cinder},
    {"cephfs", ceph_fs, extra_ceph_fs},
    {"quobyte", quobyte},
    {"downwardAPI", downward_api_files, kExtraDownwardApi},
    {"fc", fibre_channel},
    {"flexVolume", flex_volume},
    {"configMap", config_map_files},
    {"azureFile", azure_file},
    {"vsphereVolume", vsphere},
    {"photonPersistentDisk", photon_disk},
    {"portworxVolume", portworx},
    {"azureDisk", azure_disk},
    {"storageos", storage_os},
    {"projected", projected_files},
    {"scaleIO", scale_io},
    {"csi", kInlineCsi},
    {"ephemeral", kEphemeral},
    {"image", kImageSource},
};

void warn_of_git_repo(const Field& source) {
  const bool is_disabled =
      source.release().minor() >= 33 && !source.release().has("GitRepoVolumeDriver");
  source.warn(is_disabled ? "deprecated in v1.11, and disabled by default in v1.33+"
                          : "deprecated in v1.11");
}

constexpr Rule kVolumeWarnings[] = {
    {"", warn_of_retired_source},
    {"gitRepo", if_set, warn_of_git_repo},
    {"flocker", if_set, warn("deprecated in v1.22, non-functional in v1.25+")},
    {"quobyte", if_set, warn("deprecated in v1.22, non-functional in v1.25+")},
    {"ephemeral", if_set, at("volumeClaimTemplate"), at("spec"), warn_of_claim_spec},
};

constexpr Rule kVolumeListWarnings[] = {
    {"", each, kVolumeWarnings},
    {"", since(32), each, warn_of_overlapping_files},
};

}  // namespace

void validate_volume_source(const Field& volume) { check_one_source(volume, kVolumeSources); }

void warn_of_volumes(const Field& list) { unrolled<kVolumeListWarnings>(list); }

}  // namespace usher::validation::storage
