#pragma once

#include <array>
#include <cstdint>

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
  bool traces_briefly = false;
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

template <typename T, typename... Args>
Operand make_node(Arena& arena, Args&&... args) {
  return {new (arena.allocate_array<T>(1)) T(std::forward<Args>(args)...)};
}

inline constexpr uint64_t kListCreationCost = 10;
inline constexpr uint64_t kMapCreationCost = 30;
inline constexpr uint64_t kMessageCreationCost = 40;

}  // namespace usher::cel
