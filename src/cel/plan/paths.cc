// The cost of a path is 1 for its root, which has() does not pay, and 1 for each step that is
// tried. From an optional root or step on, a step that finds nothing is free and ends the path.

#include "cel/plan/paths.h"

#include <algorithm>
#include <cmath>

#include "cel/arithmetic.h"
#include "cel/cancel.h"
#include "cel/compare.h"
#include "cel/quirks.h"
#include "cel/render.h"
#include "cel/trace.h"

namespace usher::cel {
namespace {

// What a step finds: a value, an error, or nothing.
struct Found {
  const Value* value = nullptr;
  bool in_list = false;
};

Found found_copy(Value value, Arena& arena) { return {arena.make<Value>(value)}; }

Found find_in_list(Value list, Value key, Arena& arena) {
  if (!key.is_int() && !key.is_double() && key.kind() != ValueKind::kUint) {
    return found_copy(error(arena, "unsupported index type '{}' in list", type_of(key).name),
                      arena);
  }
  const double real = key.is_double() ? key.as_double() : 0;
  if (!(std::abs(real) < 0x1p63) || real != std::trunc(real) ||
      (key.kind() == ValueKind::kUint && key.as_int() < 0)) {
    return found_copy(error(arena, "unsupported index value {} in list", to_go_text(key)), arena);
  }
  const int64_t index = key.is_double() ? static_cast<int64_t>(real) : key.as_int();
  return {index >= 0 && index < list.size() ? &list.items()[index] : nullptr, true};
}

Found find_child(Value container, Value key, int field_index, Arena& arena) {
  if (container.is_map()) return {find_in_map(container, key)};
  if (container.is_list()) return find_in_list(container, key, arena);
  if (container.is_error()) return found_copy(container, arena);
  const Collection* collection = as_collection(container);
  if (!collection) return {};
  if (collection->type().kind == TypeKind::kList) {
    const Value list = collection->contents(arena);
    return list.is_error() ? found_copy(list, arena) : find_in_list(list, key, arena);
  }
  const std::optional<Value> child = field_index < 0
                                         ? collection->find(key, arena)
                                         : collection->find_field(field_index, key, arena);
  return child ? found_copy(*child, arena) : Found{};
}

// The error names Go's own types for a key that comes straight from decoded JSON.
Value invalid_index(Value key, int variable, Frame& frame) {
  if (key.is_error()) return key;
  const bool is_from_json =
      variable >= 0 && !as_collection(frame.banks[Frame::kVariables][variable]);
  std::string_view type = go_type_of(key);
  if (is_from_json && key.is_null()) type = "<nil>";
  if (is_from_json && key.is_list()) type = "[]interface {}";
  if (is_from_json && key.is_map()) type = "map[string]interface {}";
  return error(frame.arena, "invalid qualifier type: {}", type);
}

// Policies often let `||` absorb this error, so it is made without formatting.
Value nothing_found(Value key, bool in_list, Arena& arena) {
  const Value name = key.is_string() ? key : Value::string(arena, to_go_text(key));
  return error(
      add(Value::string(in_list ? "index out of bounds: " : "no such key: "), name, arena).text());
}

bool is_optional_step(const PathSegment& step) { return step.expr->is_optional; }

struct Cursor {
  enum class State : uint8_t { kPlain, kOptional, kDone };

  Value value;
  State state = State::kPlain;

  // What the path would give if it ended here.
  Value result(Arena& arena) const {
    return state == State::kOptional ? optional_of(arena, value) : value;
  }
};

class GeneralPath : public Node {
 public:
  GeneralPath(const PathRoot& root, std::span<const PathSegment> steps, PathUse use)
      : root_(root),
        steps_(steps),
        is_test_(!steps.empty() && steps.back().expr->kind == ExprKind::kHas),
        gives_bool_(is_test_ && use == PathUse::kEvaluated),
        root_cost_(use == PathUse::kEvaluated && !is_test_ && !is_choice(root) ? 1 : 0) {}

  Value evaluate(Frame& frame) const override {
    return follow(frame, start(read_root(frame), frame.arena), 0);
  }

 protected:
  static bool is_choice(const PathRoot& root) {
    return root.expr->kind == ExprKind::kConditional ||
           (root.expr->kind == ExprKind::kMacro &&
            (root.expr->macro == Macro::kOptMap || root.expr->macro == Macro::kOptFlatMap));
  }

  Value read_root(Frame& frame) const {
    if (!root_.is_slot) return root_.computed(frame);
    const Value value = frame.banks[root_.bank][root_.slot];
    if (!value.is_error() || value.pointer<char>()) return value;
    if (root_.bank == Frame::kLocals) {
      return frame.locals[root_.slot] = as_accumulator(root_.initializer(frame), frame.arena);
    }
    return error(frame.arena, "no such attribute(s): {}", root_.expr->name);
  }

  static Cursor start(Value root, Arena& arena) {
    if (root.is_error()) return {root, Cursor::State::kDone};
    if (!is_optional(root)) return {root};
    if (!optional_content(root)) return {root, Cursor::State::kDone};
    return {back_from_go(through_go(root), arena), Cursor::State::kOptional};
  }

