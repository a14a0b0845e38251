#pragma once

#include <optional>
#include <vector>

#include "document/path.h"
#include "policy/trace.h"

namespace usher::policy {

// Finds the field of an object that made an expression fail.
//
// Values are never copied, so a list, a map or a string that an expression read is known by its
// address, through any variables, filters and concatenations. The search follows the steps that
// decided the result, and where several did, takes the one that reached deepest into the object.
class Blame {
 public:
  // What it learns about the object is kept in `arena`.
  Blame(Value object, Arena& arena);

  // Ends in the missing key, if that is the fault. Empty if nothing of the object played a part.
  Path cause_of(const TraceStep& root);

  // Where the element of a macro's iteration lies, if it is part of the object.
  Path element_of(const TraceStep& iteration);

 private:
  struct Place {
    const Place* parent;
    PathStep step;
    int depth;
  };
  struct Container {
    const void* address;
    const Place* place;
    Value value;
  };

  void index(Value value, const Place* place);
  const Place* child_of(const Place* parent, PathStep step);
  const Place* find_container(Value value) const;
  const Place* find_string(Value value);
  const Place* blame(const TraceStep& step);
  const Place* blame_look_up(const TraceStep& step);
  const Place* blame_local(const TraceStep& step);
  const Place* blame_element(const TraceStep& iteration);
  const Place* deepest_among_children(const TraceStep& step);
  static Path path_of(const Place* place);

  Arena& arena_;
  std::vector<Container> containers_;  // Sorted by address.
  int fuel_ = 0;
};

}  // namespace usher::policy
