// Most paths are a variable and then names. They get a small node that runs through plain maps,
// and hands anything else over to the general one, which lies apart so as not to fill the cache.

#include "cel/plan/paths.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "cel/plan/general_path.h"
#include "cel/trace.h"

namespace usher::cel {
namespace {

enum class PathEnd : uint8_t { kValue, kTest, kOptional };

// What the quick nodes need of a path. Its keys lie just before the node.
class NamedPath : public Node {
 public:
  NamedPath(const GeneralPath& general, const Key* keys)
      : general_(general),
        keys_(keys),
        slot_(general.root().slot),
        field_(field_at_start(general)),
        size_(static_cast<uint8_t>(general.steps().size())),
        first_optional_(static_cast<uint8_t>(general.first_optional_step())),
        root_cost_(general.root_cost()),
        bank_(general.root().bank) {}

  static bool can_stand_for(const GeneralPath& path) {
    const auto is_name = [](const PathSegment& step) {
      return step.key.is_constant && step.key.constant.is_string();
    };
    const size_t size = path.steps().size();
    return path.root().is_slot && size <= std::numeric_limits<uint8_t>::max() &&
           std::ranges::all_of(path.steps(), is_name) &&
           (!path.is_test() || path.first_optional_step() == size);
  }

 protected:
  Value root(const Frame& frame) const { return frame.banks[bank_][slot_]; }

  template <PathEnd kEnd>
  [[gnu::always_inline]] Value follow(Frame& frame) const {
    const Value value = root(frame);
    return value.kind() < ValueKind::kOptional ? walk<kEnd>(frame, value, 0)
                                               : start_at_record<kEnd>(frame, value);
  }

  const GeneralPath& general_;
  const Key* keys_;
  int slot_;
  int field_;
  uint8_t size_;
  uint8_t first_optional_;
  uint8_t root_cost_;
  Frame::Bank bank_;

 private:
  // The index of the record's field that the first step selects, or -1.
  static int field_at_start(const GeneralPath& path) {
    const Expr* first = path.steps().empty() ? nullptr : path.steps()[0].expr;
    return first && first->kind == ExprKind::kSelect ? first->slot : -1;
  }

  template <PathEnd kEnd>
  [[gnu::always_inline]] Value walk(Frame& frame, Value value, size_t first_step) const {
    const size_t selections = size_ - (kEnd == PathEnd::kTest ? 1 : 0);
    for (size_t i = first_step; i < selections; ++i) {
      const Entry* entry = value.find_entry(keys_[i]);
      if (!entry) {
        if (kEnd != PathEnd::kOptional || i < first_optional_ || !value.is_map()) {
          return general_.resume(frame, value, i);
        }
        frame.charge_units(i + root_cost_);
        return kNone;
      }
      value = entry->value;
    }
    if constexpr (kEnd == PathEnd::kTest) {
      if (!value.is_map()) return general_.resume(frame, value, selections);
      value = Value::boolean(value.find_entry(keys_[selections]) != nullptr);
    }
    frame.charge_units(size_ + root_cost_);
    return kEnd == PathEnd::kOptional ? optional_of(frame.arena, value) : value;
  }

  template <PathEnd kEnd>
  [[gnu::noinline]] Value start_at_record(Frame& frame, Value value) const {
    const Collection* record = field_ >= 0 ? as_collection(value) : nullptr;
    if (record && record->type().kind == TypeKind::kObject) {
      const std::optional<Value> field = record->find_field(field_, keys_[0].value(), frame.arena);
      if (field && !field->is_error()) return walk<kEnd>(frame, *field, 1);
    }
    return general_.evaluate(frame);
  }
};

template <PathEnd kEnd>
class FieldPath final : public NamedPath {
 public:
  using NamedPath::NamedPath;

  Value evaluate(Frame& frame) const override { return follow<kEnd>(frame); }
};

// With at least one step, and none that is optional.
template <PathEnd kEnd>
class TracedFieldPath final : public NamedPath {
 public:
  TracedFieldPath(const GeneralPath& general, const Key* keys)
      : NamedPath(general, keys),
        root_(*general.root().expr),
        last_(*general.steps().back().expr) {}

