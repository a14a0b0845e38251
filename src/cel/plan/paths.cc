// Most paths are a variable and then names. They get a small node that runs through plain maps,
// and hands anything else over to the general one, which lies apart so as not to fill the cache.

#include "cel/plan/paths.h"

#include <algorithm>
#include <limits>

#include "cel/plan/general_path.h"

namespace usher::cel {
namespace {

enum class PathEnd : uint8_t { kValue, kTest, kOptional };

bool has_quick_form(const GeneralPath& path) {
  const auto is_name = [](const PathSegment& step) {
    return step.key.is_constant && step.key.constant.is_string();
  };
  const size_t size = path.steps().size();
  return path.root().is_slot && size <= std::numeric_limits<uint8_t>::max() &&
         std::ranges::all_of(path.steps(), is_name) &&
         (!path.is_test() || path.first_optional_step() == size);
}

// The index of the record's field that the first step selects, or -1.
int field_at_start(const GeneralPath& path) {
  const Expr* first = path.steps().empty() ? nullptr : path.steps()[0].expr;
  return first && first->kind == ExprKind::kSelect ? first->slot : -1;
}

// Its keys lie just before the node.
template <PathEnd kEnd>
class FieldPath final : public Node {
 public:
  FieldPath(const GeneralPath& general, const Key* keys)
      : general_(general),
        keys_(keys),
        slot_(general.root().slot),
        field_(field_at_start(general)),
        size_(static_cast<uint8_t>(general.steps().size())),
        first_optional_(static_cast<uint8_t>(general.first_optional_step())),
        root_cost_(general.root_cost()),
        bank_(general.root().bank) {}

  Value evaluate(Frame& frame) const override {
    const Value value = frame.banks[bank_][slot_];
    return value.kind() < ValueKind::kOptional ? walk(frame, value, 0)
                                               : start_at_record(frame, value);
  }

 private:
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

  [[gnu::noinline]] Value start_at_record(Frame& frame, Value value) const {
    const Collection* record = field_ >= 0 ? as_collection(value) : nullptr;
    if (record && record->type().kind == TypeKind::kObject) {
      const std::optional<Value> field = record->find_field(field_, keys_[0].value(), frame.arena);
      if (field && !field->is_error()) return walk(frame, *field, 1);
    }
    return general_.evaluate(frame);
  }

  const GeneralPath& general_;
  const Key* keys_;
  int slot_;
  int field_;
  uint8_t size_;
  uint8_t first_optional_;
  uint8_t root_cost_;
  Frame::Bank bank_;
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

}  // namespace

bool is_path_step(const Expr& expr) {
  return expr.kind == ExprKind::kSelect || expr.kind == ExprKind::kIndex ||
         expr.kind == ExprKind::kHas;
}

int variable_at_root(const Expr& expr) {
  // The server leaves its decoded JSON behind at an index that is a double or a uint.
  if (expr.kind == ExprKind::kIndex && (*expr[1].type == kDouble || *expr[1].type == kUint)) {
    return -1;
  }
  if (expr.kind == ExprKind::kConditional) {
    return std::min(variable_at_root(expr[1]), variable_at_root(expr[2]));
  }
  if (is_path_step(expr)) return variable_at_root(expr[0]);
  return expr.binding == Binding::kVariable ? expr.slot : -1;
}

bool is_valid_index(Value key) {
  return key.is_string() || key.is_int() || key.is_bool() || key.is_double() ||
         key.kind() == ValueKind::kUint;
}

Operand make_path(Arena& arena, Arena& cold, const PathRoot& root,
                  std::span<const PathSegment> steps, PathUse use) {
  const GeneralPath& general = *cold.make<GeneralPath>(root, steps, use);
  if (use == PathUse::kContinued || !has_quick_form(general)) return {&general};
  const Key* keys = copy_keys(arena, steps);
  if (general.first_optional_step() < steps.size()) {
    return make_node<FieldPath<PathEnd::kOptional>>(arena, general, keys);
  }
  return general.is_test() ? make_node<FieldPath<PathEnd::kTest>>(arena, general, keys)
                           : make_node<FieldPath<PathEnd::kValue>>(arena, general, keys);
}

Operand make_general_path(Arena& arena, const PathRoot& root, std::span<const PathSegment> steps,
                          PathUse use) {
  return make_node<GeneralPath>(arena, root, steps, use);
}

}  // namespace usher::cel
