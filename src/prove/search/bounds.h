#pragma once

#include "prove/logic/term.h"

namespace usher::prove {

struct Bounds {
  int objects;  // In a list of objects that a loop goes over.
  int others;   // In other such lists, and in such maps beside the keys that the formula names.
};

// The formula for requests within the bounds, with its loops over them written out.
//
// A map has a leaf for each key that the formula names. Its further entries are numbered as a
// list's items are, and their keys are leaves too.
Term within_bounds(Terms& terms, Term formula, Bounds bounds);

}  // namespace usher::prove