  Value evaluate(Frame& frame) const override {
    if (!frame.tracer) return follow<kEnd>(frame);
    if (!frame.traces_briefly) return general_.trace(frame);
    Value map = root(frame);
    if (kEnd == PathEnd::kValue && size_ == 1 && bank_ == Frame::kVariables && !map.is_map()) {
      return trace_field_of_record(frame);
    }
    for (size_t i = 0; i + 1 < size_; ++i) {
      const Value* inner = map.find(keys_[i]);
      if (!inner) return general_.trace(frame);
      map = *inner;
    }
    const Key key = keys_[size_ - 1];
    const Value* found = map.find(key);
    if (map.entries().empty() || (!found && kEnd == PathEnd::kValue)) return general_.trace(frame);
    const Value result = kEnd == PathEnd::kTest ? Value::boolean(found != nullptr) : *found;
    frame.charge_units(size_ + root_cost_);

    Tracer& tracer = *frame.tracer;
    tracer.enter(last_);
    if (bank_ == Frame::kLocals) {
      tracer.enter(root_);
      tracer.leave(root_, root(frame));
    }
    tracer.look_up(last_, map, key.value(), found != nullptr);
    tracer.leave(last_, result);
    return result;
  }

 private:
  // Such as `variables.containers`, whose root explains nothing.
  Value trace_field_of_record(Frame& frame) const {
    Tracer* const tracer = std::exchange(frame.tracer, nullptr);
    tracer->enter(last_);
    const Value result = follow<kEnd>(frame);
    frame.tracer = tracer;
    tracer->look_up(last_, root(frame), keys_[0].value(), !result.is_error());
    tracer->leave(last_, result);
    return result;
  }

  const Expr& root_;
  const Expr& last_;
};

class TracedPath final : public Node {
 public:
  TracedPath(const GeneralPath& general, const Node& untraced)
      : general_(general), untraced_(untraced) {}

  Value evaluate(Frame& frame) const override {
    return frame.tracer ? general_.trace(frame) : untraced_.evaluate(frame);
  }

 private:
  const GeneralPath& general_;
  const Node& untraced_;
};

const Key* copy_keys(Arena& arena, std::span<const PathSegment> steps) {
  size_t size = 0;
  for (const PathSegment& step : steps) size += step.key.constant.size();
  char* text = arena.allocate_array<char>(size);
  Key* keys = arena.allocate_array<Key>(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string_view name = steps[i].key.constant.as_string();
    new (&keys[i]) Key(std::string_view(text, name.copy(text, name.size())));
    text += name.size();
  }
  return keys;
}

template <template <PathEnd> typename Path>
Operand make_plain_path(Arena& arena, const GeneralPath& general, const Key* keys) {
  return general.is_test() ? make_node<Path<PathEnd::kTest>>(arena, general, keys)
                           : make_node<Path<PathEnd::kValue>>(arena, general, keys);
}

}  // namespace

bool is_valid_index(Value key) {
  return key.is_string() || key.is_int() || key.is_bool() || key.is_double() ||
         key.kind() == ValueKind::kUint;
}

Operand make_path(Arena& arena, Arena& cold, const PathRoot& root,
                  std::span<const PathSegment> steps, PathUse use, bool traced) {
  const GeneralPath& general = *cold.make<GeneralPath>(root, steps, use);
  Operand untraced = {&general};
  if (NamedPath::can_stand_for(general)) {
    const Key* keys = copy_keys(arena, steps);
    const bool is_plain = general.first_optional_step() == steps.size();
    if (traced && is_plain && !steps.empty()) {
      return make_plain_path<TracedFieldPath>(arena, general, keys);
    }
    untraced = is_plain ? make_plain_path<FieldPath>(arena, general, keys)
                        : make_node<FieldPath<PathEnd::kOptional>>(arena, general, keys);
  }
  return traced ? make_node<TracedPath>(arena, general, *untraced.node) : untraced;
}

}  // namespace usher::cel
