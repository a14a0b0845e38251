#pragma once

#include <array>
#include <map>
#include <memory>

#include "kubecel/admission.h"
#include "policy/policy.h"
#include "prove/symbolic/containers.h"

namespace usher::prove {

// By kubecel::Slot. That of `variables` is not used.
using SymbolicSlots = std::array<Symbolic, kubecel::kSlotCount>;

// Turns the expressions of one stage of a policy into symbolic values, which borrow from it.
class Translator {
 public:
  // `variables` are those of the policy.
  Translator(Symbols& symbols, SymbolicSlots slots,
             std::span<const policy::NamedExpression> variables = {});
  Translator(const Translator&) = delete;
  Translator& operator=(const Translator&) = delete;

  Symbolic translate(const cel::Ast& ast) { return translate(*ast.root, {}); }

 private:
  // The variables of the enclosing loops, by their numbers.
  using Locals = std::map<int, std::shared_ptr<const Symbolic>>;

  // translator.cc
  Symbolic translate(const cel::Expr& expr, const Locals& locals);
  Symbolic translate_kind(const cel::Expr& expr, const Locals& locals);
  Symbolic identifier(const cel::Expr& expr, const Locals& locals);
  const Symbolic& variable(std::string_view name);
  Symbolic step(const cel::Expr& expr, const Locals& locals);
  Symbolic step_into(const cel::Expr& expr, const Case& container, const Symbolic& key,
                     bool is_optional);
  Symbolic as_presence(const Symbolic& tested);
  Symbolic branch(const cel::Expr& expr, const Locals& locals);
  Symbolic logic(const cel::Expr& expr, const Locals& locals);
  Symbolic conditional(const cel::Expr& expr, const Locals& locals);
  Symbolic call(const cel::Expr& expr, const Locals& locals);
  Symbolic aggregate(const cel::Expr& expr, const Locals& locals);
  Symbolic unknown(const cel::Expr& expr, const Locals& locals);
  void describe(const cel::Expr& expr, const Locals& locals, std::vector<int>& bound,
                std::string& structure, std::vector<Term>& args);

  // macros.cc
  Symbolic macro(const cel::Expr& expr, const Locals& locals);
  Symbolic optional_map(const cel::Expr& expr, const Symbolic& range, const Locals& locals);
  Symbolic transform(const cel::Expr& expr, std::vector<Segment> segments, const Locals& locals);
  Symbolic in_loop(const cel::Expr& macro, size_t child, const Element& element, Locals locals);

  Symbols& symbols_;
  Terms& terms_;
  SymbolicSlots slots_;
  std::span<const policy::NamedExpression> definitions_;
  std::map<std::string_view, std::optional<Symbolic>> variables_;
};

}  // namespace usher::prove
