#pragma once

#include <utility>

#include "validation/map_lookup.h"
#include "validation/steps.h"

namespace usher::validation {
namespace steps {

template <const Rule* kTable, size_t... kRules>
void run_unrolled_table(const Field& field, std::index_sequence<kRules...>);

// A rule from its step number `kStep` on.
template <const Rule* kTable, size_t kRule, size_t kStep = 0>
struct UnrolledRule {
  static constexpr const Rule& rule = kTable[kRule];
  static constexpr const Step& step = rule.steps[kStep];
  using Rest = UnrolledRule<kTable, kRule, kStep + 1>;

  [[gnu::always_inline]] static void run_in(const Field& owner, const MapLookup& fields) {
    if (rule.needed_keys != 0 && !fields.may_have_any(rule.needed_keys)) return;
    if constexpr (rule.field.value().size() == 0) {
      run_at(owner);
    } else {
      run_at_child(owner, fields[rule.field]);
    }
  }

  // Makes the child's Field only when a step needs it.
  [[gnu::always_inline]] static void run_at_child(const Field& owner, const Value& value) {
    if constexpr (step.op != Op::kEnd) {
      const Next next = judge_value(step, value, owner.run());
      if (next == Next::kGoOn) Rest::run_at_child(owner, value);
      if (next == Next::kNeedsField) take(owner.child(rule.field, value).outliving_children());
    }
  }

  [[gnu::always_inline]] static void run_at(const Field& field) {
    if constexpr (step.op != Op::kEnd) {
      const Next next = judge_value(step, field.value(), field.run());
      if (next == Next::kGoOn) Rest::run_at(field);
      if (next == Next::kNeedsField) take(field);
    }
  }

  static void take(const Field& field) {
    if constexpr (is_move(step.op)) {
      for_each_destination(step, field, [](const Field& place) { Rest::run_at(place); });
    } else {
      const size_t mark = fault_mark(field);
      if constexpr (step.op == Op::kTable) {
        run_unrolled_table<step.argument.table>(field, std::make_index_sequence<step.size>());
      } else if (!judge_field(step, field)) {
        return;
      }
      if (fault_mark(field) <= mark) Rest::run_at(field);
    }
  }
};

template <const Rule* kTable, size_t... kRules>
void run_unrolled_table(const Field& field, std::index_sequence<kRules...>) {
  const MapLookup fields(field.value());
  (UnrolledRule<kTable, kRules>::run_in(field, fields), ...);
}

}  // namespace steps

// As `field.check(kTable)`, but the compiler turns the table, and those that it names, into code.
// That is quicker to run and slower to build: it is for the tables that every workload meets.
template <const auto& kTable>
void unrolled(const Field& field) {
  steps::run_unrolled_table<kTable>(field, std::make_index_sequence<std::size(kTable)>());
}

}  // namespace usher::validation
