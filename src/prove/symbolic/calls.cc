#include "prove/symbolic/calls.h"

#include "cel/value.h"
#include "kubecel/quantity.h"
#include "prove/symbolic/comparison.h"
#include "prove/symbolic/containers.h"

namespace usher::prove {
namespace {

using MaybeSymbolic = std::optional<Symbolic>;

// Given arguments of their declared types, these never fail.
constexpr std::string_view kTotalFunctions[] = {
    "a.lowerAscii()", "a.upperAscii()", "a.trim()",        "a.split(b)", "a.replace(b, c)",
    "a.indexOf(b)",   "isQuantity(a)",  "isURL(a)",        "isIP(a)",    "isCIDR(a)",
    "isSemver(a)",    "a.isInteger()",  "a.lastIndexOf(b)"};

std::string source_of(std::string_view name, bool is_member, size_t arity) {
  constexpr std::string_view kNames[] = {"a", "b", "c", "d"};
  if (name == "@in") return "a in b";
  if (name.starts_with('_')) return concatenate({"a ", name.substr(1, name.size() - 2), " b"});
  if (name.ends_with('_')) return concatenate({name.substr(0, 1), "a"});
  const std::string rest = join(std::span(kNames).first(arity).subspan(is_member ? 1 : 0), ", ");
  return concatenate({is_member ? "a." : "", name, "(", rest, ")"});
}

bool may_have_type(const Case& value, const cel::Type& type) {
  if (type.kind == cel::TypeKind::kDyn || type.kind == cel::TypeKind::kParameter) return true;
  if (value.is_list()) return type.kind == cel::TypeKind::kList;
  if (value.is_map()) return type.kind == cel::TypeKind::kMap;
  if (value.is_optional()) return type.kind == cel::TypeKind::kOptional;
  if (value.is_constant()) return cel::type_of(value.term->constant).name == type.name;
  if (value.form == Case::Form::kOpaque) return !value.type || value.type->name == type.name;
  return type.kind == (value.is(Sort::kInt) ? cel::TypeKind::kInt : cel::TypeKind::kString);
}

bool is_quantity(const Case& value) {
  return (value.type || value.is_constant()) && may_have_type(value, kubecel::kQuantityType);
}

// A call, for one case of each argument.
class CallTranslator {
 public:
  CallTranslator(Symbols& symbols, const cel::Expr& call, std::span<const Case> args)
      : symbols_(symbols),
        terms_(symbols.terms),
        call_(call),
        name_(call.function ? call.function->overloads[0]->function : call.name),
        args_(args) {}

  Symbolic translate() {
    if (name_ == "_==_") return equality(symbols_, args_[0], args_[1]);
    if (name_ == "_!=_") {
      return symbols_.of(terms_.negation(symbols_.is_true(equality(symbols_, args_[0], args_[1]))));
    }
    if (name_ == "dyn") return {args_[0]};
    if (name_ == "matches" && args_[0].is_optional()) throw Untranslatable();
    if (!find_overloads()) return {};
    if (!std::ranges::all_of(args_, &Case::is_constant)) {
      for (const auto family : {&CallTranslator::on_numbers, &CallTranslator::on_strings,
                                &CallTranslator::on_containers, &CallTranslator::on_optionals,
                                &CallTranslator::on_quantities}) {
        if (MaybeSymbolic known = (this->*family)()) return *std::move(known);
      }
    }
    return symbols_.guarded(first_item_fits(), unknown_function());
  }

 private:
  // False if none can take the arguments.
  bool find_overloads() {
    if (!call_.function) throw Untranslatable();
    const bool is_narrowed = call_.overload && !call_.function->rule.call;
    for (const cel::Overload* overload : call_.function->overloads) {
      bool fits = overload->arity() == args_.size() && (!is_narrowed || overload == call_.overload);
      for (size_t i = 0; fits && i < args_.size(); ++i) {
        fits = may_have_type(args_[i], *overload->parameters[i]);
      }
      if (fits) results_.push_back(overload->result);
    }
    return !results_.empty();
  }

