#include "prove/symbolic/comparison.h"

#include <cmath>

#include "prove/symbolic/containers.h"

namespace usher::prove {
namespace {

// CEL compares an integer with a double as a double, which is exact on either side of these.
std::optional<double> modest_double(const Case& number) {
  const bool is_modest =
      number.is(ValueKind::kDouble) && std::abs(number.term->constant.as_double()) < 0x1p52;
  return is_modest ? std::optional(number.term->constant.as_double()) : std::nullopt;
}

bool is_of_json_kind(const Case& value) {
  return value.is_list() || value.is_map() || value.is(ValueKind::kNull) ||
         (value.form == Case::Form::kPlain && value.term->sort != Sort::kValue);
}

// As `x.lowerAscii()` does from any text with a capital.
bool differs_in_case(const Case& changed, const Case& text) {
  if (!text.is(ValueKind::kString) || !changed.is(Sort::kString) ||
      changed.term->op != Op::kAsString)
    return false;
  const Function* function = (*changed.term)[0]->function;
  const std::string_view letters = text.term->constant.text();
  return function &&
         ((function->source == "a.lowerAscii()" && std::ranges::any_of(letters, is_upper)) ||
          (function->source == "a.upperAscii()" && std::ranges::any_of(letters, is_lower)));
}

// How many places the type has, up to a limit.
size_t count_places(const kube::Schema* schema, size_t most) {
  if (!schema || schema->type == kube::SchemaType::kAny || schema->embedded_resource ||
      (schema->type == kube::SchemaType::kObject && !kube::has_fixed_fields(schema))) {
    return most;
  }
  size_t count = 1;
  if (schema->items && count < most) count += count_places(schema->items, most - count);
  for (const kube::Property& property : schema->properties) {
    if (count < most) count += count_places(property.schema, most - count);
  }
  return count;
}

bool is_small(const Case& container) {
  constexpr size_t kMostPlaces = 120;
  if (container.is_constant() || container.type == &cel::kString) return true;
  return container.term && container.term->op != Op::kInput &&
         count_places(container.term->shape.schema, kMostPlaces) < kMostPlaces;
}

// Within a container, values whose comparison fails count as equal.
Term are_equal_within(Symbols& symbols, const Symbolic& a, const Symbolic& b) {
  return symbols.terms.negation(symbols.is_false(symbols.for_each(a, [&](const Case& left) {
    return symbols.for_each(b, [&](const Case& right) { return equality(symbols, left, right); });
  })));
}

// Whether `whole` has each item or entry of `part`, at the same index or key.
Term has_all_of(Symbols& symbols, const Case& whole, const Case& part) {
  return for_all(symbols, segments_of(symbols, part), [&](const Element& element) {
    const Symbolic& key = element.is_entry ? element.item : *element.other;
    const Found found = look_up(symbols, whole, key[0]).found;
    return symbols.terms.both(
        found.is_present,
        are_equal_within(symbols, element.is_entry ? *element.other : element.item, found.value));
  });
}

std::optional<Term> containers_are_equal(Symbols& symbols, const Case& a, const Case& b) {
  Terms& terms = symbols.terms;
  if (a.term && a.term == b.term && a.term->is_of_input) return terms.boolean(true);
  const auto is_empty = [](const Case& c) {
    return c.is_constant() && c.term->constant.size() == 0;
  };
  const bool is_decided_by_size = is_empty(a) || is_empty(b);
  if (!is_decided_by_size && !(is_small(a) && is_small(b))) return std::nullopt;
  if (!is_decided_by_size && a.is_map()) {
    return terms.both(has_all_of(symbols, a, b), has_all_of(symbols, b, a));
  }
  const Term same_size = terms.equal(size_of(symbols, a), size_of(symbols, b));
  if (is_decided_by_size) return same_size;
  return terms.both(same_size,
                    a.is_constant() ? has_all_of(symbols, b, a) : has_all_of(symbols, a, b));
}

}  // namespace

std::optional<Term> is_less(Symbols& symbols, const Case& a, const Case& b) {
  Terms& terms = symbols.terms;
  if (a.is(Sort::kInt) && b.is(Sort::kInt)) return terms.less(a.term, b.term);
  if (const auto limit = modest_double(b); limit && a.is(Sort::kInt)) {
    return terms.less(a.term, terms.integer(static_cast<int64_t>(std::ceil(*limit))));
  }
  if (const auto limit = modest_double(a); limit && b.is(Sort::kInt)) {
    return terms.less(terms.integer(static_cast<int64_t>(std::floor(*limit))), b.term);
  }
  return std::nullopt;
}

Symbolic equality(Symbols& symbols, const Case& a, const Case& b) {
  Terms& terms = symbols.terms;
  Symbolic no = symbols.constant(Value::boolean(false));
  if (differs_in_case(a, b) || differs_in_case(b, a)) return no;
  if (a.is(Sort::kInt) ? b.is(Sort::kInt) : a.is(Sort::kString) && b.is(Sort::kString)) {
    return symbols.of(terms.equal(a.term, b.term));
  }
  if (!a.is_constant() || !b.is_constant()) {
    if (const auto is_below = is_less(symbols, a, b)) {
      return symbols.of(terms.negation(terms.either(*is_below, is_less(symbols, b, a).value())));
    }
    if (a.is(ValueKind::kNull) || b.is(ValueKind::kNull)) return no;
    if (a.form == Case::Form::kSome && b.form == Case::Form::kSome) {
      return symbols.for_each(*a.content, [&](const Case& left) {
        return symbols.for_each(*b.content, [&](const Case& right) {
          if (!is_of_json_kind(left) && right.is(ValueKind::kNull)) throw Untranslatable();
          return equality(symbols, left, right);
        });
      });
    }
    const bool is_like_container = (a.is_list() && b.is_list()) || (a.is_map() && b.is_map());
    if (is_like_container) {
      if (const auto same = containers_are_equal(symbols, a, b)) return symbols.of(*same);
    } else {
      const auto is_plain = [](const Case& c) { return is_of_json_kind(c) || c.is_optional(); };
      const auto is_double = [](const Case& c) {
        return c.type == &cel::kDouble || c.is(ValueKind::kDouble);
      };
      if (is_plain(a) && is_plain(b)) return no;
      if (is_double(a) && is_plain(b) && !b.is(Sort::kInt)) return no;
      if (is_double(b) && is_plain(a) && !a.is(Sort::kInt)) return no;
    }
  }
  const Term args[] = {as_term(symbols, a), as_term(symbols, b)};
  const Term result = apply(symbols, "a == b", args);
  const auto cannot_fail = [](const Case& c) {
    return c.type == &cel::kDouble || c.is(Sort::kInt) || (c.term && c.term->is_of_input);
  };
  return cannot_fail(a) ? symbols.of(terms.make(Op::kAsBool, {result}))
                        : symbols.read_result(result, &cel::kBool);
}

Term are_equal(Symbols& symbols, const Symbolic& a, const Symbolic& b) {
  return symbols.is_true(symbols.for_each(a, [&](const Case& left) {
    return symbols.for_each(b, [&](const Case& right) { return equality(symbols, left, right); });
  }));
}

}  // namespace usher::prove
