#pragma once

#include "validation/rule.h"

// What each step of a rule does, for the two ways of running a table: rule.cc and unrolled.h.
namespace usher::validation::steps {

using Op = Step::Op;

bool neighbour_matches(const Field& field, const Step& step);
[[gnu::cold]] void report(const Field& field, const Step& step);

constexpr bool is_move(Op op) { return op >= Op::kAt && op <= Op::kAsStruct; }

// A rule ends when this grows.
inline size_t fault_mark(const Field& field) { return field.run().errors.all().size_bytes(); }

// clang-format off
enum class Next : uint8_t { kGoOn, kEnd, kNeedsField };
inline Next go_on_if(bool holds) { return holds ? Next::kGoOn : Next::kEnd; }
inline Next report_unless(bool passes) { return passes ? Next::kGoOn : Next::kNeedsField; }

inline bool is_within(int64_t number, Step::Range range) {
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

// Takes a step that needs its field, and is neither a table nor a move. False if a condition fails.
[[gnu::always_inline]] inline bool judge_field(const Step& step, const Field& field) {
  const Step::Argument& argument = step.argument;
  switch (step.op) {
    case Op::kWhere:     return neighbour_matches(field, step);
    case Op::kWhereNot:  return !neighbour_matches(field, step);
    case Op::kWhen:      return argument.condition(field);
    case Op::kUnless:    return !argument.condition(field);
    case Op::kIfChanged: return field.has_changed();
    case Op::kCall:      argument.check(field); break;
    case Op::kMust:      if (!argument.condition(field)) report(field, step); break;
    case Op::kImmutable: if (field.has_changed()) report(field, step); break;
    case Op::kUnique:    if (field.is_repeat()) report(field, step); break;
    default:             report(field, step);
  }
  return true;
}

// Calls `visit` with each place that a move leads to.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_destination(const Step& step, const Field& field,
                                                        Visit visit) {
  switch (step.op) {
    case Op::kAt:       return visit(field[step.words()].outliving_children());
    case Op::kUnnamed:  return visit(field.unnamed());
    case Op::kShownAs:  return visit(field.shown_as(step.words()));
    case Op::kShownAt:  return visit(field.shown_at(step.words()));
    case Op::kAsStruct: return visit(field.as_struct(step.text));
    default:            break;
  }
  for (const Field& child : step.op == Op::kEach ? field.items() : field.entries()) {
    if (step.op == Op::kEachKey) {
      visit(child.unnamed().with_value(Value::string(child.name())));
    } else {
      visit(child.outliving_children());
    }
  }
}
// clang-format on

}  // namespace usher::validation::steps