  Value follow(Frame& frame, Cursor cursor, size_t first_step) const {
    for (size_t i = first_step; i < steps_.size() && cursor.state != Cursor::State::kDone; ++i) {
      cursor = advance(frame, cursor, steps_[i]);
    }
    return finish(frame, cursor);
  }

  Value finish(Frame& frame, Cursor cursor) const {
    frame.charge(root_cost_);
    if (!gives_bool_) return cursor.result(frame.arena);
    if (is_choice(root_)) {
      // The server refunds a root that it never charged, and its count is unsigned.
      if (frame.cost == 0) frame.exceed(kBoundlessCost);
      --frame.cost;
    }
    if (cursor.state == Cursor::State::kOptional) return Value::boolean(true);
    return is_optional(cursor.value) ? Value::boolean(false) : cursor.value;
  }

  static Cursor advance(Frame& frame, Cursor cursor, const PathSegment& step) {
    const bool optional = cursor.state == Cursor::State::kOptional || step.expr->is_optional;
    const Value key = step.key(frame);
    Found found;
    if (step.key.is_constant && key.is_string() && cursor.value.is_map()) {
      found.value = cursor.value.find(key.as_string());
    } else if (is_valid_index(key)) {
      found = find_child(cursor.value, key, step.expr->slot, frame.arena);
    } else {
      found = found_copy(invalid_index(key, step.key_variable, frame), frame.arena);
    }
    const bool failed = found.value && found.value->is_error();
    const bool present = found.value && !failed;
    if (frame.tracer && !key.is_error()) {
      frame.tracer->look_up(*step.expr, cursor.value, key, present);
    }
    if (present || !optional) frame.charge(1);
    if (failed) return {*found.value, Cursor::State::kDone};
    if (optional) {
      return present ? Cursor{*found.value, Cursor::State::kOptional}
                     : Cursor{kNone, Cursor::State::kDone};
    }
    if (step.expr->kind == ExprKind::kHas) return {Value::boolean(present)};
    if (present) return {*found.value};
    return {nothing_found(key, found.in_list, frame.arena), Cursor::State::kDone};
  }

  PathRoot root_;
  std::span<const PathSegment> steps_;
  bool is_test_;
  bool gives_bool_;
  uint8_t root_cost_;
};

// A variable alone.
class SlotPath final : public GeneralPath {
 public:
  using GeneralPath::GeneralPath;

  Value evaluate(Frame& frame) const override {
    const Value value = frame.banks[root_.bank][root_.slot];
    if (value.kind() >= ValueKind::kOptional) return GeneralPath::evaluate(frame);
    frame.charge(root_cost_);
    return value;
  }
};

enum class PathEnd : uint8_t { kValue, kTest, kOptional };

// The common path: a variable and then names. It runs through plain maps, from a record's field
// too, and hands anything else over to the general one.
template <PathEnd kEnd>
class FieldPath final : public GeneralPath {
 public:
  FieldPath(const PathRoot& root, std::span<const PathSegment> steps, PathUse use,
            std::span<const Key> keys)
      : GeneralPath(root, steps, use),
        keys_(keys),
        first_optional_(std::ranges::find_if(steps, is_optional_step) - steps.begin()) {}

  Value evaluate(Frame& frame) const override {
    const Value root = frame.banks[root_.bank][root_.slot];
    return root.is_map() ? walk(frame, root, 0) : start_at_record(frame, root);
  }

 private:
  [[gnu::always_inline]] Value walk(Frame& frame, Value value, size_t first_step) const {
    const size_t selections = keys_.size() - (kEnd == PathEnd::kTest ? 1 : 0);
    for (size_t i = first_step; i < selections; ++i) {
      const Entry* entry = value.find_entry(keys_[i]);
      if (!entry) {
        if (kEnd != PathEnd::kOptional || i < first_optional_ || !value.is_map()) {
          return hand_over(frame, value, i);
        }
        frame.charge_units(i + root_cost_);
        return kNone;
      }
      value = entry->value;
    }
    if constexpr (kEnd == PathEnd::kTest) {
      if (!value.is_map()) return hand_over(frame, value, selections);
      value = Value::boolean(value.find_entry(keys_.back()) != nullptr);
    }
    frame.charge_units(keys_.size() + root_cost_);
    return kEnd == PathEnd::kOptional ? optional_of(frame.arena, value) : value;
  }

  [[gnu::noinline]] Value start_at_record(Frame& frame, Value root) const {
    const Expr& first = *steps_[0].expr;
    const Collection* record =
        first.slot >= 0 && first.kind == ExprKind::kSelect ? as_collection(root) : nullptr;
    if (record && record->type().kind == TypeKind::kObject) {
      const auto field = record->find_field(first.slot, keys_[0].value(), frame.arena);
      if (field && !field->is_error()) return walk(frame, *field, 1);
    }
    return GeneralPath::evaluate(frame);
  }

