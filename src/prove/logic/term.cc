#include "prove/logic/term.h"

#include <algorithm>
#include <functional>

#include "base/limit.h"
#include "prove/logic/evaluator.h"

namespace usher::prove {
namespace {

constexpr size_t kMostTerms = 2'000'000;

Sort sort_of_constant(Value value) {
  if (value.is_bool()) return Sort::kBool;
  if (value.is_int()) return Sort::kInt;
  return value.is_string() ? Sort::kString : Sort::kValue;
}

Sort sort_of_operation(Op op, std::span<const Term> args) {
  using enum Op;
  switch (op) {
    case kIf:
      return args[1]->sort;
    case kNot:
    case kAnd:
    case kOr:
    case kEqual:
    case kLess:
    case kStartsWith:
    case kEndsWith:
    case kContains:
    case kMatches:
    case kHas:
    case kAsBool:
    case kForAll:
      return Sort::kBool;
    case kAdd:
    case kMultiply:
    case kDivide:
    case kLength:
    case kSize:
    case kKind:
    case kAsInt:
    case kQuantityOrder:
    case kCount:
      return Sort::kInt;
    case kConcatenate:
    case kKeyAt:
    case kAsString:
      return Sort::kString;
    default:
      return Sort::kValue;
  }
}

// It is never negative.
bool is_natural(Term term) {
  switch (term->op) {
    case Op::kConstant:
      return term->constant.as_int() >= 0;
    case Op::kSize:
    case Op::kLength:
    case Op::kCount:
      return true;
    case Op::kAdd:
      return std::ranges::all_of(term->args, is_natural);
    case Op::kIf:
      return std::ranges::all_of(term->args.subspan(1), is_natural);
    default:
      return false;
  }
}

bool is_number(Term term, int64_t number) {
  return term->is_constant() && term->constant.is_int() && term->constant.as_int() == number;
}

bool is_among(const std::vector<Term>& sorted, Term term) {
  return std::ranges::binary_search(sorted, term->id, {}, &TermNode::id);
}

}  // namespace

bool TermNode::is_leaf() const {
  if (op < Op::kKeyAt || op > Op::kAsOther || (args.size() > 1 && !args[1]->is_constant())) {
    return false;
  }
  Term place = args[0];
  for (; place->is_of_input && place->op != Op::kInput; place = (*place)[0]) {
    if (!(*place)[1]->is_constant()) return false;
  }
  return place->is_of_input;
}

size_t Terms::Hash::operator()(Term term) const {
  size_t hash = hash_value(term->constant) * 31 + static_cast<size_t>(term->op);
  for (const Term arg : term->args) hash = hash * 1'000'003 + arg->id;
  return hash;
}

bool Terms::Same::operator()(Term a, Term b) const {
  // CEL can tell 0.0 from -0.0, and one time zone from another.
  const bool is_same_constant =
      a->constant.is_double() && b->constant.is_double()
          ? a->constant.as_int() == b->constant.as_int()
          : same_value(a->constant, b->constant) &&
                (a->constant.is_string() || a->constant.tag() == b->constant.tag());
  return a->op == b->op && a->sort == b->sort && a->function == b->function &&
         a->pattern == b->pattern && std::ranges::equal(a->args, b->args) && is_same_constant;
}

Term Terms::intern(TermNode node) {
  if (const auto known = nodes_.find(&node); known != nodes_.end()) return known->second;
  if (nodes_.size() >= kMostTerms) throw LimitExceeded("needs over two million terms");
  node.id = static_cast<uint32_t>(nodes_.size());
  node.args = arena_.copy_array<Term>(node.args);
  if (node.constant.is_string()) node.constant = Value::string(arena_, node.constant.text());
  for (const Term arg : node.args) node.free_variables |= arg->free_variables;
  if (node.is_binder()) node.free_variables &= ~node[1]->free_variables;
  if (node.op == Op::kMember || node.op == Op::kItem) {
    node.is_of_input = node[0]->is_of_input;
    const bool has_name = node.op == Op::kMember && node[1]->is_constant();
    node.shape = has_name ? kube::shape_of_field(node[0]->shape.schema, node[1]->constant.text())
                          : kube::shape_of_item(node[0]->shape.schema);
  }
  const Term made = arena_.make<TermNode>(node);
  nodes_.emplace(made, made);
  const Term folded = fold(made);
  return nodes_[made] = folded;
}

Term Terms::fold(Term term) {
  const bool has_constants_alone = term->op > Op::kVariable && term->op != Op::kUnknown &&
                                   std::ranges::all_of(term->args, &TermNode::is_constant);
  if (!has_constants_alone) return term;
  const std::optional<Value> value = Evaluator(arena_, {}).value_if_it_fits(term);
  if (!value) return term;
  return intern({.op = Op::kConstant, .sort = term->sort, .constant = *value});
}

Term Terms::constant(Value value) {
  return intern({.op = Op::kConstant, .sort = sort_of_constant(value), .constant = value});
}

Term Terms::input(std::string_view name, const kube::Schema* schema) {
  return intern({.op = Op::kInput,
                 .sort = Sort::kValue,
                 .constant = Value::string(name),
                 .is_of_input = true,
                 .shape = {schema}});
}

Term Terms::variable(int depth, Sort sort) {
  if (depth >= kMostDepth) throw LimitExceeded("has loops that are nested too deep");
  return intern({.op = Op::kVariable,
                 .sort = sort,
                 .constant = Value::integer(depth),
                 .free_variables = 1U << depth});
}

Term Terms::negation(Term condition) {
  if (condition->op == Op::kNot) return (*condition)[0];
  return intern({Op::kNot, Sort::kBool, {&condition, 1}});
}

Term Terms::junction(Op op, std::vector<Term> conditions) {
  const bool deciding = op == Op::kOr;
  do {
    std::vector<Term> flat;
    for (const Term condition : conditions) {
      if (condition->is_constant() && condition->constant.as_bool() == deciding) return condition;
      if (condition->op == op) {
        flat.insert(flat.end(), condition->args.begin(), condition->args.end());
      } else if (!condition->is_constant()) {
        flat.push_back(condition);
      }
    }
    std::ranges::sort(flat, {}, &TermNode::id);
    flat.erase(std::ranges::unique(flat).begin(), flat.end());
    conditions = std::move(flat);
  } while (conditions.size() > 1 && simplify_within(op, conditions));
  if (conditions.size() > 1) return intern({op, Sort::kBool, conditions});
  return conditions.empty() ? boolean(!deciding) : conditions[0];
}

// Simplifies one of the sorted conditions by the others, as `a && (!a || b)` to `a && b`.
bool Terms::simplify_within(Op op, std::vector<Term>& conditions) {
  const Op dual = op == Op::kAnd ? Op::kOr : Op::kAnd;
  const auto is_given = [&](Term term) {
    return is_among(conditions, term) ||
           (term->op == op &&
            std::ranges::all_of(term->args, [&](Term part) { return is_among(conditions, part); }));
  };
  for (Term& condition : conditions) {
    if (condition->op == Op::kNot && is_given((*condition)[0])) {
      condition = boolean(op == Op::kOr);
      return true;
    }
    if (condition->op != dual) continue;
    std::vector<Term> rest;
    for (const Term part : condition->args) {
      if (is_given(part)) {
        condition = boolean(op == Op::kAnd);
        return true;
      }
      if (!is_given(negation(part))) rest.push_back(part);
    }
    if (rest.size() == condition->args.size()) continue;
    condition = junction(dual, std::move(rest));
    return true;
  }
  return false;
}

Term Terms::choice(Term condition, Term then, Term otherwise) {
  if (condition->is_constant()) return condition->is_true() ? then : otherwise;
  if (then == otherwise) return then;
  if (then->sort == Sort::kBool) {
    return either(both(condition, then), both(negation(condition), otherwise));
  }
  const Term args[] = {condition, then, otherwise};
  return intern({Op::kIf, then->sort, args});
}

Term Terms::is_positive(Term natural) {
  const TermNode& node = *natural;
  switch (node.op) {
    case Op::kConstant:
      return boolean(node.constant.as_int() > 0);
    case Op::kLength:
      return negation(equal(node[0], string("")));
    case Op::kCount:
      return exists(node[0], node[1], node[2]);
    case Op::kAdd:
      return either(is_positive(node[0]), is_positive(node[1]));
    case Op::kIf:
      return choice(node[0], is_positive(node[1]), is_positive(node[2]));
    default: {
      const Term args[] = {integer(0), natural};
      return node[0]->shape.is_filled ? boolean(true) : intern({Op::kLess, Sort::kBool, args});
    }
  }
}

Term Terms::equal(Term a, Term b) {
  if (a == b) return boolean(true);
  if (b->is_constant() == a->is_constant() ? b->id < a->id : a->is_constant()) std::swap(a, b);
  if (is_number(b, 0) && is_natural(a)) return negation(is_positive(a));
  const Term args[] = {a, b};
  return intern({Op::kEqual, Sort::kBool, args});
}

Term Terms::less(Term a, Term b) {
  if (a == b) return boolean(false);
  if (a->is_constant() && a->constant.as_int() <= 0 && is_natural(b)) {
    return is_number(a, 0) ? is_positive(b) : boolean(true);
  }
  if (b->is_constant() && b->constant.as_int() <= 1 && is_natural(a)) {
    return is_number(b, 1) ? negation(is_positive(a)) : boolean(false);
  }
  const Term args[] = {a, b};
  return intern({Op::kLess, Sort::kBool, args});
}

Term Terms::exists(Term range, Term variable, Term condition) {
  return negation(make(Op::kForAll, {range, variable, negation(condition)}));
}

Term Terms::matches(Term text, const Pattern& pattern) {
  return with_args({.op = Op::kMatches, .sort = Sort::kBool, .pattern = &pattern}, {&text, 1});
}

Term Terms::call(const Function& function, std::span<const Term> args) {
  return with_args({.op = Op::kCall, .sort = Sort::kValue, .function = &function}, args);
}

Term Terms::unknown(std::string_view name, std::span<const Term> args) {
  return with_args({.op = Op::kUnknown, .sort = Sort::kValue, .constant = Value::string(name)},
                   args);
}

Term Terms::with_args(TermNode node, std::span<const Term> args) {
  const TermNode made = {
      node.op, sort_of_operation(node.op, args), args, node.constant, node.function, node.pattern};
  const Term simpler = simplify(made);
  return simpler ? simpler : intern(made);
}

// Null if it is as simple as it gets.
Term Terms::simplify(const TermNode& node) {
  switch (node.op) {
    case Op::kNot:
      return negation(node[0]);
    case Op::kAnd:
    case Op::kOr:
      return junction(node.op, {node.args.begin(), node.args.end()});
    case Op::kIf:
      return choice(node[0], node[1], node[2]);
    case Op::kEqual:
      return equal(node[0], node[1]);
    case Op::kLess:
      return less(node[0], node[1]);
    case Op::kAdd:
      return is_number(node[0], 0) ? node[1] : is_number(node[1], 0) ? node[0] : nullptr;
    case Op::kBox:
      return node[0]->sort == Sort::kValue ? node[0] : nullptr;
    case Op::kForAll:
      if (node[2]->is_true()) return node[2];
      if (node[1]->sort != Sort::kInt || (node[2]->free_variables & node[1]->free_variables) != 0) {
        return nullptr;
      }
      return implies(is_positive(make(Op::kSize, {node[0]})), node[2]);
    case Op::kCount:
      if (node[2]->is_false()) return integer(0);
      return node[2]->is_true() && node[1]->sort == Sort::kInt ? make(Op::kSize, {node[0]})
                                                               : nullptr;
    default:
      return nullptr;
  }
}

Term Terms::substitute(Term term, Term variable, Term replacement) {
  std::unordered_map<Term, Term> done = {{variable, replacement}};
  const std::function<Term(Term)> visit = [&](Term part) {
    if ((part->free_variables & variable->free_variables) == 0) return part;
    if (const auto known = done.find(part); known != done.end()) return known->second;
    std::vector<Term> args(part->args.size());
    std::ranges::transform(part->args, args.begin(), visit);
    const Term changed = with_args(*part, args);
    return done[part] = changed;
  };
  return visit(term);
}

}  // namespace usher::prove
