#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "prove/logic/evaluator.h"

namespace usher::prove {

enum class Strings : bool {
  kOpaque,  // They are only equal or not, and each test of them is an unknown function. Quick.
  kExact,
};

// Whether a formula can be true, asked in SMT-LIB. What the solver has no theory for is an unknown
// function, so "unsat" holds of the real functions too, and "sat" may not.
class Query {
 public:
  // `is_bounded` says that no loop is left over a part of the request. Each leaf is then a plain
  // variable, whose value is asked for.
  Query(Term formula, Strings strings, bool is_bounded);

  const std::string& text() const { return text_; }

  // The leaves' values, from what the solver prints after "sat". None if that is malformed.
  std::optional<Assignment> read_model(std::string_view answer, Arena& arena) const;

 private:
  class Writer;

  Strings strings_;
  std::string text_;
  std::vector<Term> leaves_;
  std::vector<Value> numbered_;  // The constants that numbers stand for.
};

}  // namespace usher::prove
