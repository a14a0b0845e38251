#include "validation/rule.h"

#include <fmt/core.h>

#include <span>

#include "validation/map_lookup.h"

namespace usher::validation {
namespace {

using Op = Step::Op;

void run_steps(const Field& field, const Step* step);

// clang-format off
enum class Next : uint8_t { kGoOn, kEnd, kNeedsField };
Next go_on_if(bool holds) { return holds ? Next::kGoOn : Next::kEnd; }
Next report_unless(bool passes) { return passes ? Next::kGoOn : Next::kNeedsField; }

bool is_within(int64_t number, Step::Range range) {
  return (range.low == INT32_MIN || number >= range.low) &&
         (range.high == INT32_MAX || number <= range.high);
}

// What the value alone says of a step. That settles most rules, and making a Field costs more.
// Given a copy of the value, the compiler would work out every case's view of it beforehand.
[[gnu::always_inline]] inline Next judge_value(const Step& step, const Value& value,
                                               const Run& run) {
  const Step::Argument& argument = step.argument;
  const kube::Release& release = run.request.release;
  const auto number = static_cast<size_t>(argument.number);
  switch (step.op) {
    case Op::kIfSet:     return go_on_if(!value.is_null());
    case Op::kIfUnset:   return go_on_if(value.is_null());
    case Op::kIfFilled:  return go_on_if(Field::is_filled(value));
    case Op::kIfEmpty:   return go_on_if(!Field::is_filled(value));
    case Op::kIfIs:      return go_on_if(Field::is_among(value.text(), step.words()));
    case Op::kIfIsNot:   return go_on_if(!Field::is_among(value.text(), step.words()));
    case Op::kOnCreate:  return go_on_if(!run.is_update());
    case Op::kOnUpdate:  return go_on_if(run.is_update());
    case Op::kReleases:  return go_on_if(is_within(release.minor(), argument.range));
    case Op::kGate:      return go_on_if(release.has_gate(number));
    case Op::kNoGate:    return go_on_if(!release.has_gate(number));
    case Op::kEach:
    case Op::kEachKey:
    case Op::kEachValue: return value.size() == 0 ? Next::kEnd : Next::kNeedsField;
    case Op::kRequired:  return report_unless(Field::is_filled(value));
    case Op::kPresent:   return report_unless(!value.is_null());
    case Op::kFormat:    return report_unless(argument.format(value.text()).empty());
    case Op::kBetween:   return report_unless(is_within(value.is_int() ? value.as_int() : 0, argument.range));
    case Op::kOneOf:     return report_unless(Field::is_among(value.text(), step.words()));
    case Op::kMaxItems:
    case Op::kMaxBytes:  return report_unless(value.size() <= number);
    default:             return Next::kNeedsField;
  }
}
// clang-format on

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

[[gnu::noinline]] bool neighbour_matches(const Field& field, const Step& step) {
  const Value neighbour = field.parent().value()[step.argument.text];
  return step.text ? Field::is_among(neighbour.text(), step.words()) : Field::is_filled(neighbour);
}

[[gnu::noinline, gnu::flatten]] void run_rest(const Field& field, const Step* step) {
  step = next_needing_field(step, field.value(), field.run());
  if (step) run_steps(field, step);
}

// clang-format off
[[gnu::noinline, gnu::flatten]] void move(const Field& field, const Step& step, const Step* rest) {
  switch (step.op) {
    case Op::kAt:       return run_rest(field[step.words()].outliving_children(), rest);
    case Op::kUnnamed:  return run_rest(field.unnamed(), rest);
    case Op::kShownAs:  return run_rest(field.shown_as(step.words()), rest);
    case Op::kShownAt:  return run_rest(field.shown_at(step.words()), rest);
    case Op::kAsStruct: return run_rest(field.as_struct(step.text), rest);
    default:            break;
  }
  for (const Field& child : step.op == Op::kEach ? field.items() : field.entries()) {
    if (step.op == Op::kEachKey) {
      run_rest(child.unnamed().with_value(Value::string(child.name())), rest);
    } else {
      run_rest(child.outliving_children(), rest);
    }
  }
}

std::string range_detail(Step::Range range) {
  return fmt::format("must be between {} and {}, inclusive", range.low, range.high);
}

[[gnu::cold]] void report(const Field& field, const Step& step) {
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

// Starts at a step that needs the field.
[[gnu::noinline]] void run_steps(const Field& field, const Step* step) {
  const Step::Argument& argument = step->argument;
  const size_t errors_before = field.run().errors.all().size_bytes();
  switch (step->op) {
    case Op::kTable:     run_table(field, {argument.table, step->size}); break;
    case Op::kCall:      argument.check(field); break;
    case Op::kWhere:     if (!neighbour_matches(field, *step)) return; break;
    case Op::kWhereNot:  if (neighbour_matches(field, *step)) return; break;
    case Op::kWhen:      if (!argument.condition(field)) return; break;
    case Op::kUnless:    if (argument.condition(field)) return; break;
    case Op::kIfChanged: if (!field.has_changed()) return; break;
    case Op::kMust:      if (!argument.condition(field)) report(field, *step); break;
    case Op::kImmutable: if (field.has_changed()) report(field, *step); break;
    case Op::kUnique:    if (field.is_repeat()) report(field, *step); break;
    default:
      if (step->op >= Op::kAt && step->op <= Op::kAsStruct) return move(field, *step, step + 1);
      report(field, *step);
  }
  if (step[1].op != Op::kEnd && field.run().errors.all().size_bytes() <= errors_before) {
    run_rest(field, step + 1);
  }
}
// clang-format on

}  // namespace

bool Field::check(const Step& step) const {
  const size_t errors_before = run_->errors.size();
  const Step steps[] = {step, {}};
  run_rest(*this, steps);
  return run_->errors.size() == errors_before;
}

}  // namespace usher::validation
