#pragma once

#include <optional>
#include <span>

#include "cel/plan/node.h"
#include "cel/program.h"

// Tells how a program came to its result, after the fact. Nothing was recorded: from the root down,
// a part is evaluated again only if what is known of its parent does not settle its value. So
// `a || b` being false costs nothing to take apart, and `a && b` being false costs `a`.
namespace usher::cel {

class Step;

// Replays programs that share their variables. For one thread.
class Replay {
 public:
  // `variables` has every slot that the programs read.
  Replay(std::span<const Value> variables, Arena& arena)
      : variables_(variables.data()), arena_(arena) {}

  // None if the evaluation is cancelled, as at the cost limit.
  std::optional<Step> start(const Program& program);
  // Quicker, for a program that is known to give this result, which is no error.
  Step start(const Program& program, Value result);

 private:
  friend class Step;

  // One evaluation of one program.
  struct Run {
    Replay& replay;
    const Program& program;
    Value* locals;
    bool is_cancelled = false;

    Value evaluate(const Expr& expr) {
      const Value named = read_name(expr);
      return named.is_error() ? evaluate_in_frame(expr) : named;
    }
    // An error unless it is a variable with a value.
    Value read_name(const Expr& expr) const {
      if (expr.binding == Binding::kLocal) return locals[expr.slot];
      return expr.binding == Binding::kVariable ? replay.variables_[expr.slot] : kUnbound;
    }
    Value evaluate_in_frame(const Expr& expr, uint64_t cost_before = 1);
    Value evaluate(const Expr& expr, Frame& frame) const;
    Value look_up(const Expr& expr, Frame& frame) const;
  };

  Run& new_run(const Program& program);
  void charge(uint64_t cost);

  const Value* variables_;
  Arena& arena_;
  uint64_t cost_ = 0;
};

// One evaluation of one part of an expression. A step needs its parents alive, and holds only until
// another round of a macro around it is asked for. Its functions throw LimitExceeded, when memory
// runs out or the replay has cost ten times as much as an expression may.
class Step {
 public:
  const Expr& expr() const { return *expr_; }
  std::string_view text() const { return run_->program.ast().text_of(*expr_); }
  // Null for the root. A chain of `&&`, or of `||`, is one step with all its terms as children.
  const Step* parent() const { return parent_; }

  Value result() const {
    if (known_ != Known::kResult) result_ = run_->evaluate(*expr_);
    known_ = Known::kResult;
    return result_;
  }
  bool fails() const { return known_ != Known::kSuccess && result().is_error(); }

  // Whether this is a macro's filter or body, for one item or entry of a plain list or map.
  bool is_round() const { return !range_.is_null(); }
  Value range() const { return range_; }
  size_t element() const { return element_; }
  Value element_value() const {
    return range_.is_list() ? range_.items()[element_] : range_.entries()[element_].value;
  }

  // A child that is always evaluated, such as a condition, a range or the operand of a selection.
  Step operand(size_t index) const {
    Step child(*run_, (*expr_)[index], this);
    if (known_ == Known::kSuccess || (known_ == Known::kResult && !result_.is_error())) {
      child.known_ = Known::kSuccess;
    }
    return child;
  }

  // The child that settled the result, if one did: the operand that failed or short-circuited, the
  // branch taken, the round at which a macro stopped.
  std::optional<Step> deciding_child() const;

  // For a macro that has a deciding round: the next that would have decided it too, or that fails.
  std::optional<Step> next_deciding_round(size_t after) const;

  // Visits the children that were evaluated, but no literal and no round. For `&&` and `||` these
  // are all terms, so ask for a deciding child first.
  template <typename Visit>
  void for_each_child(Visit visit) const {
    find_child([&visit](const Step& child) {
      visit(child);
      return false;
    });
  }

 private:
  friend class Replay;

  enum class Known : uint8_t { kNothing, kSuccess, kResult };

  Step(Replay::Run& run, const Expr& expr, const Step* parent)
      : run_(&run), expr_(&expr), parent_(parent) {}

  Step& learn(Value result) {
    result_ = result;
    known_ = Known::kResult;
    return *this;
  }
  bool is_known_as(bool truth) const {
    return known_ == Known::kResult && result_.is_bool() && result_.as_bool() == truth;
  }
  bool is_logic() const { return expr_->kind == ExprKind::kAnd || expr_->kind == ExprKind::kOr; }

  // These stop at the first child for which `is_wanted` holds, and say whether there was one.
  template <typename Predicate>
  bool find_child(const Predicate& is_wanted) const;
  template <typename Predicate>
  bool find_term(const Expr& chain, const Predicate& is_wanted) const;

  std::optional<Step> child_if_evaluated(size_t index) const;
  std::optional<Step> failing_child() const;
  std::optional<Step> deciding_term() const;
  std::optional<Step> deciding_round() const;
  std::optional<Step> failing_round() const;
  Value plain_range() const;
  Step round(size_t child, Value range, size_t element) const;
  Step branch(bool condition) const;

  Replay::Run* run_;
  const Expr* expr_;
  const Step* parent_;
  mutable Value result_;
  Value range_;
  uint32_t element_ = 0;
  mutable Known known_ = Known::kNothing;
};

template <typename Predicate>
bool Step::find_child(const Predicate& is_wanted) const {
  if (is_logic()) return find_term(*expr_, is_wanted);
  for (size_t i = 0; i < expr_->children.size(); ++i) {
    if ((*expr_)[i].kind == ExprKind::kLiteral) continue;
    const std::optional<Step> child = child_if_evaluated(i);
    if (child && is_wanted(*child)) return true;
  }
  return false;
}

template <typename Predicate>
bool Step::find_term(const Expr& chain, const Predicate& is_wanted) const {
  if (chain.kind == expr_->kind) {
    return find_term(chain[0], is_wanted) || find_term(chain[1], is_wanted);
  }
  Step term(*run_, chain, this);
  if (is_known_as(expr_->kind == ExprKind::kAnd)) term.learn(result_);
  return is_wanted(term);
}

}  // namespace usher::cel
