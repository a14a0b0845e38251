#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "prove/logic/term.h"

namespace usher::prove {

// Values for inputs, or for leaves.
using Assignment = std::unordered_map<Term, Value>;

// Gives terms their values. What is neither assigned nor can be computed is null, 0, "" or false.
class Evaluator {
 public:
  // Copies nothing. The values of `assigned` may not change while this is in use.
  Evaluator(Arena& arena, const Assignment* assigned) : arena_(arena), assigned_(assigned) {}

  Value value(Term term);
  bool holds(Term term) { return value(term).is_true(); }
  // None for an integer that passes 64 bits.
  std::optional<Value> value_if_it_fits(Term term);

  // Is told of each test that is made, in loops too.
  std::function<void(Term test, bool outcome)> on_test;

 private:
  __extension__ using Wide = __int128;

  Value compute(const TermNode& node);
  Value test(const TermNode& node);
  Value inspect(const TermNode& node);
  Value loop(const TermNode& node);
  Wide number(Term term);
  std::span<const Value> values_of(std::span<const Term> terms);

  Arena& arena_;
  const Assignment* assigned_;
  Assignment known_;
  Value variables_[Terms::kMostDepth];
};

}  // namespace usher::prove
