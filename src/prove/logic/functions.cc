#include "prove/logic/functions.h"

#include "cel/compile.h"

namespace usher::prove {

Value Function::apply(std::span<const Value> args, Arena& arena) const {
  return program.evaluate({args, arena}).value;
}

Functions::Functions(cel::Environment libraries) : environment_(std::move(libraries)) {
  for (size_t slot = 0; const std::string_view name : {"a", "b", "c", "d"}) {
    environment_.declare(name, cel::kDyn, slot++);
  }
}

const Function* Functions::function(std::string_view source) {
  const auto [entry, is_new] = functions_.try_emplace(std::string(source));
  if (const cel::Compilation compiled =
          is_new ? cel::compile(source, environment_) : cel::Compilation()) {
    const Result<cel::Program> program = cel::Program::plan(compiled.ast);
    if (program) entry->second = Function{entry->first, *program};
  }
  return entry->second ? &*entry->second : nullptr;
}

const Pattern* Functions::pattern(std::string_view source) {
  const auto [entry, is_new] = patterns_.try_emplace(std::string(source));
  if (is_new) entry->second = Pattern::compile(source);
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace usher::prove
