#include "cluster/snapshot.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cluster/api/discovery.h"
#include "cluster/crds.h"
#include "cluster/gather.h"
#include "document/builder.h"
#include "document/manifest.h"
#include "kube/secret.h"

namespace usher::cluster {
namespace {

Document without_data(const Document& secret) {
  Arena arena;
  MapBuilder object(arena, manifest_of(secret)->value());
  MapBuilder metadata(arena, object["metadata"]);
  MapBuilder annotations(arena);
  for (const auto& [key, value] : metadata["annotations"].entries()) {
    if (!kube::repeats_secret_values(key.text())) annotations.add(key.text(), value);
  }
  metadata.erase("annotations");
  if (!annotations.entries().empty()) metadata.add("annotations", annotations.build());
  object.erase("data").erase("stringData").set("metadata", metadata.build());
  return document_of(make_manifest(object.build(), secret.file(), 0));
}

// Usage changes with every Pod, and the version with it, so that no two snapshots would be equal.
Document without_usage(const Document& quota) {
  Arena arena;
  MapBuilder object(arena, manifest_of(quota)->value());
  object.set("metadata", MapBuilder(arena, object["metadata"]).erase("resourceVersion").build());
  return document_of(make_manifest(object.erase("status").build(), quota.file(), 0));
}

class SnapshotTaker {
 public:
  SnapshotTaker(const Client& client, SecretData secrets, Snapshot& snapshot)
      : client_(client), secrets_(secrets), snapshot_(snapshot) {}

  void take() {
    for (const Resource& resource : policy_resources()) add(fetch_all(client_, resource));
    add_mutating_policies();
    const std::vector<ParamUse> uses = param_uses(snapshot_.documents);
    add_crds();
    add_aggregated_groups();
    add(fetch_all(client_, namespace_resource()));
    for (const ParamUse& use : uses) add_params(use);
    for (const Resource& resource : rbac_resources()) add(fetch_all(client_, resource));
    for (const Resource& resource : plugin_resources()) add(fetch_all(client_, resource));
    add_quotas();
    if (snapshot_.kubernetes_minor >= 33) {
      add(fetch_all(client_, Resource::built_in("networking.k8s.io/v1", "ServiceCIDR")));
    }
    // They change no verdict of usher's, but `check` says that they might change the cluster's.
    for (const char* kind : {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}) {
      const auto webhooks =
          fetch_all(client_, Resource::built_in("admissionregistration.k8s.io/v1", kind));
      webhooks ? add(webhooks) : snapshot_.notices.push_back(webhooks.error());
    }
  }

 private:
  void add_mutating_policies() {
    const Result<std::vector<Resource>> resources = discover_mutating_resources(client_);
    if (!resources) return add(resources.error());
    for (const Resource& resource : *resources) add(fetch_all(client_, resource));
  }

  void add_crds() {
    Result<std::vector<Document>> crds = fetch_all(client_, crd_resource(), "", is_established);
    if (!crds) return add(crds.error());
    for (Document& crd : *crds) {
      if (has_usable_schemas(crd)) continue;
      crd = without_schemas(crd);
      snapshot_.notices.push_back(
          {"this CRD has no structural schema, so the snapshot gives it one that takes anything",
           crd.file()});
    }
    add(std::move(crds));
  }

  void add_quotas() {
    Result<std::vector<Document>> quotas =
        fetch_all(client_, Resource::built_in("v1", "ResourceQuota"));
    if (quotas) std::ranges::transform(*quotas, quotas->begin(), without_usage);
    add(std::move(quotas));
  }

  void add_aggregated_groups() {
    const Result<std::vector<std::string>> versions = discover_versions(client_);
    if (!versions) return snapshot_.gaps.push_back(versions.error());
    std::set<std::string_view> groups;
    for (const std::string& version : *versions) {
      groups.insert(kube::split_api_version(version).group);
    }
    for (const kube::Kind& kind : kube::built_in_kinds()) groups.erase(kind.group);
    for (const Document& document : snapshot_.documents) {
      if (document.kind() != "CustomResourceDefinition") continue;
      groups.erase(manifest_of(document)->value()["spec"]["group"].text());
    }
    snapshot_.aggregated_groups.assign(groups.begin(), groups.end());
  }

  void add_params(const ParamUse& use) {
    if (use.references.empty()) return;
    const auto resource = discover_kind(client_, use.api_version, use.kind);
    if (!resource) {
      return add(failure("cannot find the paramKind {} {}: {}", use.api_version, use.kind,
                         resource.error().message));
    }
    if (!*resource) return;
    Result<std::vector<Document>> params = fetch_params(client_, **resource, use.references);
    const bool is_secret = use.api_version == "v1" && use.kind == "Secret";
    if (params && !params->empty() && is_secret && secrets_ == SecretData::kLeftOut) {
      std::ranges::transform(*params, params->begin(), without_data);
      snapshot_.lacks_secret_data = true;
      snapshot_.notices.push_back(
          failure("the data of {} among the parameters is left out, so expressions that read it "
                  "will fail; --secrets includes it",
                  counted(params->size(), "Secret")));
    }
    add(std::move(params));
  }

  void add(Result<std::vector<Document>> documents) {
    if (!documents) return snapshot_.gaps.push_back(documents.error());
    std::ranges::sort(*documents, {}, [](const Document& document) {
      return std::pair(document.namespace_name(), document.name());
    });
    // An object may be a parameter in two versions, or also be a part of the rest.
    for (const Document& document : *documents) {
      const std::string_view group = kube::split_api_version(document.api_version()).group;
      if (taken_.insert(concatenate({group, "/", document.file()})).second) {
        snapshot_.documents.push_back(document);
      }
    }
  }

  const Client& client_;
  const SecretData secrets_;
  Snapshot& snapshot_;
  std::set<std::string> taken_;
};

}  // namespace

Result<Snapshot> take_snapshot(const Client& client, SecretData secrets) {
  const Result<int> minor = discover_minor_version(client);
  if (!minor) return minor.error();
  Snapshot snapshot = {*minor};
  SnapshotTaker(client, secrets, snapshot).take();
  return snapshot;
}

}  // namespace usher::cluster
