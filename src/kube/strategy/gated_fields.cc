#include "kube/strategy/gated_fields.h"

#include <algorithm>

#include "base/byte_scan.h"
#include "kube/decode/decode_faults.h"
#include "kube/edit.h"
#include "kube/strategy/gated_field_table.h"

namespace usher::kube {
namespace {

// A path of the table, taken apart.
struct PatternName {
  Key name;
  size_t alternatives;  // How many names of its step there are, from this one on.
};
using Pattern = std::span<const PatternName>;

Pattern split_pattern(std::string_view path, Arena& arena) {
  ArenaVector<PatternName> names(arena, 8);
  size_t step = 0;
  while (!path.empty()) {
    const size_t size = find_byte_where(path, [](auto c) { return (c == '.') | (c == '|'); });
    names.push_back({path.substr(0, size), 0});
    for (size_t i = step; i < names.size(); ++i) ++names[i].alternatives;
    if (size == path.size()) break;
    if (path[size] == '.') step = names.size();
    path.remove_prefix(size + 1);
  }
  return names.span();
}

// Much quicker than an edit that changes nothing.
bool may_have(Value value, Pattern pattern) {
  if (pattern.empty()) return true;
  for (const Value item : value.items()) {
    if (may_have(item, pattern)) return true;
  }
  const size_t count = pattern[0].alternatives;
  for (const PatternName& step : pattern.first(count)) {
    if (step.name.text().starts_with('*')) return true;
    const Value* field = value.find(step.name);
    if (field && may_have(*field, pattern.subspan(count))) return true;
  }
  return false;
}

// Follows a path of the table, and calls `change` with each value at its end. That gives the value
// to put there, or null to take the field out. Only what leads to a change is copied.
template <typename Change>
class PathEdit {
 public:
  PathEdit(Arena& arena, Change change) : arena_(arena), change_(change) {}

  Value apply(Value value, Pattern path, const Trail& trail) {
    if (path.empty()) return change_(value, trail);
    return value.is_list() ? apply_to_items(value, path, trail) : apply_to_map(value, path, trail);
  }

 private:
  static bool is_same(Value a, Value b) {
    return a.is_null() == b.is_null() && a.template pointer<void>() == b.template pointer<void>();
  }

  Value apply_to_items(Value list, Pattern path, const Trail& trail) {
    const std::span<const Value> items = list.items();
    std::span<Value> copy;
    for (size_t index = 0; index < items.size(); ++index) {
      const Value item = apply(items[index], path, {&trail, nullptr, index});
      if (is_same(item, items[index])) continue;
      if (copy.empty()) copy = arena_.copy_array<Value>(items);
      copy[index] = item;
    }
    return copy.empty() ? list : Value::list(copy);
  }

  Value apply_to_map(Value map, Pattern path, const Trail& trail) {
    std::optional<MapBuilder> copy;
    const auto visit = [&](const Value& key, Value field) {
      const Value changed = apply(field, path.subspan(path[0].alternatives), {&trail, &key});
      if (is_same(changed, field)) return;
      if (!copy) copy.emplace(arena_, map);
      changed.is_null() ? copy->erase(key.text()) : copy->set(key.text(), changed);
    };
    for (const PatternName& step : path.first(path[0].alternatives)) {
      if (step.name.text() == "*") {
        for (const Entry& entry : map.entries()) visit(entry.key, entry.value);
      } else if (const Entry* entry = map.find_entry(step.name)) {
        visit(entry->key, entry->value);
      }
    }
    return copy ? copy->build() : map;
  }

  Arena& arena_;
  Change change_;
};

Value without_field(Value part, const Trail& trail, const GatedField& field, Arena& arena,
                    std::vector<DroppedField>& dropped) {
  const Pattern path = split_pattern(field.path, arena);
  if (!may_have(part, path)) return part;
  const size_t before = dropped.size();
  const Value rest = PathEdit(arena, [&](Value value, const Trail& place) {
                       const Value left = field.remains ? field.remains(value) : Value();
                       if (same_value(left, value)) return value;
                       dropped.push_back({place.path(), field.gate});
                       return left;
                     }).apply(part, path, trail);
  if (!field.finish || dropped.size() == before) return rest;
  MapBuilder finished(arena, rest);
  field.finish(finished, part);
  return finished.build();
}

// `if_closed` gives the row to apply, or nothing if the field stays.
template <typename IfClosed>
Value without_fields(const Kind& kind, Value object, IfClosed if_closed, Arena& arena,
                     std::vector<DroppedField>& dropped) {
  for (const GatedPart& part : gated_parts()) {
    if (part.kind != kind.kind) continue;
    object = PathEdit(arena, [&](Value value, const Trail& trail) {
               for (const GatedField& field : part.fields) {
                 if (const std::optional<GatedField> row = if_closed(field)) {
                   value = without_field(value, trail, *row, arena, dropped);
                 }
               }
               return value;
             }).apply(object, split_pattern(part.path, arena), {});
  }
  return object;
}

}  // namespace

std::vector<DroppedField> drop_gated_fields(AdmissionRequest& request, Arena& arena) {
  const Kind& kind = *request.resource;
  if (kind.origin != KindOrigin::kBuiltIn || !request.carries_the_resource()) return {};
  const Release& release = request.release;
  const auto is_off = [&](const GatedField& field) {
    return !release.has(field.gate) && release.knows(field.gate) &&
           release.minor() >= field.since &&
           (request.old_object.is_null() || !field.stays_on_update);
  };
  const auto as_use = [&](GatedField field) {
    if (field.stays_if_old_has_any) field.remains = nullptr;
    return is_off(field) ? std::optional(field) : std::nullopt;
  };
  std::vector<DroppedField> in_use;
  if (!request.old_object.is_null())
    without_fields(kind, request.old_object, as_use, arena, in_use);
  const auto if_closed = [&](const GatedField& field) {
    const auto has_gate = [&](const DroppedField& used) {
      return used.gate.index() == field.gate.index();
    };
    return is_off(field) && std::ranges::none_of(in_use, has_gate) ? std::optional(field)
                                                                   : std::nullopt;
  };
  std::vector<DroppedField> dropped;
  request.object = without_fields(kind, request.object, if_closed, arena, dropped);
  return dropped;
}

}  // namespace usher::kube
