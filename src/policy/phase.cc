#include "policy/phase.h"

#include "base/go_format.h"
#include "cel/value.h"
#include "kubecel/property_names.h"

namespace usher::policy {

Phase::Phase(const Policy& policy, const Slots& slots, uint64_t budget, Arena& arena,
             Observer* observer)
    : LazyObject(policy.variable_types, arena),
      policy_(policy),
      slots_(slots),
      scratch_(arena),
      observer_(observer),
      budget_(budget) {
  slots_[kubecel::kVariablesSlot] = value();
}

std::optional<Value> Phase::evaluate(const Expression& expression) {
  const Value result = run(expression, observer_);
  if (out_of_memory_) throw ArenaExhausted(kEvaluationMemory);
  return overspent_ ? std::nullopt : std::optional(result);
}

// A quirk: the server unescapes a variable's name when it is read, but not when it is declared.
std::optional<Value> Phase::find(Value key, Arena& arena) const {
  if (!key.is_string()) return LazyObject::find(key, arena);
  const std::optional<std::string> name = kubecel::unescape_property_name(key.as_string());
  return name ? LazyObject::find(Value::string(*name), arena) : std::nullopt;
}

std::optional<Value> Phase::find_field(size_t index, Value name, Arena& arena) const {
  if (policy_.has_escaped_variable) return find(name, arena);
  return LazyObject::find_field(index, name, arena);
}

Value Phase::compute(size_t index) const {
  const NamedExpression& variable = policy_.variables[index];
  // Of two variables with one name the last wins, even for an expression written between them.
  if (policy_.has_repeated_variable) {
    const auto last = static_cast<size_t>(policy_.variable_types.find_field(variable.name)->index);
    if (last != index) return field(last);
  }
  // The outcome is settled, so what remains need not be worked out.
  if (overspent_ || out_of_memory_) return cel::kNoSuchOverload;
  const bool is_watched = observer_ && observer_->watches_variables();
  const Value result = run(*variable.expression, is_watched ? observer_ : nullptr);
  if (!result.is_error() || out_of_memory_) return result;
  return cel::error(scratch_, "composited variable {} fails to evaluate: {}",
                    go::quote(variable.name), cel::error_text(result));
}

Value Phase::run(const Expression& expression, Observer* observer) const {
  const cel::Program& program = observer ? expression.traced_program() : expression.program();
  cel::Tracer* const tracer = observer ? &observer->begin(expression) : nullptr;
  const cel::Outcome outcome =
      program.evaluate({.variables = slots_, .arena = scratch_, .tracer = tracer});
  if (observer) observer->end(expression, outcome);
  out_of_memory_ = out_of_memory_ || outcome.out_of_memory;
  overspent_ = overspent_ || outcome.cost > budget_;
  budget_ -= std::min(budget_, outcome.cost);
  return outcome.value;
}

}  // namespace usher::policy