  // The checker may have chosen among overloads for several types of list, as of `sum`, by a guess.
  Term first_item_fits() {
    const cel::Overload* chosen = call_.overload;
    if (!chosen || call_.function->rule.call || call_.function->overloads.size() < 3 ||
        args_.empty() || chosen->parameters[0]->kind != cel::TypeKind::kList ||
        !args_[0].is_list()) {
      return terms_.boolean(true);
    }
    const Found first = look_up(symbols_, args_[0], symbols_.of(terms_.integer(0))[0]).found;
    return terms_.implies(first.is_present, symbols_.where(first.value, [&](const Case& item) {
      return may_have_type(item, *chosen->parameters[0]->parameters[0]);
    }));
  }

  bool are_all(Sort sort) const {
    return std::ranges::all_of(args_, [sort](const Case& arg) { return arg.is(sort); });
  }

  MaybeSymbolic on_numbers() {
    if (name_ == "_<_" || name_ == "_>=_" || name_ == "_>_" || name_ == "_<=_") {
      const bool is_reversed = name_ == "_>_" || name_ == "_<=_";
      const auto less = is_less(symbols_, args_[is_reversed ? 1 : 0], args_[is_reversed ? 0 : 1]);
      if (!less) return std::nullopt;
      return symbols_.of(name_.ends_with("=_") ? terms_.negation(*less) : *less);
    }
    if (!are_all(Sort::kInt)) return std::nullopt;
    const Term a = args_[0].term;
    const Term b = args_.back().term;
    const auto times = [this](Term number, int64_t factor) {
      return terms_.make(Op::kMultiply, {number, terms_.integer(factor)});
    };
    if (name_ == "int") return Symbolic{args_[0]};
    if (name_ == "-_") return unless_it_overflows(times(a, -1));
    if (name_ == "_+_") return unless_it_overflows(terms_.make(Op::kAdd, {a, b}));
    if (name_ == "_-_") return unless_it_overflows(terms_.make(Op::kAdd, {a, times(b, -1)}));
    if (name_ == "_*_" && (a->is_constant() || b->is_constant())) {
      return unless_it_overflows(a->is_constant() ? times(b, a->constant.as_int())
                                                  : times(a, b->constant.as_int()));
    }
    if ((name_ != "_/_" && name_ != "_%_") || !b->is_constant() || b->constant.as_int() <= 0) {
      return std::nullopt;
    }
    const Term quotient = terms_.make(Op::kDivide, {a, b});
    return symbols_.of(name_ == "_/_"
                           ? quotient
                           : terms_.make(Op::kAdd, {a, times(quotient, -b->constant.as_int())}));
  }

  Symbolic unless_it_overflows(Term number) {
    const Term overflows = terms_.either(terms_.less(number, terms_.integer(INT64_MIN)),
                                         terms_.less(terms_.integer(INT64_MAX), number));
    return symbols_.guarded(terms_.negation(overflows), symbols_.of(number));
  }

  MaybeSymbolic on_strings() {
    constexpr std::pair<std::string_view, Op> kOperations[] = {{"_+_", Op::kConcatenate},
                                                               {"startsWith", Op::kStartsWith},
                                                               {"endsWith", Op::kEndsWith},
                                                               {"contains", Op::kContains}};
    if (!are_all(Sort::kString)) return std::nullopt;
    const Term a = args_[0].term;
    const Term b = args_.back().term;
    if (name_ == "string") return Symbolic{args_[0]};
    if (name_ == "size") return symbols_.of(terms_.make(Op::kLength, {a}));
    for (const auto& [name, op] : kOperations) {
      if (name_ == name) return symbols_.of(terms_.make(op, {a, b}));
    }
    if (name_ != "matches" || !b->is_constant()) return std::nullopt;
    const Pattern* pattern = terms_.functions().pattern(b->constant.text());
    return pattern ? symbols_.of(terms_.matches(a, *pattern)) : Symbolic();
  }

