#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace usher::cel {

// Ends an evaluation at once, past any `||` that would absorb an error. Program::evaluate()
// catches it.
class Cancelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Stands for a cost that wrapped below zero, which is past every limit and budget.
inline constexpr uint64_t kBoundlessCost = uint64_t{1} << 61;

// Bounds a walk over a value. Values share their parts, so a cheap expression can make one that is
// too deep for the stack, or would take years to visit.
class WalkLimit {
 public:
  // On entering a container that lies `depth` down.
  void enter(size_t children, int depth) {
    visited_ += children + 1;
    if (visited_ > kMostValues || depth > kDeepest) {
      throw Cancelled("operation cancelled: a value is too large or too deeply nested");
    }
  }

 private:
  static constexpr size_t kMostValues = 50'000'000;
  static constexpr int kDeepest = 2'000;

  size_t visited_ = 0;
};

}  // namespace usher::cel
