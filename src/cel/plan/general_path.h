#pragma once

#include "cel/plan/paths.h"

namespace usher::cel {

// Follows any path, one step at a time.
class GeneralPath final : public Node {
 public:
  GeneralPath(const PathRoot& root, std::span<const PathSegment> steps, PathUse use);

  Value evaluate(Frame& frame) const override;

  // Goes on from `value`, which the steps before number `step` have found and not yet charged for.
  Value resume(Frame& frame, Value value, size_t step) const;

  const PathRoot& root() const { return root_; }
  std::span<const PathSegment> steps() const { return steps_; }
  bool is_test() const { return is_test_; }
  uint8_t root_cost() const { return root_cost_; }
  // The number of steps if none is optional.
  size_t first_optional_step() const;

 private:
  struct Cursor;

  Value read_root(Frame& frame) const;
  Cursor start(Value root, Arena& arena) const;
  static Cursor advance(Frame& frame, Cursor cursor, const PathSegment& step);
  Value follow(Frame& frame, Cursor cursor, size_t first_step) const;
  Value finish(Frame& frame, Cursor cursor) const;

  PathRoot root_;
  std::span<const PathSegment> steps_;
  bool is_test_;
  bool is_continued_;
  bool gives_bool_;
  uint8_t root_cost_;
};

// The error of reading a variable that has no value.
Value unbound_error(const Expr& name, Arena& arena);

}  // namespace usher::cel
