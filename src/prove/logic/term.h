#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/value.h"
#include "kube/api/shape.h"
#include "prove/logic/functions.h"

// The formulas that go to the solver. Every operation is total: the errors of CEL are conditions
// beside a term, and never part of it.
namespace usher::prove {

// An integer has no bounds. A kValue is any value of CEL, or an error.
enum class Sort : uint8_t { kBool, kInt, kString, kValue };

// The comments name the arguments.
enum class Op : uint8_t {
  kConstant,
  kInput,     // A part of the request, by its name.
  kVariable,  // Of the binder at this depth: an index of a list, or a key of a map.

  kNot,
  kAnd,
  kOr,
  kIf,  // condition, then, else
  kEqual,
  kLess,
  kAdd,
  kMultiply,  // integer, constant
  kDivide,    // integer, positive constant; rounds toward zero

  kConcatenate,
  kLength,
  kStartsWith,
  kEndsWith,
  kContains,
  kMatches,  // string

  kMember,  // map, key
  kItem,    // list, index. In a bounded formula also the value of one of a map's further entries.
  kKeyAt,   // map, index: the key of that entry
  kHas,     // map, key
  kSize,    // list. In a bounded formula also the number of a map's further entries.
  kKind,    // As the number of its ValueKind.
  kAsBool,
  kAsInt,
  kAsString,
  kAsOther,

  kBox,  // A boolean, an integer or a string as a value.
  kList,
  kCall,           // An error if any argument is.
  kUnknown,        // A function that is known only by its name.
  kQuantityOrder,  // quantity, quantity: -1, 0 or 1

  kForAll,   // range, variable, condition
  kCount,    // range, variable, condition
  kCollect,  // range, variable, condition, item
};

struct TermNode;
// Equal terms are one pointer.
using Term = const TermNode*;

struct TermNode {
  Op op;
  Sort sort;
  std::span<const Term> args = {};
  Value constant = {};  // Also the name of an input or an unknown function, and a variable's depth.
  const Function* function = nullptr;
  const Pattern* pattern = nullptr;

  // These follow from the above.
  uint32_t id = 0;
  uint32_t free_variables = 0;  // A bit for each depth.
  bool is_of_input = false;     // It is an input, or a member or an item of such a term.
  kube::Shape shape = {};

  Term operator[](size_t index) const { return args[index]; }
  bool is_constant() const { return op == Op::kConstant; }
  bool is_true() const { return is_constant() && constant.is_true(); }
  bool is_false() const { return is_constant() && constant.is_false(); }
  bool is_binder() const { return op >= Op::kForAll; }
  // A boolean, a number or a text that is read straight from a fixed place of the request.
  bool is_leaf() const;
};

// Makes terms, and simplifies them on the way. They live as long as this does.
class Terms {
 public:
  static constexpr int kMostDepth = 32;

  explicit Terms(Functions& functions) : functions_(functions) {}

  Arena& arena() { return arena_; }
  Functions& functions() const { return functions_; }

  // Borrows the value.
  Term constant(Value value);
  Term boolean(bool holds) { return constant(Value::boolean(holds)); }
  Term integer(int64_t number) { return constant(Value::integer(number)); }
  Term string(std::string_view text) { return constant(Value::string(text)); }
  Term input(std::string_view name, const kube::Schema* schema);
  Term variable(int depth, Sort sort);

  Term negation(Term condition);
  Term all(std::vector<Term> conditions) { return junction(Op::kAnd, std::move(conditions)); }
  Term any(std::vector<Term> conditions) { return junction(Op::kOr, std::move(conditions)); }
  Term both(Term a, Term b) { return all({a, b}); }
  Term either(Term a, Term b) { return any({a, b}); }
  Term implies(Term a, Term b) { return either(negation(a), b); }
  Term choice(Term condition, Term then, Term otherwise);
  Term equal(Term a, Term b);
  Term less(Term a, Term b);
  Term exists(Term range, Term variable, Term condition);

  Term matches(Term text, const Pattern& pattern);
  Term call(const Function& function, std::span<const Term> args);
  Term unknown(std::string_view name, std::span<const Term> args);
  // Any operation that needs nothing but its arguments.
  Term make(Op op, std::initializer_list<Term> args) { return make(op, std::span(args)); }
  Term make(Op op, std::span<const Term> args) { return with_args({op, Sort::kValue}, args); }

  // The same operation on other arguments.
  Term with_args(TermNode node, std::span<const Term> args);
  Term substitute(Term term, Term variable, Term replacement);

 private:
  struct Hash {
    size_t operator()(Term term) const;
  };
  struct Same {
    bool operator()(Term a, Term b) const;
  };

  Term intern(TermNode node);
  Term fold(Term term);
  Term junction(Op op, std::vector<Term> conditions);
  bool simplify_within(Op op, std::vector<Term>& conditions);
  Term is_positive(Term natural);
  Term simplify(const TermNode& node);

  Functions& functions_;
  Arena arena_;
  // Each node, and what it comes to: itself, or a constant.
  std::unordered_map<Term, Term, Hash, Same> nodes_;
};

// Calls `visit` once for each distinct term within, children first.
template <typename Visit>
void for_each_term(Term term, std::vector<bool>& seen, const Visit& visit) {
  if (seen.size() <= term->id) seen.resize(term->id + 1);
  if (seen[term->id]) return;
  seen[term->id] = true;
  for (const Term arg : term->args) for_each_term(arg, seen, visit);
  visit(term);
}

template <typename Visit>
void for_each_term(Term term, const Visit& visit) {
  std::vector<bool> seen;
  for_each_term(term, seen, visit);
}

}  // namespace usher::prove
