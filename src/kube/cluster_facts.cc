#include "kube/cluster_facts.h"

#include <string>

namespace usher::kube {
namespace {

template <int64_t kValue>
constexpr Entry kSystemPriorityFields[] = {
    {Key("value").value(), Value::integer(kValue)},
    {Key("preemptionPolicy").value(), Value::string("PreemptLowerPriority")}};

template <int64_t kValue>
constexpr Value kSystemPriority = Value::handle(ValueKind::kMap, kSystemPriorityFields<kValue>, 2);

Value value_under(const StringMap<Value>& objects, std::string_view name) {
  auto found = objects.find(name);
  return found == objects.end() ? Value() : found->second;
}

bool is_annotated(Value object, Key annotation) {
  return object["metadata"]["annotations"][annotation].text() == "true";
}

// Of several default classes the newest counts, and of those the first by name.
void keep_newest(Value& current, Value candidate) {
  const std::string_view created = candidate["metadata"]["creationTimestamp"].text();
  const std::string_view rival = current["metadata"]["creationTimestamp"].text();
  if (current.is_null() || created > rival ||
      (created == rival &&
       candidate["metadata"]["name"].text() < current["metadata"]["name"].text())) {
    current = candidate;
  }
}

}  // namespace

bool ClusterFacts::reads(const Kind& kind) {
  constexpr std::string_view kKinds[] = {"ServiceAccount", "PriorityClass", "LimitRange",
                                         "StorageClass",   "IngressClass",  "RuntimeClass"};
  return kind.origin == KindOrigin::kBuiltIn && contains(kKinds, kind.kind);
}

void ClusterFacts::add(const Kind& kind, Value stored) {
  if (!reads(kind)) return;
  const std::string name(stored["metadata"]["name"].text());
  const std::string namespace_name(stored["metadata"]["namespace"].text());
  if (kind.kind == "ServiceAccount") {
    service_accounts_[namespace_name].emplace(name, stored);
  } else if (kind.kind == "LimitRange") {
    limit_ranges_[namespace_name].push_back(stored);
  } else if (kind.kind == "RuntimeClass") {
    runtime_classes_.emplace(name, stored);
  } else if (kind.kind == "PriorityClass") {
    const bool is_new = priority_classes_.emplace(name, stored).second;
    if (is_new && stored["globalDefault"].is_true() &&
        (default_priority_class_.is_null() ||
         stored["value"].as_int() < default_priority_class_["value"].as_int())) {
      default_priority_class_ = stored;
    }
  } else if (kind.kind == "IngressClass") {
    if (is_annotated(stored, "ingressclass.kubernetes.io/is-default-class")) {
      keep_newest(default_ingress_class_, stored);
    }
  } else if (is_annotated(stored, "storageclass.kubernetes.io/is-default-class") ||
             is_annotated(stored, "storageclass.beta.kubernetes.io/is-default-class")) {
    keep_newest(default_storage_class_, stored);
  }
}

Value ClusterFacts::service_account(std::string_view namespace_name, std::string_view name) const {
  auto found = service_accounts_.find(namespace_name);
  return found == service_accounts_.end() ? Value() : value_under(found->second, name);
}

Value ClusterFacts::priority_class(std::string_view name) const {
  if (name == "system-cluster-critical") return kSystemPriority<2'000'000'000>;
  if (name == "system-node-critical") return kSystemPriority<2'000'001'000>;
  return value_under(priority_classes_, name);
}

Value ClusterFacts::runtime_class(std::string_view name) const {
  return value_under(runtime_classes_, name);
}

std::span<const Value> ClusterFacts::limit_ranges(std::string_view namespace_name) const {
  auto found = limit_ranges_.find(namespace_name);
  return found == limit_ranges_.end() ? std::span<const Value>() : found->second;
}

}  // namespace usher::kube