  Term has_item(const Case& list, const Symbolic& item) {
    return for_some(symbols_, segments_of(symbols_, list), [&](const Element& element) {
      // A list of constants is searched as a set, which rounds huge numbers in another way.
      for (const Symbolic* side : {&item, &element.item}) {
        const Case* one = side->size() == 1 ? side->data() : nullptr;
        if (one && one->is(ValueKind::kDouble) &&
            std::abs(one->term->constant.as_double()) > 0x1p52)
          throw Untranslatable();
      }
      return are_equal(symbols_, item, element.item);
    });
  }

  Term has_items(const Case& list, const Case& items) {
    return for_all(symbols_, segments_of(symbols_, items),
                   [&](const Element& element) { return has_item(list, element.item); });
  }

  MaybeSymbolic on_containers() {
    const Case& a = args_[0];
    const Case& b = args_.back();
    if (name_ == "size" && (a.is_list() || a.is_map())) return symbols_.of(size_of(symbols_, a));
    if (name_ == "@in" && b.is_list()) return symbols_.of(has_item(b, {a}));
    if (name_ == "@in" && b.is_map() && a.is(Sort::kString)) {
      return symbols_.of(find_key(symbols_, b, a.term).is_present);
    }
    if (!a.is_list() || !b.is_list()) return std::nullopt;
    if (name_ == "sets.contains") return symbols_.of(has_items(a, b));
    if (name_ == "sets.equivalent")
      return symbols_.of(terms_.both(has_items(a, b), has_items(b, a)));
    if (name_ != "sets.intersects") return std::nullopt;
    return symbols_.of(for_some(symbols_, segments_of(symbols_, a),
                                [&](const Element& element) { return has_item(b, element.item); }));
  }

  MaybeSymbolic on_optionals() {
    const Case& a = args_[0];
    if (name_ == "optional.of") return symbols_.some({a});
    if (a.form == Case::Form::kSome && name_ == "value") return *a.content;
    if (a.form == Case::Form::kSome && name_ == "hasValue") {
      return symbols_.constant(Value::boolean(true));
    }
    if (name_ == "first" && a.is_list()) {
      const Found found = look_up(symbols_, a, symbols_.of(terms_.integer(0))[0]).found;
      return symbols_.choice(found.is_present, symbols_.some(found.value),
                             symbols_.constant(cel::kNone));
    }
    if (name_ != "optional.ofNonZeroValue" || a.form == Case::Form::kOpaque || a.is_optional()) {
      return std::nullopt;
    }
    const Term size = a.is(Sort::kInt)      ? a.term
                      : a.is(Sort::kString) ? terms_.make(Op::kLength, {a.term})
                                            : size_of(symbols_, a);
    return symbols_.choice(terms_.equal(size, terms_.integer(0)), symbols_.constant(cel::kNone),
                           symbols_.some({a}));
  }

  MaybeSymbolic on_quantities() {
    const Case& a = args_[0];
    const bool is_valid = a.is(Sort::kString) && a.term->op == Op::kAsString &&
                          (*a.term)[0]->shape.schema &&
                          (*a.term)[0]->shape.schema->type == kube::SchemaType::kQuantity;
    if (name_ == "quantity" || name_ == "isQuantity") {
      const Term text = as_term(symbols_, a);
      Symbolic parsed =
          symbols_.read_result(apply(symbols_, "quantity(a)", {&text, 1}), &kubecel::kQuantityType);
      if (is_valid) parsed[0].guard = terms_.boolean(true);
      if (name_ == "quantity") return parsed;
      return a.is(Sort::kString) ? MaybeSymbolic(symbols_.of(parsed[0].guard)) : std::nullopt;
    }
    if (args_.size() != 2 || !is_quantity(a) || !is_quantity(args_[1])) return std::nullopt;
    const Term both[] = {a.term, args_[1].term};
    const Term order = terms_.with_args({.op = Op::kQuantityOrder,
                                         .sort = Sort::kInt,
                                         .function = terms_.functions().function("a.compareTo(b)")},
                                        both);
    if (name_ == "compareTo") return symbols_.of(order);
    if (name_ == "isLessThan") return symbols_.of(terms_.less(order, terms_.integer(0)));
    if (name_ == "isGreaterThan") return symbols_.of(terms_.less(terms_.integer(0), order));
    return std::nullopt;
  }

