#include "kube/cluster_objects.h"

#include <algorithm>

namespace usher::kube {
namespace {

template <int64_t kValue>
const Entry kSystemPriorityFields[] = {
    {Key("value").value(), Value::integer(kValue)},
    {Key("preemptionPolicy").value(), Value::string("PreemptLowerPriority")}};

template <int64_t kValue>
constexpr Value kSystemPriority = Value::handle(ValueKind::kMap, kSystemPriorityFields<kValue>, 2);

// Of several default classes the newest counts, and of those the first by name.
Value newest_annotated(std::span<const Value> classes, std::initializer_list<Key> annotations) {
  Value newest;
  for (const Value candidate : classes) {
    const Value metadata = candidate["metadata"];
    const auto is_set = [&](Key key) { return metadata["annotations"][key].text() == "true"; };
    if (std::ranges::none_of(annotations, is_set)) continue;
    const std::string_view created = metadata["creationTimestamp"].text();
    const std::string_view to_beat = newest["metadata"]["creationTimestamp"].text();
    if (newest.is_null() || created > to_beat ||
        (created == to_beat && metadata["name"].text() < newest["metadata"]["name"].text())) {
      newest = candidate;
    }
  }
  return newest;
}

}  // namespace

std::optional<StoredKind> stored_kind_of(const Kind& kind) {
  const auto found = std::ranges::find(kConfigurationKindNames, kind.kind);
  if (kind.origin != KindOrigin::kBuiltIn || found == kConfigurationKindNames.end()) return {};
  return static_cast<StoredKind>(found - kConfigurationKindNames.begin());
}

Value ClusterObjects::priority_class(std::string_view name) const {
  if (name == "system-cluster-critical") return kSystemPriority<2'000'000'000>;
  if (name == "system-node-critical") return kSystemPriority<2'000'001'000>;
  return find(StoredKind::kPriorityClass, "", name);
}

Value ClusterObjects::default_priority_class() const {
  Value lowest;
  for (const Value candidate : list(StoredKind::kPriorityClass, "")) {
    if (candidate["globalDefault"].is_true() &&
        (lowest.is_null() || candidate["value"].as_int() < lowest["value"].as_int())) {
      lowest = candidate;
    }
  }
  return lowest;
}

Value ClusterObjects::default_storage_class() const {
  return newest_annotated(list(StoredKind::kStorageClass, ""),
                          {"storageclass.kubernetes.io/is-default-class",
                           "storageclass.beta.kubernetes.io/is-default-class"});
}

Value ClusterObjects::default_service_ranges() const {
  return find(StoredKind::kServiceCidr, "", "kubernetes")["spec"]["cidrs"];
}

Value ClusterObjects::default_ingress_class() const {
  return newest_annotated(list(StoredKind::kIngressClass, ""),
                          {"ingressclass.kubernetes.io/is-default-class"});
}

}  // namespace usher::kube
