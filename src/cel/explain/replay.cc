#include "cel/explain/replay.h"

#include "cel/plan/general_path.h"
#include "cel/plan/loops.h"
#include "cel/runtime/arithmetic.h"
#include "cel/runtime/cancel.h"

namespace usher::cel {
namespace {

// The parts around a costly loop may each evaluate it again.
constexpr uint64_t kReplayCostLimit = 10 * kDefaultCostLimit;

bool is_empty_optional(Value value) { return is_optional(value) && !optional_content(value); }

}  // namespace

std::optional<Step> Replay::start(const Program& program) {
  Run& run = new_run(program);
  Step root(run, *program.root_expr_, nullptr);
  root.learn(run.evaluate_in_frame(*program.root_expr_, 0));
  return run.is_cancelled ? std::nullopt : std::optional(root);
}

Step Replay::start(const Program& program, Value result) {
  return Step(new_run(program), *program.root_expr_, nullptr).learn(result);
}

Replay::Run& Replay::new_run(const Program& program) {
  return *arena_.make<Run>(*this, program, arena_.allocate_array<Value>(program.local_count_));
}

void Replay::charge(uint64_t cost) {
  constexpr uint64_t kCostBetweenChecks = 1'000;
  const uint64_t before = std::exchange(cost_, cost_ + cost);
  if (cost_ / kCostBetweenChecks == before / kCostBetweenChecks) return;
  if (cost_ > kReplayCostLimit) throw LimitExceeded("costs too much to explain");
  TimeLimit::check();
}

// A part starts with some cost, since has() may refund what was spent before it.
Value Replay::Run::evaluate_in_frame(const Expr& expr, uint64_t cost_before) {
  Frame frame{{replay.variables_, locals}, locals, replay.arena_, kDefaultCostLimit};
  frame.cost = cost_before;
  Value result;
  try {
    result = evaluate(expr, frame);
  } catch (const Cancelled& cancelled) {
    is_cancelled = true;
    result = error(replay.arena_.copy(cancelled.what()));
  }
  replay.charge(std::min(frame.cost, kDefaultCostLimit));
  return result;
}

// The plan has no node for a literal, nor for the inner parts of a path or a sum.
Value Replay::Run::evaluate(const Expr& expr, Frame& frame) const {
  if (const Node* part = program.parts_[expr.id]) return part->evaluate(frame);
  switch (expr.kind) {
    case ExprKind::kLiteral:
      return expr.literal;
    case ExprKind::kIdentifier: {
      const Value value = read_name(expr);
      return value.is_error() && !value.pointer<char>() ? unbound_error(expr, frame.arena) : value;
    }
    case ExprKind::kCall: {
      const Value left = evaluate(expr[0], frame);
      const Value right = left.is_error() ? left : evaluate(expr[1], frame);
      return right.is_error() ? right : add(left, right, frame.arena);
    }
    default:
      return look_up(expr, frame);
  }
}

Value Replay::Run::look_up(const Expr& expr, Frame& frame) const {
  const Value container = evaluate(expr[0], frame);
  if (expr.kind == ExprKind::kSelect && !expr.is_optional) {
    if (const Value* found = container.find(expr.name)) return *found;
  }
  const PathSegment step =
      expr.kind == ExprKind::kIndex
          ? PathSegment{&expr, Operand::of(evaluate(expr[1], frame)), variable_at_root(expr[1])}
          : PathSegment{&expr, Operand::of(Value::string(expr.name))};
  const PathRoot root = {.expr = &expr[0], .computed = Operand::of(container)};
  return GeneralPath(root, {&step, 1}, PathUse::kEvaluated).evaluate(frame);
}

std::optional<Step> Step::deciding_child() const {
  if (fails()) return failing_child();
  if (is_logic()) return deciding_term();
  if (expr_->kind == ExprKind::kConditional) return branch(operand(0).result().is_true());
  return expr_->kind == ExprKind::kMacro ? deciding_round() : std::nullopt;
}

std::optional<Step> Step::child_if_evaluated(size_t index) const {
  const Expr& expr = *expr_;
  if (index == 0) {
    Step first = operand(0);
    if (known_ == Known::kResult && result_.is_bool() && expr.name == "!_") {
      first.learn(Value::boolean(!result_.as_bool()));
    }
    return first;
  }
  if (expr.kind == ExprKind::kConditional) {
    const Value condition = operand(0).result();
    if (!condition.is_bool() || condition.as_bool() != (index == 1)) return std::nullopt;
    return branch(condition.as_bool());
  }
  if (expr.kind == ExprKind::kMacro) {
    if (!expr.maps_optional()) return std::nullopt;
    const Value optional = operand(0).result();
    if (!is_optional(optional) || !optional_content(optional)) return std::nullopt;
    run_->locals[expr.slot] = *optional_content(optional);
  } else if (expr.kind == ExprKind::kIndex) {
    if (is_empty_optional(operand(0).result())) return std::nullopt;
  } else if (expr.kind == ExprKind::kCall && (expr.name == "or" || expr.name == "orValue")) {
    if (!is_empty_optional(operand(0).result())) return std::nullopt;
  }
  return operand(index);
}

std::optional<Step> Step::failing_child() const {
  std::optional<Step> failing;
  find_child([&failing](const Step& child) {
    if (child.fails()) failing = child;
    return failing.has_value();
  });
  const bool has_rounds = expr_->kind == ExprKind::kMacro && !expr_->maps_optional();
  return failing || !has_rounds ? failing : failing_round();
}

std::optional<Step> Step::deciding_term() const {
  const bool decided_by = expr_->kind == ExprKind::kOr;
  result();
  if (!is_known_as(decided_by)) return std::nullopt;
  std::optional<Step> deciding;
  const auto decides = [&](const Step& term) {
    term.result();
    if (term.is_known_as(decided_by)) deciding = term;
    return deciding.has_value();
  };
  const Expr* rest = expr_;
  for (; rest->kind == expr_->kind; rest = rest->children[1]) {
    if (find_term((*rest)[0], decides)) return deciding;
  }
  return Step(*run_, *rest, this).learn(result_);
}

std::optional<Step> Step::deciding_round() const {
  const Macro macro = expr_->macro;
  if (macro != Macro::kAll && macro != Macro::kExists && macro != Macro::kFilter) {
    return std::nullopt;
  }
  const bool decided_by = macro != Macro::kAll;
  if (is_known_as(!decided_by)) return std::nullopt;
  const Value range = plain_range();
  for (size_t i = 0; i < range.size(); ++i) {
    Step step = round(1, range, i);
    if (i + 1 == range.size() && is_known_as(decided_by)) return step.learn(result_);
    step.result();
    if (step.is_known_as(decided_by)) return step;
  }
  return std::nullopt;
}

std::optional<Step> Step::next_deciding_round(size_t after) const {
  const Macro macro = expr_->macro;
  const bool is_decided =
      macro == Macro::kAll || macro == Macro::kExists || macro == Macro::kFilter;
  const Value range = plain_range();
  for (size_t i = after + 1; i < range.size(); ++i) {
    const Step step = round(1, range, i);
    if (step.fails() || (is_decided && step.is_known_as(macro != Macro::kAll))) return step;
  }
  return std::nullopt;
}

std::optional<Step> Step::failing_round() const {
  const Value range = plain_range();
  for (size_t i = 0; i < range.size(); ++i) {
    const Step first = round(1, range, i);
    if (first.fails()) return first;
    if (expr_->children.size() < 3 || !first.result().is_true()) continue;
    if (const Step body = round(2, range, i); body.fails()) return body;
  }
  return std::nullopt;
}

// Empty if the macro cannot loop over it.
Value Step::plain_range() const {
  const Value range = as_range(operand(0).result(), *expr_, run_->replay.arena_);
  return range.is_error() ? Value::list() : range;
}

Step Step::round(size_t child, Value range, size_t element) const {
  bind_element(run_->locals + expr_->slot, expr_->variables.size() == 2, range, element);
  Step step(*run_, (*expr_)[child], this);
  step.range_ = range;
  step.element_ = static_cast<uint32_t>(element);
  return step;
}

Step Step::branch(bool condition) const {
  Step step = operand(condition ? 1 : 2);
  return known_ == Known::kResult && result_.is_bool() ? step.learn(result_) : step;
}

}  // namespace usher::cel
