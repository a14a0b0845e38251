#pragma once

#include <span>
#include <string_view>

#include "document/builder.h"
#include "document/manifest.h"
#include "kube/revision.h"
#include "usher/verdict.h"

namespace usher::policy {

// Where the object of a request was written.
struct Origin {
  const Manifest* manifest = nullptr;
  std::span<const PathStep> prefix = {};  // Of the object, or of its Pod template, in the manifest.

  // Empty unless a policy mutated it: what the object went through and, for a Pod, its workload.
  std::span<const kube::Revision> revisions = {};
  std::span<const kube::Revision> workload_revisions = {};

  struct Spot {
    std::string field;
    int line;
    SetBy set_by;
  };
  // Where a field of the object is written.
  Spot locate(std::span<const PathStep> field) const;
  // Sets the violation's field, line and set_by.
  void point_at(std::span<const PathStep> field, Violation& violation) const;
  bool is_mutated() const { return !revisions.empty() || !workload_revisions.empty(); }
};

// Tells where in an object a value lies.
//
// Evaluation never copies values, so the address of a list, map or string identifies it even after
// it has passed through variables, filters and list concatenations. If one value stands in several
// places, as a YAML alias does, the first is reported.
class Places {
 public:
  struct Source;
  struct Place {
    const Place* parent;
    PathStep step;
    int depth;
    mutable const Source* source = nullptr;  // Its field and line, cached by point_at().
  };

  // The index of the object is allocated in `arena`.
  Places(Value object, const Origin& origin, Arena& arena);

  const Origin& origin() const { return origin_; }

  // These return null if the value is empty or is not part of the object.
  const Place* find_container(Value value) const;
  const Place* find_string(Value value);

  // The place one step below `parent`. A key is not copied, so it must outlive the place.
  const Place* child_of(const Place* parent, PathStep step) {
    return arena_.make<Place>(parent, step, parent->depth + 1);
  }
  // Like child_of(), but copies the key.
  const Place* entry_of(const Place* map, std::string_view key) {
    return child_of(map, arena_.copy(key));
  }

  // Returns an empty path if `place` is null.
  static Path path_of(const Place* place);

  // Sets the violation's field and line. The work is cached, since violations often share parents.
  void point_at(const Place* place, Violation& violation);

 private:
  struct Container {
    const Place* place;
    Value value;
  };

  void collect(Value value, const Place* place);
  size_t slot_of(const void* address) const;
  const Source& source_of(const Place& place);

  const Origin& origin_;
  Arena& arena_;
  ArenaVector<Container> containers_;       // In the object's order.
  std::span<const Container*> by_address_;  // A hash table, at most half full.
};

}  // namespace usher::policy
