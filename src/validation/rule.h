#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "formats/names.h"
#include "validation/field.h"

// The language of the tables. A table has the rules of one API type, in the order of the server's
// messages. A rule names a field, or "" for the value itself, and lists steps:
//
//   constexpr Rule kPort[] = {
//       {"name", if_filled, format(port_name_faults), unique},
//       {"containerPort", required, between(1, 65535)},
//       {"protocol", one_of("SCTP TCP UDP")},
//   };
//   constexpr Rule kContainer[] = {{"ports", each, kPort}};
//
// Steps run from left to right. A rule ends at a condition that does not hold, and at the first
// step that finds a fault. Another table is a step, and so is a function `void(const Field&)`.
namespace usher::validation {

struct Rule;

using Check = void (*)(const Field& field);
using Condition = bool (*)(const Field& field);
using TextFormat = formats::NameFaults (*)(std::string_view text);

struct Step {
  // clang-format off
  enum class Op : uint8_t {
    kEnd, kTable, kCall,
    kIfSet, kIfUnset, kIfFilled, kIfEmpty, kIfIs, kIfIsNot, kWhere, kWhereNot, kWhen, kUnless,
    kOnCreate, kOnUpdate, kIfChanged, kReleases, kGate, kNoGate,
    kAt, kEach, kEachKey, kEachValue, kUnnamed, kShownAs, kShownAt, kAsStruct,
    kRequired, kPresent, kForbidden, kInvalid, kMust, kFormat, kBetween, kOneOf, kMaxItems,
    kMaxBytes, kImmutable, kUnique, kWarn,
  };
  // clang-format on
  struct Range {
    int32_t low;
    int32_t high;
  };
  union Argument {
    int64_t number;
    Range range;
    const char* text;
    const Rule* table;
    Check check;
    Condition condition;
    TextFormat format;
  };

  constexpr Step() = default;
  constexpr Step(Op of_op, Argument of_argument = {}, const char* of_text = nullptr)
      : op(of_op),
        size(of_text ? static_cast<uint32_t>(std::string_view(of_text).size()) : 0),
        argument(of_argument),
        text(of_text) {}
  constexpr Step(Check check) : Step(Op::kCall, {.check = check}) {}
  template <size_t N>
  constexpr Step(const Rule (&table)[N]) : op(Op::kTable), size(N), argument{.table = table} {}

  // The same check with the detail that follows its message: required("must name a port").
  constexpr Step operator()(const char* detail) const { return {op, argument, detail}; }

  constexpr std::string_view words() const { return {text, size}; }

  Op op = Op::kEnd;
  uint32_t size = 0;  // Of the table, or of the text.
  Argument argument = {};
  const char* text = nullptr;
};

struct Rule {
  constexpr Rule(const char* of_field, Step a, Step b = {}, Step c = {}, Step d = {}, Step e = {})
      : field(of_field), steps{a, b, c, d, e} {
    needed_keys = find_needed_keys();
  }

  // The rule does nothing unless the map has a key with one of these fingerprint bits; 0 if it may
  // always do something. Most rules are about fields that most objects lack.
  uint64_t needed_keys = 0;
  Key field;
  Step steps[6];  // The last is always the end.

 private:
  constexpr uint64_t find_needed_keys() const {
    if (field.value().size() > 0) return ends_if_absent() ? field.value().fingerprint_bit() : 0;
    return steps[0].op == Step::Op::kTable && steps[1].op == Step::Op::kEnd
               ? keys_needed_by_table(steps[0])
               : 0;
  }

  static constexpr uint64_t keys_needed_by_table(const Step& step) {
    uint64_t keys = 0;
    for (const Rule& rule : std::span(step.argument.table, step.size)) {
      if (rule.needed_keys == 0) return 0;
      keys |= rule.needed_keys;
    }
    return keys;
  }

