#pragma once

#include <memory>
#include <string_view>

#include "document/value.h"

namespace usher::admission {

// The Namespaces among the manifests so far. A value type: with() changes nothing that this one
// shows, yet takes constant time, for all versions along a line share one growing table.
// Thread-safe.
class AppliedNamespaces {
 public:
  // The latest of that name, or null. It lives as long as this object.
  Value find(std::string_view name) const;

  // Copies `stored`.
  AppliedNamespaces with(Value stored) const;

 private:
  struct Table;

  std::shared_ptr<Table> table_;
  size_t visible_ = 0;
};

}  // namespace usher::admission
