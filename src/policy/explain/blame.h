#pragma once

#include "policy/explain/places.h"
#include "policy/explain/replay.h"
#include "policy/explain/secret_flow.h"

namespace usher::policy {

// Finds the field of an object that made an expression fail. The search follows the steps that
// decided the result, and where several did, takes the one that reached deepest into the object.
class Blame {
 public:
  using Place = Places::Place;

  // With `secrets`, no place is named by a key that was made from a Secret's values.
  Blame(Replay& replay, Places& places, const SecretFlow* secrets)
      : replay_(replay), places_(places), secrets_(secrets) {}

  // Returns the field at fault, which may be one that is missing. Null if no part of the object
  // affected the result.
  const Place* cause_of(const cel::Step& step);

  // Returns the place of the element that one iteration of a macro is about. Null if that element
  // is not part of the object.
  const Place* element_of(const cel::Step& round);

  int line_of(const Path& path) const { return places_.origin().locate(path).line; }

 private:
  const Place* blame_look_up(const cel::Step& step);
  const Place* blame_local(const cel::Step& step);
  const Place* blame_element(const cel::Step& round);
  const Place* deepest_among_children(const cel::Step& step);

  Replay& replay_;
  Places& places_;
  const SecretFlow* secrets_;
  // Limits the search and its recursion, since a variable is searched again each time it is read.
  int steps_left_ = 1000;
};

}  // namespace usher::policy
