#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "kube/api/schema.h"

namespace usher::schema {

// Of a keyword such as maxItems; nothing if it is absent.
std::optional<uint64_t> bound_in(Value keyword);

// How large the server expects the values of a schema to be, when it estimates a rule's cost. What
// no keyword bounds may fill a whole request.
class SchemaSizes {
 public:
  explicit SchemaSizes(int minor) : minor_(minor) {}

  // As cel::InputSizes, for a rule whose `self` has this schema.
  std::optional<uint64_t> most_at(const kube::Schema& self, std::span<const std::string_view> path);

  uint64_t most_in_a_request(const kube::Schema& schema);

 private:
  uint64_t most_of(const kube::Schema& schema);
  uint64_t shortest_json(const kube::Schema& schema);
  uint64_t shortest_object(const kube::Schema& schema);

  int minor_;  // The N of Kubernetes 1.N.
  std::unordered_map<const kube::Schema*, uint64_t> shortest_objects_;
};

}  // namespace usher::schema
