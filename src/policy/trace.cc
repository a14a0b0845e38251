#include "policy/trace.h"

#include "kubecel/admission.h"

namespace usher::policy {

// It owns nothing outside the validator's arena, where it lives as long as its steps.
class Recorder final : private Observer, private cel::Tracer {
 public:
  Recorder(const Validator& validator, Stage stage, Detail detail)
      : policy_(validator.policy),
        detail_(detail),
        arena_(validator.arena),
        phase_(policy_, validator.slots(stage), Phase::kBudget, arena_, this) {}

  Trace record(const Expression& expression) {
    phase_.evaluate(expression);
    return result_;
  }

  const TraceStep* variable(std::string_view name) {
    const std::optional<cel::FieldType> field = policy_.variable_types.find_field(name);
    if (!field) return nullptr;
    for (const Variable* known = variables_; known; known = known->next) {
      if (known->index == field->index) return known->root;
    }
    auto* traced = arena_.make<Variable>(field->index, nullptr, variables_);
    variables_ = traced;
    return traced->root = record(*policy_.variables[field->index].expression).root;
  }

 private:
  struct Variable {
    int index;
    const TraceStep* root;
    const Variable* next;
  };

  bool watches_variables() const override { return false; }

  cel::Tracer& begin(const Expression& expression) override {
    ast_ = &expression.ast();
    open_ = root_ = nullptr;
    return *this;
  }

  void end(const Expression& /*expression*/, const cel::Outcome& outcome) override {
    result_ = {outcome.cancelled ? nullptr : root_, outcome.cost};
  }

  bool is_brief() const override { return detail_ == Detail::kBrief; }

  void enter(const cel::Expr& expr) override {
    TraceStep* parent = open_;
    auto* step = arena_.make<TraceStep>(&expr, ast_, parent);
    open_ = step;
    if (!parent) {
      root_ = step;
      return;
    }
    if (parent->key.is_int() && parent->expr->kind == cel::ExprKind::kMacro) {
      step->range = parent->container;
      step->element = static_cast<size_t>(parent->key.as_int());
    }
    (parent->last_child ? parent->last_child->next : parent->first_child) = step;
    parent->last_child = step;
  }

  void leave(const cel::Expr& /*expr*/, Value result) override {
    open_->result = result;
    // Only this class builds steps, and it makes none of them const.
    open_ = const_cast<TraceStep*>(open_->parent);
  }

  void look_up(const cel::Expr& expr, Value container, Value key, bool /*found*/) override {
    open_->container = container;
    open_->key = key;
    if (container.kind() == ValueKind::kOpaque && expr.kind == cel::ExprKind::kSelect &&
        expr[0].binding == cel::Binding::kVariable && expr[0].slot == kubecel::kVariablesSlot) {
      open_->recorder = this;
    }
  }

  // While a macro runs, its step holds the range and the place reached.
  void iterate(const cel::Expr& /*macro*/, Value range, size_t index) override {
    if (!range.is_list() && !range.is_map()) return;
    open_->container = range;
    open_->key = Value::integer(static_cast<int64_t>(index));
  }

  const Policy& policy_;
  Detail detail_;
  Arena& arena_;
  Phase phase_;
  const cel::Ast* ast_ = nullptr;
  TraceStep* root_ = nullptr;
  TraceStep* open_ = nullptr;
  const Variable* variables_ = nullptr;
  Trace result_;
};

namespace {

template <typename Predicate>
const TraceStep* first_child_that(const TraceStep& step, Predicate predicate) {
  const TraceStep* child = step.first_child;
  while (child && !predicate(*child)) child = child->next;
  return child;
}

const TraceStep* deciding_element(const TraceStep& step) {
  const auto first_with = [&step](bool wanted) {
    return first_child_that(step, [&](const TraceStep& child) {
      return child.expr != step.expr->children[0] && child.result.is_bool() &&
             child.result.as_bool() == wanted;
    });
  };
  switch (step.expr->macro) {
    case cel::Macro::kAll:
      return first_with(false);
    case cel::Macro::kExists:
    case cel::Macro::kFilter:
      return first_with(true);
    default:
      return nullptr;
  }
}

}  // namespace

Trace trace(const Validator& validator, const Expression& expression, Stage stage, Detail detail) {
  void* place = validator.arena.allocate(sizeof(Recorder));
  return (new (place) Recorder(validator, stage, detail))->record(expression);
}

const TraceStep* TraceStep::variable() const {
  return recorder ? recorder->variable(expr->name) : nullptr;
}

const TraceStep* deciding_child(const TraceStep& step) {
  if (const TraceStep* variable = step.variable()) return variable;
  if (step.result.is_error()) {
    return first_child_that(step, [](const TraceStep& child) { return child.result.is_error(); });
  }
  switch (step.expr->kind) {
    case cel::ExprKind::kAnd:
      return step.result.is_false() ? step.last_child : nullptr;
    case cel::ExprKind::kOr:
      return step.result.is_true() ? step.last_child : nullptr;
    case cel::ExprKind::kConditional:
      return step.last_child;
    case cel::ExprKind::kMacro:
      return deciding_element(step);
    default:
      return nullptr;
  }
}

}  // namespace usher::policy
