#include "cel/value.h"
#include "prove/symbolic/translator.h"

namespace usher::prove {

Symbolic Translator::in_loop(const cel::Expr& macro, size_t child, const Element& element,
                             Locals locals) {
  const auto bind = [&](int offset, const Symbolic& value) {
    locals[macro.slot + offset] = std::make_shared<const Symbolic>(value);
  };
  if (macro.variables.size() == 1) {
    bind(0, element.item);
  } else if (element.other) {
    bind(element.is_entry ? 0 : 1, element.item);
    bind(element.is_entry ? 1 : 0, *element.other);
  } else {
    throw Untranslatable();
  }
  return translate(macro[child], locals);
}

Symbolic Translator::macro(const cel::Expr& expr, const Locals& locals) {
  const Symbolic range = translate(expr[0], locals);
  for (const Case& one : range) {
    if (one.form == Case::Form::kOpaque && !one.type && expr.maps_optional())
      throw Untranslatable();
  }
  if (expr.maps_optional()) return optional_map(expr, range, locals);
  const Term is_range =
      symbols_.where(range, [](const Case& c) { return c.is_list() || c.is_map(); });
  std::vector<Segment> segments = segments_of(symbols_, range);
  // Each of the tests below needs the body's value for the same elements.
  for (Segment& segment : segments) {
    if (expr.macro > cel::Macro::kExistsOne) break;
    auto bodies = std::make_shared<std::map<Term, Element>>();
    segment.at = [this, &expr, &locals, bodies, at = std::move(segment.at)](Term variable) {
      if (const auto known = bodies->find(variable); known != bodies->end()) return known->second;
      Element element = at(variable);
      if (!element.condition->is_false()) element.item = in_loop(expr, 1, element, locals);
      return (*bodies)[variable] = element;
    };
  }
  const ElementTest is_true = [this](const Element& body) { return symbols_.is_true(body.item); };
  const ElementTest is_false = [this](const Element& body) { return symbols_.is_false(body.item); };
  Symbolic result;
  switch (expr.macro) {
    case cel::Macro::kAll:
      result = symbols_.boolean(for_all(symbols_, segments, is_true),
                                for_some(symbols_, segments, is_false));
      break;
    case cel::Macro::kExists:
      result = symbols_.boolean(for_some(symbols_, segments, is_true),
                                for_all(symbols_, segments, is_false));
      break;
    case cel::Macro::kExistsOne:
      result = symbols_.guarded(
          for_all(symbols_, segments,
                  [this](const Element& body) { return symbols_.is_bool(body.item); }),
          symbols_.of(terms_.equal(count_of(symbols_, segments, is_true), terms_.integer(1))));
      break;
    case cel::Macro::kFilter:
    case cel::Macro::kMap:
      result = transform(expr, std::move(segments), locals);
      break;
    default:
      throw Untranslatable();
  }
  return symbols_.guarded(is_range, result);
}

Symbolic Translator::transform(const cel::Expr& expr, std::vector<Segment> segments,
                               const Locals& locals) {
  const auto filter = [this, &expr, locals](const Element& element) {
    return expr.children.size() > 2 ? in_loop(expr, 1, element, locals)
                                    : symbols_.constant(Value::boolean(true));
  };
  const auto body = [this, &expr, locals](const Element& element) {
    return in_loop(expr, expr.children.size() - 1, element, locals);
  };
  const Term succeeds = for_all(symbols_, segments, [&](const Element& element) {
    const Symbolic verdict = filter(element);
    if (expr.macro == cel::Macro::kFilter) return symbols_.is_bool(verdict);
    return terms_.either(
        symbols_.is_false(verdict),
        terms_.both(symbols_.is_true(verdict), symbols_.is_defined(body(element))));
  });
  for (Segment& segment : segments) {
    segment.at = [this, filter, body, at = std::move(segment.at)](Term variable) {
      const Element element = at(variable);
      return Element{terms_.both(element.condition, symbols_.is_true(filter(element))),
                     body(element)};
    };
  }
  return symbols_.guarded(succeeds, symbols_.built_list(std::move(segments)));
}

Symbolic Translator::optional_map(const cel::Expr& expr, const Symbolic& range,
                                  const Locals& locals) {
  bool has_sum = false;
  cel::walk(expr[1], [&](const cel::Expr& part) { has_sum |= part.name == "_+_"; });
  return symbols_.for_each(range, [&](const Case& optional) {
    if (!optional.content) return optional.is_none() ? symbols_.constant(cel::kNone) : Symbolic();
    // A quirk: here `+` changes an empty list in place.
    if (has_sum && std::ranges::any_of(*optional.content, &Case::is_list)) throw Untranslatable();
    Symbolic value = in_loop(expr, 1, {terms_.boolean(true), *optional.content}, locals);
    return expr.macro == cel::Macro::kOptMap ? symbols_.some(std::move(value)) : value;
  });
}

}  // namespace usher::prove
