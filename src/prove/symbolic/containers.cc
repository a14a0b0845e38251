#include "prove/symbolic/containers.h"

#include "cel/value.h"

namespace usher::prove {
namespace {

Term is_not_zero(Symbols& symbols, const Symbolic& value) {
  Terms& terms = symbols.terms;
  const Case& one = value[0];
  if (one.is(Sort::kBool)) return symbols.is_true(value);
  if (one.is(Sort::kString)) return terms.negation(terms.equal(one.term, terms.string("")));
  if (one.is(Sort::kInt)) return terms.negation(terms.equal(one.term, terms.integer(0)));
  return terms.less(terms.integer(0), size_of(symbols, one));
}

// The items of what a function gave are strings if its type says so.
Symbolic read_child(Symbols& symbols, const Case& container, Term child) {
  if (container.type != &cel::kString) return symbols.read(child);
  return symbols.of(symbols.terms.make(Op::kAsString, {child}));
}

Found find_in_term(Symbols& symbols, const Case& map, Term key) {
  Terms& terms = symbols.terms;
  const Term child = terms.make(Op::kMember, {map.term, key});
  if (const auto known = symbols.known.find(child); known != symbols.known.end()) {
    return {symbols.is_defined(known->second), known->second};
  }
  if (child->shape.presence == kube::Shape::Presence::kNever) return {terms.boolean(false), {}};
  Symbolic value = symbols.read(child);
  switch (child->shape.presence) {
    case kube::Shape::Presence::kAlways:
      return {terms.boolean(true), std::move(value)};
    case kube::Shape::Presence::kUnlessZero:
      return {is_not_zero(symbols, value), value};
    default:
      return {terms.make(Op::kHas, {map.term, key}), std::move(value)};
  }
}

bool has_named_fields(const Case& map) {
  const kube::Schema* schema = map.term->shape.schema;
  return map.term->op == Op::kInput ||
         (schema && (schema->type == kube::SchemaType::kObject || schema->embedded_resource));
}

// None for a map that may have any keys.
std::optional<std::vector<RecordField>> fields_of(Symbols& symbols, const Case& map) {
  if (map.form == Case::Form::kRecord) return *map.fields;
  std::vector<RecordField> fields;
  if (map.is_constant()) {
    for (const auto& [key, value] : map.term->constant.entries()) {
      if (!key.is_string()) throw Untranslatable();
      fields.push_back({key.text(), symbols.terms.boolean(true), symbols.constant(value)});
    }
    return fields;
  }
  if (!has_named_fields(map)) return std::nullopt;
  const kube::Schema* schema = map.term->shape.schema;
  if (!kube::has_fixed_fields(schema) || schema->embedded_resource || map.term->op == Op::kInput) {
    throw Untranslatable();
  }
  for (const kube::Property& property : schema->properties) {
    Found found = find_in_term(symbols, map, symbols.terms.string(property.name.text()));
    fields.push_back({property.name.text(), found.is_present, std::move(found.value)});
  }
  return fields;
}

Found find_index(Symbols& symbols, const Case& list, Term index) {
  Terms& terms = symbols.terms;
  if (list.form == Case::Form::kList) {
    const Term is_within = terms.both(terms.negation(terms.less(index, terms.integer(0))),
                                      terms.less(index, terms.make(Op::kSize, {list.term})));
    return {is_within, read_child(symbols, list, terms.make(Op::kItem, {list.term, index}))};
  }
  Found found = {terms.boolean(false), {}};
  Term start = terms.integer(0);
  for (const Segment& segment : segments_of(symbols, list)) {
    const Term offset =
        terms.make(Op::kAdd, {index, terms.make(Op::kMultiply, {start, terms.integer(-1)})});
    const Element element = segment.at(offset);
    if (segment.range && (segment.variable_sort != Sort::kInt || !element.condition->is_true())) {
      throw Untranslatable();
    }
    const Term size =
        count_of(symbols, {&segment, 1}, [&](const Element&) { return terms.boolean(true); });
    const Term is_here =
        terms.both(terms.negation(terms.less(offset, terms.integer(0))), terms.less(offset, size));
    found.is_present = terms.either(found.is_present, is_here);
    symbols.add(found.value, is_here, element.item);
    start = terms.make(Op::kAdd, {start, size});
  }
  return found;
}

// Gives `combine` the range, the variable, and the condition that an element is there and passes.
template <typename Combine>
Term over_segment(Symbols& symbols, const Segment& segment, const ElementTest& test,
                  const Combine& combine) {
  const auto passes = [&](Term variable) {
    const Element element = segment.at(variable);
    return element.condition->is_false() ? element.condition
                                         : symbols.terms.both(element.condition, test(element));
  };
  if (!segment.range) return combine(nullptr, passes(nullptr));
  return symbols.within_loop(segment.variable_sort,
                             [&](Term variable) { return combine(variable, passes(variable)); });
}

Term list_as_term(Symbols& symbols, std::span<const Segment> segments) {
  Terms& terms = symbols.terms;
  const Term empty = terms.make(Op::kList, {});
  Term whole = empty;
  for (const Segment& segment : segments) {
    const auto collect = [&](Term variable) {
      const Element element = segment.at(variable);
      const Term item = as_term(symbols, element.item);
      return variable ? terms.make(Op::kCollect, {segment.range, variable, element.condition, item})
                      : terms.choice(element.condition, terms.make(Op::kList, {item}), empty);
    };
    const Term part =
        segment.range ? symbols.within_loop(segment.variable_sort, collect) : collect(nullptr);
    const Term args[] = {whole, terms.choice(segment.guard, part, empty)};
    whole = whole == empty ? args[1] : apply(symbols, "a + b", args);
  }
  return whole;
}

}  // namespace

Found find_key(Symbols& symbols, const Case& map, Term key) {
  Terms& terms = symbols.terms;
  if (map.is_constant() && key->is_constant()) {
    const Value* value = map.term->constant.find(key->constant.text());
    return {terms.boolean(value != nullptr), value ? symbols.constant(*value) : Symbolic()};
  }
  const auto fields =
      map.form == Case::Form::kMap && key->is_constant() ? std::nullopt : fields_of(symbols, map);
  if (!fields) return find_in_term(symbols, map, key);
  Found found = {terms.boolean(false), {}};
  for (const RecordField& field : *fields) {
    const Term is_it = terms.equal(key, terms.string(field.name));
    found.is_present = terms.either(found.is_present, terms.both(is_it, field.is_present));
    symbols.add(found.value, is_it, field.value);
  }
  return found;
}

LookUp look_up(Symbols& symbols, const Case& container, const Case& key) {
  const Term yes = symbols.terms.boolean(true);
  const Found nothing = {symbols.terms.boolean(false), {}};
  if (container.form == Case::Form::kOpaque && !container.type) throw Untranslatable();
  if (key.is(Sort::kString)) {
    if (container.is_map()) return {yes, find_key(symbols, container, key.term)};
    return {symbols.terms.boolean(!container.is_list()), nothing};
  }
  if (key.is(Sort::kInt) && container.is_list())
    return {yes, find_index(symbols, container, key.term)};
  if (key.is_list() || key.is_map() || key.is(ValueKind::kNull)) {
    return {symbols.terms.boolean(false), nothing};
  }
  const bool has_other_keys =
      container.is_constant() &&
      std::ranges::any_of(container.term->constant.entries(),
                          [](const Entry& e) { return !e.key.is_string(); });
  if (has_other_keys || !(key.is(Sort::kInt) || key.is(Sort::kBool) || key.type == &cel::kDouble) ||
      (container.is_list() && !key.is(Sort::kBool))) {
    throw Untranslatable();
  }
  return {symbols.terms.boolean(!container.is_list()), nothing};
}

Segment single_segment(Term guard, Symbolic item) {
  return {guard, nullptr, Sort::kInt,
          [guard, item = std::move(item)](Term) { return Element{guard, item}; }};
}

std::vector<Segment> segments_of(Symbols& symbols, const Case& container) {
  Terms& terms = symbols.terms;
  const Term yes = terms.boolean(true);
  if (container.form == Case::Form::kBuiltList) return *container.segments;
  if (container.form == Case::Form::kList) {
    return {{yes, container.term, Sort::kInt, [&symbols, container, yes](Term index) {
               const Term item = symbols.terms.make(Op::kItem, {container.term, index});
               return Element{yes, read_child(symbols, container, item), symbols.of(index)};
             }}};
  }
  std::vector<Segment> segments;
  const auto add_single = [&](const Element& element) {
    segments.push_back({yes, nullptr, Sort::kInt, [element](Term) { return element; }});
  };
  if (container.is_list()) {
    for (int64_t index = 0; const Value item : container.term->constant.items()) {
      add_single({yes, symbols.constant(item), symbols.constant(Value::integer(index++))});
    }
  } else if (const auto fields = fields_of(symbols, container)) {
    for (const RecordField& field : *fields) {
      add_single({field.is_present, symbols.of(terms.string(field.name)), field.value, true});
    }
  } else {
    segments.push_back({yes, container.term, Sort::kString, [&symbols, container, yes](Term key) {
                          const Term value = symbols.terms.make(Op::kMember, {container.term, key});
                          return Element{yes, symbols.of(key), symbols.read(value), true};
                        }});
  }
  return segments;
}

std::vector<Segment> segments_of(Symbols& symbols, const Symbolic& value) {
  std::vector<Segment> all;
  for (const Case& one : value) {
    if (!one.is_list() && !one.is_map()) continue;
    for (Segment& segment : segments_of(symbols, one)) {
      segment.guard = symbols.terms.both(one.guard, segment.guard);
      if (!segment.guard->is_false()) all.push_back(std::move(segment));
    }
  }
  return all;
}

Term for_some(Symbols& symbols, std::span<const Segment> segments, const ElementTest& test) {
  Terms& terms = symbols.terms;
  std::vector<Term> ways;
  for (const Segment& segment : segments) {
    const Term found = over_segment(symbols, segment, test, [&](Term variable, Term passes) {
      return variable ? terms.exists(segment.range, variable, passes) : passes;
    });
    ways.push_back(terms.both(segment.guard, found));
  }
  return terms.any(std::move(ways));
}

Term for_all(Symbols& symbols, std::span<const Segment> segments, const ElementTest& test) {
  Terms& terms = symbols.terms;
  std::vector<Term> parts;
  for (const Segment& segment : segments) {
    const auto holds = [&](Term variable) {
      const Element element = segment.at(variable);
      if (element.condition->is_false()) return terms.boolean(true);
      const Term body = terms.implies(element.condition, test(element));
      return variable ? terms.make(Op::kForAll, {segment.range, variable, body}) : body;
    };
    parts.push_back(terms.implies(
        segment.guard,
        segment.range ? symbols.within_loop(segment.variable_sort, holds) : holds(nullptr)));
  }
  return terms.all(std::move(parts));
}

Term count_of(Symbols& symbols, std::span<const Segment> segments, const ElementTest& test) {
  Terms& terms = symbols.terms;
  Term sum = terms.integer(0);
  for (const Segment& segment : segments) {
    const Term count = over_segment(symbols, segment, test, [&](Term variable, Term passes) {
      return variable ? terms.make(Op::kCount, {segment.range, variable, passes})
                      : terms.choice(passes, terms.integer(1), terms.integer(0));
    });
    sum = terms.make(Op::kAdd, {sum, terms.choice(segment.guard, count, terms.integer(0))});
  }
  return sum;
}

Term size_of(Symbols& symbols, const Case& container) {
  if (container.is_constant()) return symbols.terms.integer(container.term->constant.size());
  return count_of(symbols, segments_of(symbols, container),
                  [&](const Element&) { return symbols.terms.boolean(true); });
}

Term as_term(Symbols& symbols, const Case& value) {
  Terms& terms = symbols.terms;
  switch (value.form) {
    case Case::Form::kBuiltList:
      return list_as_term(symbols, *value.segments);
    case Case::Form::kSome: {
      const Term content = as_term(symbols, *value.content);
      return apply(symbols, "optional.of(a)", {&content, 1});
    }
    case Case::Form::kRecord: {
      std::vector<Term> parts;
      for (const RecordField& field : *value.fields) {
        parts.insert(parts.end(),
                     {terms.string(field.name), field.is_present, as_term(symbols, field.value)});
      }
      return terms.unknown("map", parts);
    }
    default:
      return terms.make(Op::kBox, {value.term});
  }
}

Term as_term(Symbols& symbols, const Symbolic& value) {
  Terms& terms = symbols.terms;
  if (value.size() == 1 && value[0].guard->is_true()) return as_term(symbols, value[0]);
  Term whole = terms.constant(cel::kNoSuchOverload);
  for (const Case& one : value) whole = terms.choice(one.guard, as_term(symbols, one), whole);
  return whole;
}

Term apply(Symbols& symbols, std::string_view source, std::span<const Term> args) {
  const Function* function = symbols.terms.functions().function(source);
  if (!function) throw Untranslatable();
  return symbols.terms.call(*function, args);
}

}  // namespace usher::prove
