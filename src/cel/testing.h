#pragma once

#include <string>
#include <string_view>

#include "cel/compile.h"
#include "cel/program.h"
#include "cel/render.h"
#include "document/parse.h"

// For this module's tests.
namespace usher::cel::test {

// All of CEL's own libraries, and `x` of type dyn in slot 0.
inline Environment full_environment() {
  const Library* const libraries[] = {&optional_library(), &strings_library_v2(), &sets_library(),
                                      &two_variable_library(), &lists_library_v3()};
  return Environment(libraries).declare("x", kDyn, 0);
}

// Throws if the source is refused.
inline Program must_plan(std::string_view source,
                         const Environment& environment = full_environment(),
                         Tracing tracing = Tracing::kOff) {
  const Compilation compiled = compile(source, environment);
  if (!compiled) throw std::invalid_argument(compiled.error_text);
  return *Program::plan(compiled.ast, tracing);
}

struct Answer {
  std::string text;
  uint64_t cost;
};

inline Answer run(const Program& program, std::string_view x_as_json = "null",
                  Tracer* tracer = nullptr) {
  Arena arena(64 << 20);
  const Value x = *parse_json(arena, x_as_json);
  const Outcome outcome =
      program.evaluate({.variables = {&x, 1}, .arena = arena, .tracer = tracer});
  return {to_text(outcome.value), outcome.cost};
}

inline std::string text_of(std::string_view source, std::string_view x_as_json = "null") {
  return run(must_plan(source), x_as_json).text;
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

}  // namespace usher::cel::test
