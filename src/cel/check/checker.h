#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "cel/ast.h"
#include "cel/check/unifier.h"
#include "cel/issue_list.h"

namespace usher::cel {

// Gives each expression its type, and resolves names and overloads.
void check(Ast& ast, IssueList& issues);

class Checker {
 public:
  Checker(Ast& ast, IssueList& issues) : ast_(ast), issues_(issues), types_(ast.arena) {}

  void run();

 private:
  struct Local {
    std::string_view name;
    const Type* type;
    int number;
  };

  // checker.cc
  const Type& check(Expr& expr);
  const Type& infer(Expr& expr);
  const Type* resolve_name(Expr& expr, std::string_view name);
  bool spell_dotted_name(const Expr& expr);
  const Type& check_selection(Expr& expr);
  const Type& check_field(Expr& expr, const Type& object, std::string_view name);
  const Type& check_call(Expr& expr);
  const Type& check_logic(Expr& expr);
  const Type& check_aggregate(Expr& expr);
  const Type& check_entry(Expr& value);
  const Type& check_message(Expr& expr);
  const Type& undeclared(const Expr& expr, std::string_view name);
  bool expect_bool(const Expr& expr);
  void mismatch(uint32_t position, const Type& expected, const Type& found);

  // check_overloads.cc
  // These record the function and overload in `call`, whose position and style they take.
  const Type& apply(Expr& call, const Function& function, std::span<const Type* const> arguments);
  const Type* try_overload(const Overload& overload, std::span<const Type* const> arguments);
  const Type& no_matching_overload(const Expr& call, std::span<const Type* const> arguments);

  // check_macros.cc
  const Type& check_macro(Expr& macro);
  const Type& check_loop(Expr& macro, const Type& range, uint32_t range_position);
  const Type& check_step(Expr& macro, const Type& accumulator);
  const Type& check_optional_map(Expr& macro);
  void declare_loop_variables(Expr& macro, const Type& range, uint32_t range_position);
  void declare_local(Expr& macro, size_t index, const Type& type);
  // A call that the macro's expansion would have.
  const Type& apply_implied(Expr& macro, std::string_view function,
                            std::initializer_list<const Type*> arguments, bool is_member = false);

  Ast& ast_;
  IssueList& issues_;
  Unifier types_;
  std::vector<Local> locals_;  // Those in scope, innermost last.
  std::string dotted_name_;
};

}  // namespace usher::cel
