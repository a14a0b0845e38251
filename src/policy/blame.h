#pragma once

#include <span>

#include "document/builder.h"
#include "document/path.h"
#include "policy/trace.h"

namespace usher::policy {

// Finds the field of an object that made an expression fail.
//
// Values are never copied, so a list, a map or a string that an expression read is known by its
// address, through any variables, filters and concatenations. The search follows the steps that
// decided the result, and where several did, takes the one that reached deepest into the object.
// A value that stands in several places, as by an alias or a default, is blamed in the first.
class Blame {
 public:
  // What it learns about the object is kept in `arena`.
  Blame(Value object, Arena& arena);

  // Ends in the missing key, if that is the fault. Empty if nothing of the object played a part.
  // It lasts until the next call.
  std::span<const PathStep> cause_of(const TraceStep& root);

  // Where the element of a macro's iteration lies, if it is part of the object.
  Path element_of(const TraceStep& iteration);

 private:
  struct Place {
    const Place* parent;
    PathStep step;
    int depth;
  };
  struct Container {
    const Place* place;
    Value value;
  };

  void collect(Value value, const Place* place);
  size_t slot_of(const void* address) const;
  const Place* child_of(const Place* parent, PathStep step);
  const Place* find_container(Value value) const;
  const Place* find_string(Value value);
  const Place* blame(const TraceStep& step);
  const Place* blame_look_up(const TraceStep& step);
  const Place* blame_local(const TraceStep& step);
  const Place* blame_element(const TraceStep& iteration);
  const Place* deepest_among_children(const TraceStep& step);
  std::span<const PathStep> path_of(const Place* place);

  Arena& arena_;
  ArenaVector<Container> containers_;       // In the object's order.
  std::span<const Container*> by_address_;  // A hash table, at most half full.
  Path path_;
  int fuel_ = 0;
};

}  // namespace usher::policy
