#include "prove/symbolic/translator.h"

#include "base/limit.h"
#include "cel/render.h"
#include "cel/runtime/quirks.h"
#include "document/builder.h"
#include "prove/symbolic/calls.h"

namespace usher::prove {
namespace {

using cel::Expr;
using cel::ExprKind;

bool is_step(const Expr& expr) {
  return expr.kind == ExprKind::kSelect || expr.kind == ExprKind::kIndex ||
         expr.kind == ExprKind::kHas;
}

bool is_all_variables(const Expr& expr) {
  return expr.kind == ExprKind::kIdentifier && expr.binding == cel::Binding::kVariable &&
         expr.slot == kubecel::kVariablesSlot;
}

bool reads_variable(const Expr& expr) {
  return (expr.kind == ExprKind::kSelect || expr.kind == ExprKind::kHas) &&
         is_all_variables(expr[0]);
}

Symbolic with_optionals_stored(Symbolic value, bool is_stored) {
  for (Case& one : value) one.is_stored = is_stored && one.is_optional();
  return value;
}

std::optional<Value> fixed_value(const Symbolic& value) {
  const bool is_fixed = value.size() == 1 && value[0].guard->is_true() && value[0].is_constant();
  return is_fixed ? std::optional(value[0].term->constant) : std::nullopt;
}

}  // namespace

Translator::Translator(Symbols& symbols, SymbolicSlots slots,
                       std::span<const policy::NamedExpression> variables)
    : symbols_(symbols), terms_(symbols.terms), slots_(std::move(slots)), definitions_(variables) {}

Symbolic Translator::translate(const Expr& expr, const Locals& locals) {
  try {
    Symbolic value = translate_kind(expr, locals);
    if (is_step(expr) || expr.kind == ExprKind::kConditional) return value;
    return with_optionals_stored(std::move(value), false);
  } catch (const Untranslatable&) {
    return unknown(expr, locals);
  }
}

Symbolic Translator::translate_kind(const Expr& expr, const Locals& locals) {
  switch (expr.kind) {
    case ExprKind::kLiteral:
      return symbols_.constant(expr.literal);
    case ExprKind::kIdentifier:
      return identifier(expr, locals);
    case ExprKind::kSelect:
    case ExprKind::kHas:
    case ExprKind::kIndex:
      return expr.kind == ExprKind::kHas ? as_presence(step(expr, locals)) : step(expr, locals);
    case ExprKind::kCall:
      return call(expr, locals);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      return logic(expr, locals);
    case ExprKind::kConditional:
      return conditional(expr, locals);
    case ExprKind::kList:
    case ExprKind::kMap:
      return aggregate(expr, locals);
    case ExprKind::kMacro:
      return macro(expr, locals);
    default:
      throw Untranslatable();
  }
}

Symbolic Translator::identifier(const Expr& expr, const Locals& locals) {
  if (expr.binding == cel::Binding::kLocal) return *locals.at(expr.slot);
  if (expr.binding != cel::Binding::kVariable) return symbols_.constant(expr.literal);
  if (is_all_variables(expr)) throw LimitExceeded("reads `variables` as a whole");
  return slots_.at(expr.slot);
}

const Symbolic& Translator::variable(std::string_view name) {
  if (name.find("__") != std::string_view::npos) throw LimitExceeded("has a variable with `__`");
  const auto [entry, is_new] = variables_.try_emplace(name);
  if (!is_new && !entry->second) throw LimitExceeded("has a variable that reads itself");
  for (auto it = definitions_.rbegin(); !entry->second && it != definitions_.rend(); ++it) {
    if (it->name != name) continue;
    entry->second = symbols_.outside_loops([&] { return translate(it->expression->ast()); });
  }
  return entry->second.value();
}

Symbolic Translator::step(const Expr& expr, const Locals& locals) {
  if (reads_variable(expr)) {
    const Symbolic value = with_optionals_stored(variable(expr.name), true);
    if (expr.kind != ExprKind::kHas) return expr.is_optional ? symbols_.some(value) : value;
    return symbols_.boolean(symbols_.is_defined(value), terms_.boolean(false));
  }
  const Symbolic key = expr.kind == ExprKind::kIndex ? branch(expr[1], locals)
                                                     : symbols_.of(terms_.string(expr.name));
  return symbols_.for_each(translate(expr[0], locals), [&](const Case& operand) {
    if (!operand.is_optional() || operand.is_stored) {
      return step_into(expr, operand, key, expr.is_optional);
    }
    if (operand.is_none()) return symbols_.constant(cel::kNone);
    return symbols_.for_each(*operand.content, [&](const Case& content) {
      // The server passes the content through Go's types, which changes or refuses these.
      const bool is_odd = (content.is_optional() && !content.is_stored) ||
                          (content.form == Case::Form::kOpaque && content.type != &cel::kDouble) ||
                          content.is(ValueKind::kOpaque);
      if (is_odd) throw Untranslatable();
      return step_into(expr, content, key, true);
    });
  });
}

Symbolic Translator::as_presence(const Symbolic& tested) {
  return symbols_.for_each(tested, [&](const Case& found) {
    return found.is_optional() ? symbols_.constant(Value::boolean(!found.is_none()))
                               : Symbolic{found};
  });
}

// A quirk: as a branch of `?:` or an index, has(a.?b.c) gives the optional and no boolean.
Symbolic Translator::branch(const Expr& expr, const Locals& locals) {
  return expr.kind == ExprKind::kHas ? step(expr, locals) : translate(expr, locals);
}

Symbolic Translator::step_into(const Expr& expr, const Case& container, const Symbolic& key,
                               bool is_optional) {
  return symbols_.for_each(key, [&](const Case& one_key) {
    const auto [succeeds, found] = look_up(symbols_, container, one_key);
    const Symbolic value = with_optionals_stored(found.value, true);
    Symbolic result;
    if (is_optional) {
      // Where it is present it has a value, though its terms may not show that.
      Symbolic some = symbols_.some(value);
      for (Case& one : some) one.guard = terms_.boolean(true);
      result = symbols_.choice(found.is_present, some, symbols_.constant(cel::kNone));
    } else if (expr.kind == ExprKind::kHas) {
      result = symbols_.of(found.is_present);
    } else {
      result = symbols_.guarded(found.is_present, value);
    }
    return symbols_.guarded(succeeds, result);
  });
}

Symbolic Translator::logic(const Expr& expr, const Locals& locals) {
  const bool is_and = expr.kind == ExprKind::kAnd;
  std::vector<Term> deciding;
  std::vector<Term> other;
  for (const Expr* child : expr.children) {
    const Symbolic value = translate(*child, locals);
    deciding.push_back(is_and ? symbols_.is_false(value) : symbols_.is_true(value));
    other.push_back(is_and ? symbols_.is_true(value) : symbols_.is_false(value));
    if (deciding.back()->is_true()) break;
  }
  const Term is_decided = terms_.any(std::move(deciding));
  const Term is_not = terms_.all(std::move(other));
  return is_and ? symbols_.boolean(is_not, is_decided) : symbols_.boolean(is_decided, is_not);
}

Symbolic Translator::conditional(const Expr& expr, const Locals& locals) {
  const Symbolic condition = translate(expr[0], locals);
  Symbolic value;
  for (size_t child = 1;
       const Term is_taken : {symbols_.is_true(condition), symbols_.is_false(condition)}) {
    if (!is_taken->is_false()) symbols_.add(value, is_taken, branch(expr[child], locals));
    ++child;
  }
  return value;
}

Symbolic Translator::call(const Expr& expr, const Locals& locals) {
  if (expr.name == "!_") {
    const Symbolic operand = translate(expr[0], locals);
    return symbols_.boolean(symbols_.is_false(operand), symbols_.is_true(operand));
  }
  if (expr.is_member && (expr.name == "or" || expr.name == "orValue")) {
    return symbols_.for_each(translate(expr[0], locals), [&](const Case& left) {
      if (left.form == Case::Form::kOpaque && !left.type) throw Untranslatable();
      if (left.is_none()) return translate(expr[1], locals);
      return left.content && expr.name == "orValue" ? *left.content : Symbolic{left};
    });
  }
  // A quirk: the server does not evaluate x in `x in []`.
  if (expr.name == "@in" && expr.overload && expr[1].kind == ExprKind::kList &&
      expr[1].children.empty()) {
    return symbols_.constant(Value::boolean(false));
  }
  std::vector<Symbolic> args;
  args.reserve(expr.children.size());
  for (const Expr* child : expr.children) args.push_back(translate(*child, locals));
  return translate_call(symbols_, expr, args);
}

Symbolic Translator::aggregate(const Expr& expr, const Locals& locals) {
  const bool is_map = expr.kind == ExprKind::kMap;
  std::vector<RecordField> parts;
  std::vector<Term> succeeds;
  ArenaVector<Entry> constants(terms_.arena());
  for (size_t i = is_map ? 1 : 0; i < expr.children.size(); i += is_map ? 2 : 1) {
    const std::optional<Value> key = is_map ? fixed_value(translate(expr[i - 1], locals)) : Value();
    if (!key || (is_map && !key->is_string())) throw Untranslatable();
    if (is_map && std::ranges::count(parts, key->text(), &RecordField::name) > 0) {
      throw Untranslatable();
    }
    RecordField part = {key->text(), terms_.boolean(true), translate(expr[i], locals)};
    succeeds.push_back(symbols_.is_defined(part.value));
    if (expr[i].is_optional_entry) {
      if (!std::ranges::all_of(part.value, &Case::is_optional)) throw Untranslatable();
      part.is_present = symbols_.where(part.value, [](const Case& c) { return !c.is_none(); });
      part.value = symbols_.for_each(
          part.value, [](const Case& c) { return c.content ? *c.content : Symbolic(); });
    }
    const std::optional<Value> fixed = fixed_value(part.value);
    if (fixed && part.is_present->is_true()) constants.push_back({*key, *fixed});
    parts.push_back(std::move(part));
  }
  const Term is_defined = terms_.all(std::move(succeeds));
  if (constants.size() == parts.size()) {
    ListBuilder items(terms_.arena(), constants.size());
    for (const Entry& entry : constants) items.push_back(entry.value);
    return symbols_.constant(is_map ? cel::built_map(terms_.arena(), constants.span())
                                    : cel::built_list(items.span()));
  }
  if (is_map) return symbols_.guarded(is_defined, symbols_.record(std::move(parts)));
  std::vector<Segment> items;
  items.reserve(parts.size());
  for (RecordField& part : parts)
    items.push_back(single_segment(part.is_present, std::move(part.value)));
  return symbols_.guarded(is_defined, symbols_.built_list(std::move(items)));
}

// A function of what the expression reads, which is named by its structure.
Symbolic Translator::unknown(const Expr& expr, const Locals& locals) {
  std::vector<int> bound;
  std::string structure;
  std::vector<Term> args;
  describe(expr, locals, bound, structure, args);
  return symbols_.read_result(terms_.unknown(structure, args), nullptr);
}

void Translator::describe(const Expr& expr, const Locals& locals, std::vector<int>& bound,
                          std::string& structure, std::vector<Term>& args) {
  structure +=
      fmt::format("({} {} {} {} {} ", static_cast<int>(expr.kind), static_cast<int>(expr.macro),
                  expr.is_member, expr.is_optional, expr.is_optional_entry);
  if (reads_variable(expr)) {
    structure += "variable";
    args.push_back(as_term(symbols_, variable(expr.name)));
  } else if (expr.kind == ExprKind::kLiteral) {
    structure += cel::to_text(expr.literal, SIZE_MAX / 2);
  } else if (expr.kind != ExprKind::kIdentifier) {
    structure += fmt::format("{} {}", expr.name, expr.variables.size());
    for (size_t i = 0; i < expr.variables.size(); ++i)
      bound.push_back(expr.slot + static_cast<int>(i));
    for (const Expr* child : expr.children) describe(*child, locals, bound, structure, args);
  } else if (expr.binding == cel::Binding::kLocal && contains(bound, expr.slot)) {
    structure += std::to_string(std::ranges::find(bound, expr.slot) - bound.begin());
  } else {
    args.push_back(as_term(symbols_, identifier(expr, locals)));
  }
  structure += ")";
}

}  // namespace usher::prove
