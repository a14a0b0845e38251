#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "document/value.h"
#include "kube/api/kind.h"

namespace usher::kube {

// The built-in kinds that admission looks up.
enum class StoredKind : uint8_t {
  kNamespace,
  kServiceAccount,
  kLimitRange,
  kPriorityClass,
  kRuntimeClass,
  kStorageClass,
  kIngressClass,
  kResourceQuota,
  kServiceCidr,
  kNode,
  kPod,
};

// In the order of StoredKind.
inline constexpr std::string_view kStoredKindNames[] = {
    "Namespace",    "ServiceAccount", "LimitRange",   "PriorityClass",
    "RuntimeClass", "StorageClass",   "IngressClass", "ResourceQuota",
    "ServiceCIDR",  "Node",           "Pod"};

// Those that configure admission, and so belong in a snapshot and count as part of a change. Nodes
// and Pods are many and seldom matter, so usher knows only those that the state is given.
inline constexpr auto kConfigurationKindNames =
    std::span(kStoredKindNames).first<static_cast<size_t>(StoredKind::kNode)>();

// None for a kind that does not configure admission.
std::optional<StoredKind> stored_kind_of(const Kind& kind);

// The stored objects that admission reads. The namespace of a cluster-scoped kind is "".
class ClusterObjects {
 public:
  virtual ~ClusterObjects() = default;

  // Null if there is none.
  virtual Value find(StoredKind kind, std::string_view in_namespace,
                     std::string_view name) const = 0;
  virtual std::span<const Value> list(StoredKind kind, std::string_view in_namespace) const = 0;

  // These are null if there is none. The system priority classes are built in.
  Value priority_class(std::string_view name) const;
  Value default_priority_class() const;
  Value default_storage_class() const;
  Value default_ingress_class() const;

  // The server's own ranges for Services, one for each IP family. Null if they are not known.
  Value default_service_ranges() const;
};

}  // namespace usher::kube
