#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"
#include "cel/program.h"
#include "prove/logic/pattern.h"

namespace usher::prove {

// A function or an operator of CEL, which the real evaluator runs.
struct Function {
  Value apply(std::span<const Value> args, Arena& arena) const;

  std::string source;  // Of its use on the arguments a, b, c and d: "a.split(b)".
  cel::Program program;
};

// Compiles each function and pattern once. They live as long as this does.
class Functions {
 public:
  explicit Functions(cel::Environment libraries);

  // Null if it does not compile.
  const Function* function(std::string_view source);
  const Pattern* pattern(std::string_view source);

 private:
  cel::Environment environment_;
  StringMap<std::optional<Function>> functions_;
  StringMap<std::optional<Pattern>> patterns_;
};

}  // namespace usher::prove
