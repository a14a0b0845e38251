#pragma once

#include "cel/ast.h"
#include "policy/validator.h"

namespace usher::policy {

class Recorder;

// One evaluation of one sub-expression.
struct TraceStep {
  const cel::Expr* expr;
  const cel::Ast* ast;
  const TraceStep* parent;
  Value result = {};

  // Of a selection, an index or has(): what was searched, and for what.
  Value container = {};
  Value key = {};
  // Set if `container` is the policy's `variables`.
  Recorder* recorder = nullptr;
  // Of a macro's filter or body: the element's place in the range. Otherwise `range` is null.
  Value range = {};
  size_t element = 0;

  TraceStep* first_child = nullptr;
  TraceStep* last_child = nullptr;
  TraceStep* next = nullptr;

  // Of `variables.NAME`: the evaluation of that variable, which is traced when first asked for.
  const TraceStep* variable() const;
  std::string_view text() const { return ast->text_of(*expr); }
  Value element_value() const {
    return range.is_list() ? range.items()[element] : range.entries()[element].value;
  }
};

struct Trace {
  const TraceStep* root = nullptr;  // Null if the evaluation was cut short.
  uint64_t cost = 0;
};

// A brief trace is enough to find the cause, but not to explain it.
enum class Detail : bool { kBrief, kFull };

// Evaluates an expression once more, and records how it came to its result.
// The trace lives in the validator's arena. Making it, and following it, may throw ArenaExhausted.
Trace trace(const Validator& validator, const Expression& expression, Stage stage, Detail detail);

// The child that settled the step's result, if one did: the operand that failed or short-circuited,
// the branch taken, the element at which a macro stopped.
const TraceStep* deciding_child(const TraceStep& step);

}  // namespace usher::policy