  [[gnu::noinline]] Value hand_over(Frame& frame, Value value, size_t step) const {
    frame.charge_units(step);
    const auto state = step > first_optional_ ? Cursor::State::kOptional : Cursor::State::kPlain;
    return follow(frame, {value, state}, step);
  }

  std::span<const Key> keys_;
  size_t first_optional_;
};

class TracedPath final : public GeneralPath {
 public:
  // `keys` is empty unless the path is a variable and then names, none optional.
  TracedPath(const PathRoot& root, std::span<const PathSegment> steps, PathUse use,
             const Node& untraced, std::span<const Key> keys)
      : GeneralPath(root, steps, use), untraced_(untraced), keys_(keys) {}

  Value evaluate(Frame& frame) const override {
    if (!frame.tracer) return untraced_.evaluate(frame);
    const std::optional<Value> brief =
        frame.traces_briefly && !keys_.empty() ? trace_last_step(frame) : std::nullopt;
    return brief ? *brief : trace_each_step(frame);
  }

 private:
  // None unless plain maps, none of them empty, lead to a result.
  std::optional<Value> trace_last_step(Frame& frame) const {
    const Value root = frame.banks[root_.bank][root_.slot];
    Value map = root;
    for (const Key key : keys_.first(keys_.size() - 1)) map = map[key];
    const Value* found = map.find(keys_.back());
    if (map.entries().empty() || (!found && !is_test_)) return std::nullopt;
    const Value result = is_test_ ? Value::boolean(found != nullptr) : *found;
    frame.charge_units(keys_.size() + root_cost_);

    Tracer& tracer = *frame.tracer;
    const Expr& last = *steps_.back().expr;
    tracer.enter(last);
    if (root_.bank == Frame::kLocals) {
      tracer.enter(*root_.expr);
      tracer.leave(*root_.expr, root);
    }
    tracer.look_up(last, map, keys_.back().value(), found != nullptr);
    tracer.leave(last, result);
    return result;
  }

  Value trace_each_step(Frame& frame) const {
    Tracer& tracer = *frame.tracer;
    for (size_t i = steps_.size(); i-- > 0;) tracer.enter(*steps_[i].expr);
    if (root_.is_slot) tracer.enter(*root_.expr);
    const Value root = read_root(frame);
    if (root_.is_slot) tracer.leave(*root_.expr, root);
    Cursor cursor = start(root, frame.arena);
    for (const PathSegment& step : steps_) {
      if (cursor.state != Cursor::State::kDone) cursor = advance(frame, cursor, step);
      if (&step != &steps_.back()) tracer.leave(*step.expr, cursor.result(frame.arena));
    }
    const Value result = finish(frame, cursor);
    if (!steps_.empty()) tracer.leave(*steps_.back().expr, result);
    return result;
  }

  const Node& untraced_;
  std::span<const Key> keys_;
};

// Empty unless the path is a variable and then names.
std::span<const Key> keys_of(Arena& arena, const PathRoot& root,
                             std::span<const PathSegment> steps) {
  const auto is_name = [](const PathSegment& step) {
    return step.key.is_constant && step.key.constant.is_string();
  };
  if (!root.is_slot || !std::ranges::all_of(steps, is_name)) return {};
  const std::span keys(arena.allocate_array<Key>(steps.size()), steps.size());
  for (size_t i = 0; i < keys.size(); ++i) new (&keys[i]) Key(steps[i].key.constant.as_string());
  return keys;
}

Operand make_untraced_path(Arena& arena, const PathRoot& root, std::span<const PathSegment> steps,
                           PathUse use, std::span<const Key> keys) {
  if (root.is_slot && steps.empty()) return make_node<SlotPath>(arena, root, steps, use);
  if (keys.empty()) return make_node<GeneralPath>(arena, root, steps, use);
  const bool is_test = steps.back().expr->kind == ExprKind::kHas;
  if (std::ranges::any_of(steps, is_optional_step)) {
    return is_test ? make_node<GeneralPath>(arena, root, steps, use)
                   : make_node<FieldPath<PathEnd::kOptional>>(arena, root, steps, use, keys);
  }
  return is_test ? make_node<FieldPath<PathEnd::kTest>>(arena, root, steps, use, keys)
                 : make_node<FieldPath<PathEnd::kValue>>(arena, root, steps, use, keys);
}

}  // namespace

bool is_valid_index(Value key) {
  return key.is_string() || key.is_int() || key.is_bool() || key.is_double() ||
         key.kind() == ValueKind::kUint;
}

Operand make_path(Arena& arena, const PathRoot& root, std::span<const PathSegment> steps,
                  PathUse use, bool traced) {
  const std::span<const Key> keys = keys_of(arena, root, steps);
  const Operand untraced = make_untraced_path(arena, root, steps, use, keys);
  if (!traced) return untraced;
  const bool is_optional = std::ranges::any_of(steps, is_optional_step);
  return make_node<TracedPath>(arena, root, steps, use, *untraced.node,
                               is_optional ? keys.first(0) : keys);
}

}  // namespace usher::cel