  constexpr bool ends_if_absent() const {
    using enum Step::Op;
    for (const Step& step : steps) {
      switch (step.op) {
        case kEnd:
        case kIfSet:
        case kIfFilled:
        case kEach:
        case kEachKey:
        case kEachValue:
          return true;
        case kTable:
          if (keys_needed_by_table(step) == 0) return false;
          break;
        case kReleases:
        case kGate:
        case kNoGate:
        case kOnCreate:
        case kOnUpdate:
        case kWhere:
        case kWhereNot:
        case kAt:
        case kUnnamed:
        case kShownAs:
        case kShownAt:
          break;
        default:
          return false;
      }
    }
    return true;
  }
};

// Conditions. "Words" are separated by single spaces.

inline constexpr Step if_set = Step::Op::kIfSet;
inline constexpr Step if_unset = Step::Op::kIfUnset;
// See Field::is_filled().
inline constexpr Step if_filled = Step::Op::kIfFilled;
inline constexpr Step if_empty = Step::Op::kIfEmpty;
constexpr Step if_is(const char* words) { return {Step::Op::kIfIs, {}, words}; }
constexpr Step if_is_not(const char* words) { return {Step::Op::kIfIsNot, {}, words}; }
// About a neighbour of the field: whether it is one of the words or, with none, whether it is
// filled.
constexpr Step where(const char* neighbour, const char* words = nullptr) {
  return {Step::Op::kWhere, {.text = neighbour}, words};
}
constexpr Step where_not(const char* neighbour, const char* words = nullptr) {
  return {Step::Op::kWhereNot, {.text = neighbour}, words};
}
constexpr Step when(Condition condition) { return {Step::Op::kWhen, {.condition = condition}}; }
constexpr Step unless(Condition condition) { return {Step::Op::kUnless, {.condition = condition}}; }
inline constexpr Step on_create = Step::Op::kOnCreate;
inline constexpr Step on_update = Step::Op::kOnUpdate;
inline constexpr Step if_changed = Step::Op::kIfChanged;
// Releases 1.N, both ends included.
constexpr Step releases(int first, int last) {
  return {Step::Op::kReleases, {.range = {first, last}}};
}
constexpr Step since(int first) { return releases(first, INT32_MAX); }
constexpr Step until(int last) { return releases(0, last); }
constexpr Step gate(kube::Gate name) {
  return {Step::Op::kGate, {.number = static_cast<int64_t>(name.index())}};
}
constexpr Step no_gate(kube::Gate name) { return {Step::Op::kNoGate, gate(name).argument}; }

// Moves. The steps that follow one apply to the new place.

constexpr Step at(const char* name) { return {Step::Op::kAt, {}, name}; }
inline constexpr Step each = Step::Op::kEach;
// Of a map. A key is reported at the map's own path, and a value at "map[key]".
inline constexpr Step each_key = Step::Op::kEachKey;
inline constexpr Step each_value = Step::Op::kEachValue;
// See Field's methods of these names.
inline constexpr Step unnamed = Step::Op::kUnnamed;
constexpr Step shown_as(const char* name) { return {Step::Op::kShownAs, {}, name}; }
constexpr Step shown_at(const char* whole) { return {Step::Op::kShownAt, {}, whole}; }
constexpr Step as_struct(const char* layout) { return {Step::Op::kAsStruct, {}, layout}; }

// Checks.

inline constexpr Step required = Step::Op::kRequired;  // "Required value" unless it is filled.
inline constexpr Step present = Step::Op::kPresent;    // The same, unless it is set.
// These three always report, so they follow a condition.
constexpr Step forbidden(const char* detail) { return {Step::Op::kForbidden, {}, detail}; }
constexpr Step invalid(const char* detail) { return {Step::Op::kInvalid, {}, detail}; }
constexpr Step warn(const char* text) { return {Step::Op::kWarn, {}, text}; }
constexpr Step must(Condition condition, const char* detail) {
  return {Step::Op::kMust, {.condition = condition}, detail};
}
constexpr Step format(TextFormat faults) { return {Step::Op::kFormat, {.format = faults}}; }
// A bound at the end of int32's range is no bound. The detail is "must be between L and H,
// inclusive" unless another is given.
constexpr Step between(int32_t low, int32_t high) {
  return {Step::Op::kBetween, {.range = {low, high}}};
}
constexpr Step at_least(int32_t low, const char* detail) { return between(low, INT32_MAX)(detail); }
constexpr Step at_most(int32_t high, const char* detail) {
  return between(INT32_MIN, high)(detail);
}
inline constexpr Step non_negative = at_least(0, "must be greater than or equal to 0");
// The words are listed in the message as given; a space at the start stands for "".
constexpr Step one_of(const char* words) { return {Step::Op::kOneOf, {}, words}; }
constexpr Step max_items(int64_t most) { return {Step::Op::kMaxItems, {.number = most}}; }
constexpr Step max_bytes(int64_t most) { return {Step::Op::kMaxBytes, {.number = most}}; }
inline constexpr Step immutable = {Step::Op::kImmutable, {}, "field is immutable"};
inline constexpr Step unique = Step::Op::kUnique;  // See Field::is_repeat().

inline constexpr Step dns_label = format(formats::dns1123_label_faults);
inline constexpr Step dns_subdomain = format(formats::dns1123_subdomain_faults);
inline constexpr Step qualified_name = format(formats::qualified_name_faults);
inline constexpr Step label_value = format(formats::label_value_faults);
inline constexpr Step path_segment = format(formats::path_segment_faults);

}  // namespace usher::validation
