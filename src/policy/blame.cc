#include "policy/blame.h"

#include <algorithm>
#include <bit>

#include "cel/value.h"
#include "schema/typed_value.h"

namespace usher::policy {
namespace {

// Bounds the steps of one search, and with them its recursion: variables can be read many times.
constexpr int kSearchFuel = 1000;

bool has_children(Value value) { return (value.is_map() || value.is_list()) && value.size() > 0; }

Value unwrapped(Value value) {
  if (value.is_map()) return value;
  return schema::untyped(cel::is_optional(value) && cel::optional_content(value)
                             ? *cel::optional_content(value)
                             : value);
}

}  // namespace

Blame::Blame(Value object, Arena& arena) : arena_(arena), containers_(arena, 32) {
  object = schema::untyped(object);
  if (has_children(object)) collect(object, arena_.make<Place>(nullptr, PathStep(), 0));
  const size_t slots = std::bit_ceil(2 * containers_.size() + 1);
  by_address_ = {arena.allocate_array<const Container*>(slots), slots};
  std::ranges::fill(by_address_, nullptr);
  for (const Container& container : containers_) {
    const Container*& slot = by_address_[slot_of(container.value.pointer<void>())];
    if (!slot) slot = &container;
  }
}

std::span<const PathStep> Blame::cause_of(const TraceStep& root) {
  fuel_ = kSearchFuel;
  return path_of(blame(root));
}

Path Blame::element_of(const TraceStep& iteration) {
  const Value element = iteration.element_value();
  path_of(find_container(iteration.range) ? blame_element(iteration)
          : element.is_string()           ? find_string(element)
                                          : find_container(element));
  return path_;
}

void Blame::collect(Value value, const Place* place) {
  containers_.push_back({place, value});
  for (const auto& [key, child] : value.entries()) {
    if (has_children(child)) collect(child, child_of(place, key.text()));
  }
  for (size_t i = 0; i < value.items().size(); ++i) {
    if (has_children(value.items()[i])) collect(value.items()[i], child_of(place, i));
  }
}

// The slot that holds the address, or the free one where it belongs.
size_t Blame::slot_of(const void* address) const {
  const size_t mask = by_address_.size() - 1;
  size_t slot = (reinterpret_cast<uintptr_t>(address) * uint64_t{0x9E3779B97F4A7C15} >> 32) & mask;
  while (by_address_[slot] && by_address_[slot]->value.pointer<void>() != address) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

const Blame::Place* Blame::child_of(const Place* parent, PathStep step) {
  return arena_.make<Place>(parent, step, parent->depth + 1);
}

const Blame::Place* Blame::find_container(Value value) const {
  if (!value.is_map()) value = schema::untyped(value);
  if (!has_children(value)) return nullptr;
  const Container* found = by_address_[slot_of(value.pointer<void>())];
  return found ? found->place : nullptr;
}

const Blame::Place* Blame::find_string(Value value) {
  const auto is_it = [value](Value other) {
    return other.is_string() && other.pointer<char>() == value.pointer<char>() && other.size() > 0;
  };
  for (const Container& container : containers_) {
    for (const auto& [key, child] : container.value.entries()) {
      if (is_it(child)) return child_of(container.place, key.text());
    }
    for (size_t i = 0; i < container.value.items().size(); ++i) {
      if (is_it(container.value.items()[i])) return child_of(container.place, i);
    }
  }
  return nullptr;
}

const Blame::Place* Blame::blame(const TraceStep& step) {
  if (--fuel_ < 0) return nullptr;
  if (const TraceStep* child = deciding_child(step)) {
    if (const Place* place = blame(*child)) return place;
    if (!child->range.is_null()) return blame_element(*child);
    // A constant branch is explained by its condition.
    const bool is_branch =
        step.expr->kind == cel::ExprKind::kConditional && child != step.first_child;
    return is_branch ? blame(*step.first_child) : nullptr;
  }
  switch (step.expr->kind) {
    case cel::ExprKind::kSelect:
    case cel::ExprKind::kHas:
    case cel::ExprKind::kIndex:
      return blame_look_up(step);
    case cel::ExprKind::kIdentifier:
      return step.expr->binding == cel::Binding::kLocal ? blame_local(step) : nullptr;
    case cel::ExprKind::kMacro:
      // No one element decided, so it is the range as a whole.
      if (step.expr->macro != cel::Macro::kOptMap && step.expr->macro != cel::Macro::kOptFlatMap) {
        return step.first_child ? blame(*step.first_child) : nullptr;
      }
      [[fallthrough]];
    default:
      return deepest_among_children(step);
  }
}

const Blame::Place* Blame::blame_look_up(const TraceStep& step) {
  const Value container = unwrapped(step.container);
  const Place* place = find_container(container);
  if (!place) {
    place = step.first_child ? blame(*step.first_child) : nullptr;
    // An empty map has no address of its own, but the step before this one has found it.
    if (!place || !container.is_map() || container.size() > 0) return place;
  }
  if (container.is_map() && step.key.is_string()) {
    const Entry* entry = container.find_entry(step.key.as_string());
    return child_of(place, entry ? entry->key.text() : arena_.copy(step.key.as_string()));
  }
  const bool is_index = container.is_list() && step.key.is_int() && step.key.as_int() >= 0;
  return is_index ? child_of(place, static_cast<size_t>(step.key.as_int())) : place;
}

const Blame::Place* Blame::blame_local(const TraceStep& step) {
  if (const Place* place = find_container(step.result)) return place;
  for (const TraceStep* inner = &step; inner->parent; inner = inner->parent) {
    const cel::Expr& outer = *inner->parent->expr;
    if (outer.kind != cel::ExprKind::kMacro || inner->expr == outer.children[0] ||
        std::ranges::find(outer.variables, step.expr->name) == outer.variables.end()) {
      continue;
    }
    if (!inner->range.is_null()) return blame_element(*inner);
    return inner == inner->parent->first_child ? nullptr : blame(*inner->parent->first_child);
  }
  return nullptr;
}

const Blame::Place* Blame::blame_element(const TraceStep& iteration) {
  if (const Place* range = find_container(iteration.range)) {
    if (iteration.range.is_list()) return child_of(range, iteration.element);
    return child_of(range, iteration.range.entries()[iteration.element].key.text());
  }
  const Value element = iteration.element_value();
  if (const Place* place = element.is_string() ? find_string(element) : find_container(element)) {
    return place;
  }
  const TraceStep* range = iteration.parent->first_child;
  return range->range.is_null() ? blame(*range) : nullptr;
}

const Blame::Place* Blame::deepest_among_children(const TraceStep& step) {
  // Of `guard || test` the test matters more; of `a < b` the left side does.
  const bool later_wins =
      step.expr->kind == cel::ExprKind::kOr || step.expr->kind == cel::ExprKind::kAnd;
  const Place* deepest = nullptr;
  for (const TraceStep* child = step.first_child; child && fuel_ > 0; child = child->next) {
    const Place* place = blame(*child);
    if (place && (!deepest || place->depth > deepest->depth - (later_wins ? 1 : 0))) {
      deepest = place;
    }
  }
  return deepest;
}

std::span<const PathStep> Blame::path_of(const Place* place) {
  path_.resize(place ? place->depth : 0);
  for (; place && place->parent; place = place->parent) path_[place->depth - 1] = place->step;
  return path_;
}

}  // namespace usher::policy