  Symbolic unknown_function() {
    std::vector<Term> args;
    args.reserve(args_.size());
    for (const Case& arg : args_) args.push_back(as_term(symbols_, arg));
    const std::string source = source_of(name_, call_.is_member, args.size());
    const Term result = apply(symbols_, source, args);
    const bool has_one_type = std::ranges::all_of(
        results_, [this](const cel::Type* type) { return *type == *results_[0]; });
    Symbolic value = symbols_.read_result(result, has_one_type ? results_[0] : nullptr);
    if (result->is_constant() || !has_one_type) return value;
    if (*results_[0] == cel::kListOf<cel::kString>) value[0].type = &cel::kString;
    if (!cannot_fail(source)) return value;
    if (value[0].is(Sort::kBool)) return symbols_.of(terms_.make(Op::kAsBool, {result}));
    value[0].guard = terms_.boolean(true);
    return value;
  }

  bool cannot_fail(std::string_view source) const {
    if (source == "string(a)") return are_all(Sort::kInt);
    if (source == "a.isInteger()") return is_quantity(args_[0]);
    const bool has_valid_pattern = (source == "a.findAll(b)" || source == "a.find(b)") &&
                                   args_[1].is(ValueKind::kString) &&
                                   terms_.functions().pattern(args_[1].term->constant.text());
    return are_all(Sort::kString) && (has_valid_pattern || contains(kTotalFunctions, source));
  }

  Symbols& symbols_;
  Terms& terms_;
  const cel::Expr& call_;
  std::string_view name_;
  std::span<const Case> args_;
  std::vector<const cel::Type*> results_;  // Of the overloads that may apply.
};

Symbolic for_each_choice(Symbols& symbols, const cel::Expr& call, std::span<const Symbolic> args,
                         std::vector<Case>& chosen) {
  if (args.empty()) return CallTranslator(symbols, call, chosen).translate();
  return symbols.for_each(args[0], [&](const Case& one) {
    chosen.push_back(one);
    Symbolic result = for_each_choice(symbols, call, args.subspan(1), chosen);
    chosen.pop_back();
    return result;
  });
}

// All lists among the cases are joined as one, or a chain of `+` would have a case for each choice.
Symbolic translate_sum(Symbols& symbols, const cel::Expr& call, std::span<const Symbolic> args) {
  std::vector<Segment> segments;
  Term are_lists = symbols.terms.boolean(true);
  std::vector<Symbolic> others;
  for (const Symbolic& arg : args) {
    Symbolic lists;
    std::ranges::partition_copy(arg, std::back_inserter(lists),
                                std::back_inserter(others.emplace_back()), &Case::is_list);
    are_lists = symbols.terms.both(are_lists, symbols.is_defined(lists));
    for (Segment& segment : segments_of(symbols, lists)) {
      segment.at = [at = std::move(segment.at)](Term variable) {
        Element element = at(variable);
        element.other.reset();
        return element;
      };
      segments.push_back(std::move(segment));
    }
  }
  std::vector<Case> chosen;
  Symbolic sum = for_each_choice(symbols, call, others, chosen);
  symbols.add(sum, are_lists, symbols.built_list(std::move(segments)));
  return sum;
}

}  // namespace

Symbolic translate_call(Symbols& symbols, const cel::Expr& call, std::span<const Symbolic> args) {
  const auto is_fixed = [](const Symbolic& arg) { return arg.size() == 1 && arg[0].is_constant(); };
  if (call.name == "_+_" && !std::ranges::all_of(args, is_fixed)) {
    return translate_sum(symbols, call, args);
  }
  std::vector<Case> chosen;
  return for_each_choice(symbols, call, args, chosen);
}

}  // namespace usher::prove
