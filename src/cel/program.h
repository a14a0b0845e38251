#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/arena.h"
#include "base/result.h"
#include "cel/ast.h"
#include "cel/value.h"

namespace usher::cel {

class Node;
class Tracer;

inline constexpr uint64_t kDefaultCostLimit = 1'000'000;

struct Evaluation {
  // By slot. One that holds kUnbound, or lies past the end, has no value.
  std::span<const Value> variables;
  Arena& arena;
  uint64_t cost_limit = kDefaultCostLimit;
  Tracer* tracer = nullptr;  // Heeded by programs that were planned for it.
};

struct Outcome {
  // The result or an error. It may point into the arena, the variables and the program.
  Value value;
  uint64_t cost = 0;
  // It was stopped, as at the cost limit: `value` is that error, and nothing absorbed it.
  bool cancelled = false;
  // It was stopped at the arena's limit, which the server does not have.
  bool out_of_memory = false;
};

enum class Tracing : bool { kOff, kOn };

// An expression that is ready to run. Immutable and thread-safe; copies are cheap.
class Program {
 public:
  // Fails where the server's planning does, with its text: a constant that cannot be converted,
  // a bad constant pattern or index. A traced program gives the same results at the same cost.
  static Result<Program> plan(std::shared_ptr<const Ast> ast, Tracing tracing = Tracing::kOff);

  // May be called again from within, by a LazyObject. Throws LimitExceeded at usher's other limits.
  Outcome evaluate(const Evaluation& evaluation) const;

  const Ast& ast() const;

  // Where most of what an evaluation reads lies, for those who prefetch it.
  std::span<const char> nodes_in_memory() const;

  // Bit N is set if the expression names the variable in slot N. Others need not be built.
  uint64_t slots_read() const;
  bool reads(size_t slot) const { return (slots_read() >> slot & 1) != 0; }

 private:
  friend class Replay;

  struct Plan;
  explicit Program(std::shared_ptr<const Plan> plan);

  // Copied from the plan, which spares each evaluation and replay a cache miss.
  const Node* root_;
  uint32_t local_count_;
  uint16_t slot_count_;
  bool is_traced_;
  const Expr* root_expr_;
  const Node* const* parts_;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace usher::cel
