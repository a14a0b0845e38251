#include "policy/trace.h"

#include "kubecel/admission.h"

namespace usher::policy {
namespace {

class Recorder final : public Observer, private cel::Tracer {
 public:
  Recorder(const Policy& policy, Detail detail, Arena& arena)
      : policy_(policy),
        detail_(detail),
        arena_(arena),
        frames_(arena),
        variables_(arena, policy.variables.size()) {
    for (size_t i = 0; i < policy.variables.size(); ++i) variables_.push_back(nullptr);
  }

  const Trace& result() const { return result_; }

  cel::Tracer& begin(const Expression& expression) override {
    frames_.push_back(std::exchange(frame_, {&expression.ast()}));
    return *this;
  }

  void end(const Expression& expression, const cel::Outcome& outcome) override {
    result_ = {outcome.cancelled ? nullptr : frame_.root, outcome.cost};
    for (size_t i = 0; i < policy_.variables.size(); ++i) {
      if (policy_.variables[i].expression == &expression) variables_[i] = result_.root;
    }
    frame_ = frames_[frames_.size() - 1];
    frames_.erase(frames_.end() - 1);
  }

 private:
  // The state of one expression's evaluation.
  struct Frame {
    const cel::Ast* ast = nullptr;
    TraceStep* root = nullptr;
    TraceStep* open = nullptr;
  };

  bool is_brief() const override { return detail_ == Detail::kBrief; }

  void enter(const cel::Expr& expr) override {
    TraceStep* parent = frame_.open;
    auto* step = arena_.make<TraceStep>(&expr, frame_.ast, parent);
    frame_.open = step;
    if (!parent) {
      frame_.root = step;
      return;
    }
    if (parent->expr->kind == cel::ExprKind::kMacro && parent->key.is_int()) {
      step->range = parent->container;
      step->element = static_cast<size_t>(parent->key.as_int());
    }
    (parent->last_child ? parent->last_child->next : parent->first_child) = step;
    parent->last_child = step;
  }

  void leave(const cel::Expr& expr, Value result) override {
    TraceStep* step = frame_.open;
    step->result = result;
    if (expr.kind == cel::ExprKind::kSelect && expr[0].binding == cel::Binding::kVariable &&
        expr[0].slot == kubecel::kVariablesSlot) {
      const auto field = policy_.variable_types.find_field(expr.name);
      if (field) step->variable = variables_[static_cast<size_t>(field->index)];
    }
    // Only this class builds steps, and it makes none of them const.
    frame_.open = const_cast<TraceStep*>(step->parent);
  }

  void look_up(const cel::Expr& /*expr*/, Value container, Value key, bool /*found*/) override {
    frame_.open->container = container;
    frame_.open->key = key;
  }

  // While a macro runs, its step holds the range and the place reached.
  void iterate(const cel::Expr& /*macro*/, Value range, size_t index) override {
    if (!range.is_list() && !range.is_map()) return;
    frame_.open->container = range;
    frame_.open->key = Value::integer(static_cast<int64_t>(index));
  }

  const Policy& policy_;
  Detail detail_;
  Arena& arena_;
  Frame frame_;
  ArenaVector<Frame> frames_;
  ArenaVector<const TraceStep*> variables_;
  Trace result_;
};

struct RecordedPhase {
  RecordedPhase(const Validator& validator, Stage stage, Detail detail)
      : recorder(validator.policy, detail, validator.arena),
        phase(validator.policy, validator.slots(stage), Phase::kBudget, validator.arena,
              &recorder) {}

  Recorder recorder;
  Phase phase;
};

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

Trace trace(const Validator& validator, const Decision& decision, Detail detail) {
  try {
    // It owns nothing outside the arena, and a step's value may be its `variables`.
    auto* evaluation = new (validator.arena.allocate(sizeof(RecordedPhase)))
        RecordedPhase(validator, decision.stage, detail);
    evaluation->phase.evaluate(*decision.expression);
    return evaluation->recorder.result();
  } catch (const ArenaExhausted&) {
    // The verdict stands; it only goes without a cause.
    return {};
  }
}

const TraceStep* deciding_child(const TraceStep& step) {
  if (step.variable) return step.variable;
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
