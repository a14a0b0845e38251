#pragma once

#include <optional>

#include "cel/plan/node.h"

namespace usher::cel {

// A plain list or map for the macro to loop over, or an error.
Value as_range(Value value, const Expr& macro, Arena& arena);

// Sets a macro's one or two variables to an item or entry of such a range.
inline void bind_element(Value* locals, bool has_two, Value range, size_t index) {
  if (range.is_list()) {
    if (has_two) *locals++ = Value::integer(static_cast<int64_t>(index));
    *locals = range.pointer<Value>()[index];
  } else {
    locals[0] = range.pointer<Entry>()[index].key;
    if (has_two) locals[1] = range.pointer<Entry>()[index].value;
  }
}

// A native loop for a macro over a list or map. For sortBy it gives the list of keys.
Operand make_loop(Arena& arena, const Expr& macro, Operand range, std::optional<Operand> filter,
                  Operand body);

// Evaluates `body` with a local that is unset, for a path to compute when it first reads it.
Operand make_lazy_binding(Arena& arena, int local, Operand body);

}  // namespace usher::cel
