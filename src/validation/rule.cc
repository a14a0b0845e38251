#include "validation/rule.h"

#include <fmt/core.h>

#include <span>

#include "validation/map_lookup.h"
#include "validation/steps.h"

namespace usher::validation {
namespace steps {
namespace {

void run_steps(const Field& field, const Step* step);

// Null if the rule ends before such a step.
[[gnu::always_inline]] inline const Step* next_needing_field(const Step* step, const Value& value,
                                                             const Run& run) {
  // A table or a function sees its field whatever the value, so there is nothing to judge.
  for (; step->op > Op::kCall; ++step) {
    const Next next = judge_value(*step, value, run);
    if (next != Next::kGoOn) return next == Next::kEnd ? nullptr : step;
  }
  return step->op == Op::kEnd ? nullptr : step;
}

[[gnu::noinline, gnu::flatten]] void run_table(const Field& field, std::span<const Rule> table) {
  const MapLookup fields(field.value());
  for (const Rule& rule : table) {
    if (rule.needed_keys != 0 && !fields.may_have_any(rule.needed_keys)) continue;
    const bool is_of_child = !rule.field.text().empty();
    const Value& value = is_of_child ? fields[rule.field] : field.value();
    const Step* step = next_needing_field(rule.steps, value, field.run());
    if (!step) continue;
    is_of_child ? run_steps(field.child(rule.field, value).outliving_children(), step)
                : run_steps(field, step);
  }
}

[[gnu::noinline, gnu::flatten]] void run_rest(const Field& field, const Step* step) {
  step = next_needing_field(step, field.value(), field.run());
  if (step) run_steps(field, step);
}

[[gnu::noinline, gnu::flatten]] void move(const Field& field, const Step* step) {
  for_each_destination(*step, field, [step](const Field& place) { run_rest(place, step + 1); });
}

// Starts at a step that needs the field.
[[gnu::noinline]] void run_steps(const Field& field, const Step* step) {
  if (is_move(step->op)) return move(field, step);
  const size_t mark = fault_mark(field);
  if (step->op == Op::kTable) {
    run_table(field, {step->argument.table, step->size});
  } else if (!judge_field(*step, field)) {
    return;
  }
  if (step[1].op != Op::kEnd && fault_mark(field) <= mark) run_rest(field, step + 1);
}

std::string range_detail(Step::Range range) {
  return fmt::format("must be between {} and {}, inclusive", range.low, range.high);
}

}  // namespace

[[gnu::noinline]] bool neighbour_matches(const Field& field, const Step& step) {
  const Value neighbour = field.parent().value()[step.argument.text];
  return step.text ? Field::is_among(neighbour.text(), step.words()) : Field::is_filled(neighbour);
}

// clang-format off
void report(const Field& field, const Step& step) {
  const Step::Argument& argument = step.argument;
  const char* text = step.text ? step.text : "";
  switch (step.op) {
    case Op::kRequired:
    case Op::kPresent:   field.required(text); break;
    case Op::kForbidden: field.forbidden(text); break;
    case Op::kFormat:    field.invalid_for_each(argument.format(field.text())); break;
    case Op::kBetween:   field.invalid(step.text ? text : range_detail(argument.range)); break;
    case Op::kOneOf:     field.unsupported(text); break;
    case Op::kMaxItems:  field.too_many(static_cast<size_t>(argument.number)); break;
    case Op::kMaxBytes:  field.too_long(static_cast<size_t>(argument.number)); break;
    case Op::kUnique:    field.duplicate(); break;
    case Op::kWarn:      field.warn(text); break;
    default:             field.invalid(text); break;
  }
}
// clang-format on

}  // namespace steps

bool Field::check(const Step& step) const {
  const size_t errors_before = run_->errors.size();
  const Step rule[] = {step, {}};
  steps::run_rest(*this, rule);
  return run_->errors.size() == errors_before;
}

}  // namespace usher::validation
