#include "prove/symbolic/symbolic.h"

#include "base/limit.h"
#include "cel/value.h"

namespace usher::prove {
namespace {

constexpr size_t kMostCases = 2000;
constexpr size_t kMostSymbolicSteps = 5'000'000;

bool can_merge(const Case& a, const Case& b) {
  return a.form == b.form && a.term == b.term && a.is_stored == b.is_stored &&
         a.segments == b.segments && a.fields == b.fields;
}

}  // namespace

Symbolic Symbols::constant(Value value) {
  if (value.is_error()) return {};
  if (cel::is_optional(value) && cel::optional_content(value)) {
    return some(constant(*cel::optional_content(value)));
  }
  return {{terms.boolean(true), Case::Form::kPlain,
           terms.constant(cel::is_optional(value) ? cel::kNone : value)}};
}

Symbolic Symbols::of(Term term) {
  if (term->sort == Sort::kBool) return boolean(term, terms.negation(term));
  return {{terms.boolean(true), Case::Form::kPlain, term}};
}

Symbolic Symbols::boolean(Term is_true, Term is_false) {
  Symbolic value = guarded(is_true, constant(Value::boolean(true)));
  add(value, is_false, constant(Value::boolean(false)));
  return value;
}

Symbolic Symbols::some(Symbolic content) {
  const Term guard = is_defined(content);
  if (guard->is_false()) return {};
  return {{.guard = guard,
           .form = Case::Form::kSome,
           .content = std::make_shared<const Symbolic>(std::move(content))}};
}

Symbolic Symbols::built_list(std::vector<Segment> segments) {
  return {{.guard = terms.boolean(true),
           .form = Case::Form::kBuiltList,
           .segments = std::make_shared<const std::vector<Segment>>(std::move(segments))}};
}

Symbolic Symbols::record(std::vector<RecordField> fields) {
  return {{.guard = terms.boolean(true),
           .form = Case::Form::kRecord,
           .fields = std::make_shared<const std::vector<RecordField>>(std::move(fields))}};
}

Term Symbols::has_kind(Term value, ValueKind kind) {
  return terms.equal(terms.make(Op::kKind, {value}), terms.integer(static_cast<int64_t>(kind)));
}

Symbolic Symbols::read_as(Term value, ValueKind kind) {
  const Term always = terms.boolean(true);
  switch (kind) {
    case ValueKind::kNull:
      return constant({});
    case ValueKind::kBool:
      return of(terms.make(Op::kAsBool, {value}));
    case ValueKind::kInt:
      return of(terms.make(Op::kAsInt, {value}));
    case ValueKind::kString:
      return of(terms.make(Op::kAsString, {value}));
    case ValueKind::kList:
      return {{always, Case::Form::kList, value}};
    case ValueKind::kMap:
      return {{always, Case::Form::kMap, value}};
    default:
      if (!value->is_of_input) return {{always, Case::Form::kOpaque, value}};
      return {{always, Case::Form::kOpaque, terms.make(Op::kAsOther, {value}), &cel::kDouble}};
  }
}

// The last kind stands for all that are not named before it.
Symbolic Symbols::read_any_of(Term value, std::initializer_list<ValueKind> kinds) {
  Symbolic cases;
  Term is_none_so_far = terms.boolean(true);
  for (const ValueKind& kind : kinds) {
    const Term is_it = &kind == kinds.end() - 1 ? is_none_so_far : has_kind(value, kind);
    add(cases, is_it, read_as(value, kind));
    is_none_so_far = terms.both(is_none_so_far, terms.negation(is_it));
  }
  return cases;
}

Symbolic Symbols::read(Term value) {
  using enum ValueKind;
  using kube::SchemaType;
  if (value->is_constant()) return constant(value->constant);
  const kube::Shape& shape = value->shape;
  Symbolic cases;
  switch (shape.schema ? shape.schema->type : SchemaType::kAny) {
    case SchemaType::kAny:
      return read_any_of(value, {kNull, kBool, kInt, kString, kList, kMap, kDouble});
    case SchemaType::kBoolean:
      cases = read_as(value, kBool);
      break;
    case SchemaType::kInteger:
      cases = read_as(value, kInt);
      break;
    case SchemaType::kNumber:
      cases = read_any_of(value, {kInt, kDouble});
      break;
    case SchemaType::kIntOrString:
      cases = read_any_of(value, {kString, kInt});
      break;
    case SchemaType::kString:
    case SchemaType::kQuantity:
      cases = read_as(value, kString);
      break;
    default:
      cases = read_as(value, shape.schema->type == SchemaType::kArray ? kList : kMap);
  }
  return shape.may_be_null ? choice(has_kind(value, kNull), constant({}), cases) : cases;
}

Symbolic Symbols::read_result(Term value, const cel::Type* type) {
  if (value->is_constant()) return constant(value->constant);
  const Term succeeds = terms.negation(has_kind(value, ValueKind::kError));
  switch (type ? type->kind : cel::TypeKind::kDyn) {
    case cel::TypeKind::kBool:
      return guarded(succeeds, read_as(value, ValueKind::kBool));
    case cel::TypeKind::kInt:
      return guarded(succeeds, read_as(value, ValueKind::kInt));
    case cel::TypeKind::kString:
      return guarded(succeeds, read_as(value, ValueKind::kString));
    case cel::TypeKind::kList:
      return guarded(succeeds, read_as(value, ValueKind::kList));
    case cel::TypeKind::kUint:
    case cel::TypeKind::kDouble:
    case cel::TypeKind::kBytes:
    case cel::TypeKind::kDuration:
    case cel::TypeKind::kTimestamp:
    case cel::TypeKind::kOpaque:
    case cel::TypeKind::kObject:
      return {{succeeds, Case::Form::kOpaque, value, type}};
    default:
      return guarded(succeeds, read(value));
  }
}

void Symbols::add(Symbolic& to, Term guard, const Symbolic& more) {
  steps_ += more.size() + 1;
  if (steps_ > kMostSymbolicSteps) throw LimitExceeded("has too many ways through its expressions");
  for (Case added : more) {
    added.guard = terms.both(guard, added.guard);
    if (added.guard->is_false()) continue;
    const auto like = std::ranges::find_if(to, [&](const Case& c) { return can_merge(c, added); });
    if (like == to.end()) {
      to.push_back(std::move(added));
      continue;
    }
    if (like->content != added.content) {
      like->content =
          std::make_shared<const Symbolic>(choice(added.guard, *added.content, *like->content));
    }
    like->guard = terms.either(like->guard, added.guard);
  }
  if (to.size() > kMostCases) throw Untranslatable();
}

Symbolic Symbols::guarded(Term guard, const Symbolic& value) {
  Symbolic cases;
  add(cases, guard, value);
  return cases;
}

Symbolic Symbols::choice(Term condition, const Symbolic& then, const Symbolic& otherwise) {
  Symbolic cases = guarded(condition, then);
  add(cases, terms.negation(condition), otherwise);
  return cases;
}

Symbolic Symbols::for_each(const Symbolic& value,
                           const std::function<Symbolic(const Case&)>& change) {
  Symbolic cases;
  for (Case one : value) {
    const Term guard = std::exchange(one.guard, terms.boolean(true));
    add(cases, guard, change(one));
  }
  return cases;
}

Term Symbols::where(const Symbolic& value, const std::function<bool(const Case&)>& holds) {
  std::vector<Term> guards;
  for (const Case& one : value) {
    if (holds(one)) guards.push_back(one.guard);
  }
  return terms.any(std::move(guards));
}

Term Symbols::is_true(const Symbolic& value) {
  return where(value, [](const Case& one) { return one.is_constant() && one.term->is_true(); });
}

Term Symbols::is_false(const Symbolic& value) {
  return where(value, [](const Case& one) { return one.is_constant() && one.term->is_false(); });
}

Term Symbols::is_defined(const Symbolic& value) {
  return where(value, [](const Case&) { return true; });
}

}  // namespace usher::prove
