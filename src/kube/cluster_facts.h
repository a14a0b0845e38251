#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "document/value.h"
#include "kube/kind.h"

namespace usher::kube {

// The stored objects that the default admission plugins read. Filled once, then shared by threads.
class ClusterFacts {
 public:
  // Whether add() has a use for this kind: ServiceAccount, PriorityClass, LimitRange, StorageClass,
  // IngressClass and RuntimeClass.
  static bool reads(const Kind& kind);

  // Borrows an object from prepare_stored(). Ignores other kinds. The first of a name counts.
  void add(const Kind& kind, Value stored);

  // These are null if there is none. The system priority classes are built in.
  Value service_account(std::string_view namespace_name, std::string_view name) const;
  Value priority_class(std::string_view name) const;
  Value runtime_class(std::string_view name) const;
  Value default_priority_class() const { return default_priority_class_; }
  Value default_storage_class() const { return default_storage_class_; }
  Value default_ingress_class() const { return default_ingress_class_; }

  std::span<const Value> limit_ranges(std::string_view namespace_name) const;

 private:
  StringMap<StringMap<Value>> service_accounts_;
  StringMap<std::vector<Value>> limit_ranges_;
  StringMap<Value> priority_classes_;
  StringMap<Value> runtime_classes_;
  Value default_priority_class_;
  Value default_storage_class_;
  Value default_ingress_class_;
};

}  // namespace usher::kube
