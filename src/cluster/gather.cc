#include "cluster/gather.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "cluster/api/discovery.h"
#include "document/builder.h"
#include "kube/cluster_objects.h"
#include "kube/selector.h"
#include "policy/reader.h"

namespace usher::cluster {
namespace {

std::vector<Resource> built_in_resources(bool (*wanted)(const kube::Kind&)) {
  std::vector<Resource> resources;
  for (const kube::Kind& kind : kube::built_in_kinds()) {
    if (wanted(kind)) resources.push_back(Resource::of(kind));
  }
  return resources;
}

struct ParamChoice {
  std::string_view in_namespace;  // Empty for any.
  std::string_view name;
  kube::LabelSelector selector;

  bool chooses(Value object) const {
    const Value metadata = object["metadata"];
    return (in_namespace.empty() || in_namespace == metadata["namespace"].text()) &&
           (name.empty() ? selector.matches(metadata["labels"]) : name == metadata["name"].text());
  }
};

}  // namespace

std::vector<Resource> policy_resources() {
  return {Resource::built_in("admissionregistration.k8s.io/v1", policy::kPolicyKind),
          Resource::built_in("admissionregistration.k8s.io/v1", policy::kBindingKind)};
}

Result<std::vector<Resource>> discover_mutating_resources(const Client& client) {
  for (const std::string_view version : {"v1", "v1beta1", "v1alpha1"}) {
    const std::string api_version = concatenate({policy::kApiGroup, "/", version});
    const auto policies = discover_kind(client, api_version, policy::kMutatingPolicyKind);
    if (!policies) {
      return failure("cannot tell whether the cluster has mutating policies: {}",
                     policies.error().message);
    }
    if (*policies) {
      return std::vector{**policies, Resource::built_in(api_version, policy::kMutatingBindingKind)};
    }
  }
  return std::vector<Resource>();
}

std::vector<Resource> rbac_resources() {
  return built_in_resources(
      [](const kube::Kind& kind) { return kind.group == "rbac.authorization.k8s.io"; });
}

std::vector<Resource> plugin_resources() {
  return built_in_resources([](const kube::Kind& kind) {
    using enum kube::StoredKind;
    const std::optional<kube::StoredKind> stored = kube::stored_kind_of(kind);
    return stored && stored != kNamespace && stored != kResourceQuota && stored != kServiceCidr;
  });
}

Resource namespace_resource() { return Resource::built_in("v1", "Namespace"); }

Resource crd_resource() {
  return Resource::built_in("apiextensions.k8s.io/v1", "CustomResourceDefinition");
}

Diagnostic listing_failure(const Resource& resource, const Diagnostic& cause) {
  return failure("cannot list {}: {}", resource.name(), cause.message);
}

Result<std::vector<Document>> fetch_all(const Client& client, const Resource& resource,
                                        std::string_view in_namespace,
                                        const std::function<bool(Value)>& keep) {
  std::vector<Document> documents;
  Arena arena;
  const Result<std::string> listed = client.list(resource, {in_namespace}, [&](Value object) {
    if (keep && !keep(object)) return true;
    arena.reset();
    object = with_field(arena, object, "metadata",
                        MapBuilder(arena, object["metadata"], 0).erase("managedFields").build());
    documents.push_back(document_of(make_manifest(object, resource.place_of(object), 0)));
    return true;
  });
  if (!listed) return listing_failure(resource, listed.error());
  return documents;
}

std::vector<ParamUse> param_uses(std::span<const Document> documents) {
  // By whether the policy is a mutating one, and by its name.
  std::multimap<std::pair<bool, std::string_view>, Value> references;
  for (const Document& document : documents) {
    const Manifest& manifest = *manifest_of(document);
    const bool is_mutating = policy::is_mutating_binding(manifest);
    if (!is_mutating && !policy::is_binding(manifest)) continue;
    const Value spec = manifest.value()["spec"];
    references.emplace(std::pair(is_mutating, spec["policyName"].text()), spec["paramRef"]);
  }
  std::map<policy::ParamKind, ParamUse> by_kind;
  for (const Document& document : documents) {
    const Manifest& manifest = *manifest_of(document);
    const bool is_mutating = policy::is_mutating_policy(manifest);
    const Value kind = manifest.value()["spec"]["paramKind"];
    if (!(is_mutating || policy::is_policy(manifest)) || !kind.is_map()) continue;
    const policy::ParamKind name = {kind["apiVersion"].text(), kind["kind"].text()};
    ParamUse& use = by_kind.emplace(name, ParamUse{name.api_version, name.kind}).first->second;
    const auto [first, last] = references.equal_range({is_mutating, document.name()});
    use.has_unbound_policy |= first == last;
    for (auto one = first; one != last; ++one) {
      if (one->second.is_map()) use.references.push_back(one->second);
    }
  }
  std::vector<ParamUse> uses;
  uses.reserve(by_kind.size());
  for (auto& [name, use] : by_kind) uses.push_back(std::move(use));
  return uses;
}

Result<std::vector<Document>> fetch_params(const Client& client, const Resource& resource,
                                           std::span<const Value> references,
                                           std::string_view only_namespace) {
  std::vector<ParamChoice> choices;
  std::set<std::string_view> namespaces;
  for (const Value reference : references) {
    std::string_view in_namespace = reference["namespace"].text();
    if (in_namespace.empty()) in_namespace = only_namespace;
    if (!resource.namespaced) in_namespace = "";
    namespaces.insert(in_namespace);
    choices.push_back(
        {in_namespace, reference["name"].text(), kube::LabelSelector(reference["selector"])});
  }
  if (namespaces.contains("")) namespaces = {""};
  const auto is_chosen = [&choices](Value object) {
    return std::ranges::any_of(choices, [object](const auto& one) { return one.chooses(object); });
  };
  std::vector<Document> params;
  for (const std::string_view in_namespace : namespaces) {
    const Result<std::vector<Document>> some = fetch_all(client, resource, in_namespace, is_chosen);
    if (!some) return some.error();
    params.insert(params.end(), some->begin(), some->end());
  }
  return params;
}

}  // namespace usher::cluster
