#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "document/value.h"
#include "kube/api/kind.h"
#include "kube/api/release.h"

namespace usher::kube {

enum class Verb : uint8_t { kCreate, kUpdate, kDelete, kConnect };

// In the order of Verb.
inline constexpr std::string_view kVerbNames[] = {"CREATE", "UPDATE", "DELETE", "CONNECT"};

constexpr std::string_view name_of(Verb verb) { return kVerbNames[static_cast<size_t>(verb)]; }

constexpr std::optional<Verb> parse_verb(std::string_view name) {
  for (size_t i = 0; i < std::size(kVerbNames); ++i) {
    if (kVerbNames[i] == name) return static_cast<Verb>(i);
  }
  return std::nullopt;
}

struct KindName {
  std::string_view group;
  std::string_view version;
  std::string_view kind;

  bool operator==(const KindName&) const = default;
};

// One request on its way through the server. Each stage may replace `object`. Borrows all that it
// holds.
struct AdmissionRequest {
  Verb verb = Verb::kCreate;
  // The resource in the version that was asked for, and the kind of what was sent to it.
  const Kind* resource = nullptr;
  KindName kind;
  std::string_view subresource;
  // A Namespace's is its own name.
  std::string_view namespace_name;
  std::string_view name;

  Value object;
  Value old_object;
  // Of an UPDATE whose object is a manifest, and not an export from a cluster: what the server
  // once added, and the manifest lacks, is to be taken from the old object.
  bool restores_added_fields = false;
  // Of an UPDATE of `scale`, whose two objects are Scales: the workload as it is stored.
  Value scaled;
  // The version that the objects are in: `resource`, unless a webhook's review was converted.
  const Kind* object_version = nullptr;

  Value user;  // As `request.userInfo`.
  bool dry_run = false;
  Value options;
  int64_t now = 0;                    // Unix seconds.
  Release release = kDefaultRelease;  // Of the server that is asked.
  Value service_ranges;               // For a Service: ClusterObjects::default_service_ranges().

  bool is_for_namespace() const { return resource->is("", "Namespace"); }
  // False for a Scale, an Eviction and the like, which have one version whatever the resource's.
  bool carries_the_resource() const {
    return kind == KindName{resource->group, resource->version, resource->kind};
  }
};

// A CREATE of `object`, in the namespace that it names or else in the default one.
inline AdmissionRequest creation_of(const Kind& kind, Value object,
                                    std::string_view default_namespace) {
  const std::string_view name = object["metadata"]["name"].text();
  std::string_view in_namespace = object["metadata"]["namespace"].text();
  if (in_namespace.empty()) in_namespace = default_namespace;
  if (!kind.namespaced) in_namespace = kind.is("", "Namespace") ? name : "";
  return {.resource = &kind,
          .kind = {kind.group, kind.version, kind.kind},
          .namespace_name = in_namespace,
          .name = name,
          .object = object,
          .object_version = &kind};
}

}  // namespace usher::kube
