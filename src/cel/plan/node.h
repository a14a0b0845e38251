#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "base/arena.h"
#include "cel/ast.h"
#include "cel/value.h"

namespace usher::cel {

class Tracer;

// The state of one evaluation.
struct Frame {
  enum Bank : uint8_t { kVariables, kLocals };

  std::array<const Value*, 2> banks;
  Value* locals;
  Arena& arena;
  uint64_t limit;
  Tracer* tracer = nullptr;
  uint64_t cost = 0;

  void charge(uint64_t amount) {
    cost += amount;
    if (cost > limit) [[unlikely]] {
      exceed(cost);
    }
  }
  // For what the server charges one unit at a time, stopping at the first too many.
  void charge_units(uint64_t count) {
    cost += count;
    if (cost > limit) [[unlikely]] {
      exceed(limit + 1);
    }
  }
  [[noreturn]] void exceed(uint64_t final_cost);

  // For each turn of a loop, whose body may take far longer than it costs.
  void heed_time_limit() {
    if (cost > cost_of_next_check) [[unlikely]] {
      cost_of_next_check = cost + 300;
      TimeLimit::check();
    }
  }
  uint64_t cost_of_next_check = 1'000;
};

// A step of a plan. Nodes live in the plan's arena and never change.
class Node {
 public:
  virtual Value evaluate(Frame& frame) const = 0;

 protected:
  ~Node() = default;
};

// A planned expression: a node, or a constant that needs no call. A traced constant has both.
struct Operand {
  const Node* node = nullptr;
  Value constant;
  bool is_constant = false;

  static Operand of(Value constant) { return {nullptr, constant, true}; }

  [[gnu::always_inline]] Value operator()(Frame& frame) const {
    return node ? node->evaluate(frame) : constant;
  }
};

// An operand as a node holds it: in half the room, since the time that a library of policies takes
// goes mostly to fetching its nodes from memory.
class Term {
 public:
  Term(const Operand& operand = {})
      : value_(operand.node ? Value::handle(kNodeKind, operand.node) : operand.constant) {}

  [[gnu::always_inline]] Value operator()(Frame& frame) const {
    return value_.kind() == kNodeKind ? value_.pointer<Node>()->evaluate(frame) : value_;
  }

 private:
  static constexpr auto kNodeKind = static_cast<ValueKind>(0xFF);

  Value value_;
};

inline std::span<const Term> terms_of(Arena& arena, std::span<const Operand> operands) {
  Term* terms = arena.allocate_array<Term>(operands.size());
  std::uninitialized_copy(operands.begin(), operands.end(), terms);
  return {terms, operands.size()};
}

template <typename T, typename... Args>
Operand make_node(Arena& arena, Args&&... args) {
  return {new (arena.allocate_array<T>(1)) T(std::forward<Args>(args)...)};
}

inline constexpr uint64_t kListCreationCost = 10;
inline constexpr uint64_t kMapCreationCost = 30;
inline constexpr uint64_t kMessageCreationCost = 40;

}  // namespace usher::cel
