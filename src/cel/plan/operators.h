#pragma once

#include <span>

#include "cel/plan/node.h"

// The operators that are lazy, or common enough to have nodes of their own.
namespace usher::cel {

// `||` is decided by true, and `&&` by false.
Operand make_logic(Arena& arena, std::span<const Operand> operands, bool decided_by);
Operand make_not(Arena& arena, Operand operand);
Operand make_conditional(Arena& arena, Operand condition, Operand then, Operand otherwise);
Operand make_equality(Arena& arena, Operand left, Operand right, bool negated);

// `or`, or with `unwrap` `orValue`.
Operand make_optional_or(Arena& arena, Operand left, Operand right, bool unwrap);

// `item in list`, free of cost, for a constant list that can_be_set().
bool can_be_set(Value list);
Operand make_set_membership(Arena& arena, Operand item, Value list);

// For where a constant must be a node.
Operand make_constant(Arena& arena, Value value);

// Reports to the tracer before the operand is evaluated.
Operand make_traced(Arena& arena, const Expr& expr, Operand operand);

}  // namespace usher::cel
