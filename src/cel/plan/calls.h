#pragma once

#include <span>
#include <string_view>

#include "cel/environment.h"
#include "cel/plan/node.h"

namespace usher::cel {

struct Callee {
  const Function* function;
  const Overload* overload;  // Null if it is to be chosen at run time.
  const Regex* regex = nullptr;
  RegexCache* regexes = nullptr;
};

Operand make_call(Arena& arena, const Callee& callee, std::span<const Operand> arguments);

}  // namespace usher::cel
