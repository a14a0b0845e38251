#pragma once

#include <span>

#include "cel/plan/node.h"

// A path is a root and then any number of selections and indexes, run as one node.
namespace usher::cel {

struct PathRoot {
  const Expr* expr = nullptr;
  // Either this is computed, or a slot is read.
  Operand computed;
  bool is_slot = false;
  Frame::Bank bank = Frame::kVariables;
  int slot = 0;
  Operand initializer;  // Set for a local that is computed when first read.
};

struct PathSegment {
  const Expr* expr;
  Operand key;

  int key_variable = -1;  // The slot of the variable that the key is read from.
};

enum class PathUse : uint8_t {
  kEvaluated,
  kResolved,   // Only a branch of `?:` or an index, so that its root is free of cost.
  kContinued,  // Such a branch, with further steps after the choice: `a.b` in `(x ? a.b : c).d`.
};

// Borrows the steps. What is seldom needed goes to `cold`.
Operand make_path(Arena& arena, Arena& cold, const PathRoot& root,
                  std::span<const PathSegment> steps, PathUse use);
// The same with none of the quick nodes.
Operand make_general_path(Arena& arena, const PathRoot& root, std::span<const PathSegment> steps,
                          PathUse use);

bool is_path_step(const Expr& expr);

// `?:`, or a macro that expands to it. To the server that is a path already.
inline bool is_choice(const Expr& expr) {
  return expr.kind == ExprKind::kConditional || expr.maps_optional();
}

// The slot of the variable that a path starts at, or -1.
int variable_at_root(const Expr& expr);

bool is_valid_index(Value key);

}  // namespace usher::cel
