#include "prove/logic/evaluator.h"

#include <algorithm>

#include "base/utf8.h"
#include "cel/runtime/quirks.h"
#include "document/builder.h"

namespace usher::prove {

Value Evaluator::value(Term term) {
  if (term->is_constant()) return term->constant;
  if (term->free_variables != 0) return compute(*term);
  if (assigned_) {
    if (const auto given = assigned_->find(term); given != assigned_->end()) return given->second;
  }
  if (const auto known = known_.find(term); known != known_.end()) return known->second;
  const Value computed = compute(*term);
  return known_[term] = computed;
}

std::optional<Value> Evaluator::value_if_it_fits(Term term) {
  if (term->sort != Sort::kInt) return compute(*term);
  const Wide whole = number(term);
  if (whole < INT64_MIN || whole > INT64_MAX) return std::nullopt;
  return Value::integer(static_cast<int64_t>(whole));
}

// Each step of CEL's arithmetic is guarded, so it matters only that one step cannot overflow.
Evaluator::Wide Evaluator::number(Term term) {
  const auto operand = [&](size_t index) { return Wide{value((*term)[index]).as_int()}; };
  if (term->op == Op::kAdd) return number((*term)[0]) + number((*term)[1]);
  if (term->op == Op::kMultiply) return operand(0) * operand(1);
  return term->op == Op::kDivide ? operand(0) / operand(1) : value(term).as_int();
}

std::span<const Value> Evaluator::values_of(std::span<const Term> terms) {
  ListBuilder values(arena_, terms.size());
  for (const Term term : terms) values.push_back(value(term));
  return values.span();
}

Value Evaluator::compute(const TermNode& node) {
  const auto holds_of = [this](Term term) { return holds(term); };
  switch (node.op) {
    case Op::kVariable:
      return variables_[node.constant.as_int()];
    case Op::kNot:
      return Value::boolean(!holds(node[0]));
    case Op::kAnd:
      return Value::boolean(std::ranges::all_of(node.args, holds_of));
    case Op::kOr:
      return Value::boolean(std::ranges::any_of(node.args, holds_of));
    case Op::kIf:
      return value(node[holds(node[0]) ? 1 : 2]);
    case Op::kAdd:
    case Op::kMultiply:
    case Op::kDivide:
      return Value::integer(static_cast<int64_t>(number(&node)));
    case Op::kConcatenate:
      return Value::string(arena_, concatenate({value(node[0]).text(), value(node[1]).text()}));
    case Op::kLength:
      return Value::integer(static_cast<int64_t>(utf8::length(value(node[0]).text())));
    case Op::kBox:
      return value(node[0]);
    case Op::kList:
      return cel::built_list(values_of(node.args));
    case Op::kCall:
      return node.function->apply(values_of(node.args), arena_);
    case Op::kQuantityOrder: {
      const Value order = node.function->apply(values_of(node.args), arena_);
      return order.is_int() ? order : Value::integer(0);
    }
    case Op::kInput:
    case Op::kUnknown:
      return {};
    default:
      break;
  }
  if (node.is_binder()) return loop(node);
  if (node.op >= Op::kMember) return inspect(node);
  const Value outcome = test(node);
  if (on_test) on_test(&node, outcome.as_bool());
  return outcome;
}

Value Evaluator::test(const TermNode& node) {
  if (node[0]->sort == Sort::kInt) {
    const Wide left = number(node[0]);
    const Wide right = number(node[1]);
    return Value::boolean(node.op == Op::kLess ? left < right : left == right);
  }
  const Value left = value(node[0]);
  if (node.op == Op::kMatches) return Value::boolean(node.pattern->matches(left.text()));
  const Value right = value(node[1]);
  if (node.op == Op::kStartsWith) return Value::boolean(left.text().starts_with(right.text()));
  if (node.op == Op::kEndsWith) return Value::boolean(left.text().ends_with(right.text()));
  if (node.op == Op::kEqual) return Value::boolean(same_value(left, right));
  return Value::boolean(left.text().find(right.text()) != std::string_view::npos);
}

Value Evaluator::inspect(const TermNode& node) {
  const Value whole = value(node[0]);
  switch (node.op) {
    case Op::kMember:
      return whole[value(node[1]).text()];
    case Op::kHas:
      return Value::boolean(whole.find(value(node[1]).text()) != nullptr);
    case Op::kItem: {
      const uint64_t index = value(node[1]).as_uint();
      return index < whole.items().size() ? whole.items()[index] : Value();
    }
    case Op::kSize:
      return Value::integer(static_cast<int64_t>(whole.items().size()));
    case Op::kKind:
      return Value::integer(static_cast<int64_t>(whole.kind()));
    case Op::kAsBool:
      return Value::boolean(whole.is_true());
    case Op::kAsInt:
      return whole.is_int() ? whole : Value::integer(0);
    case Op::kAsOther:
      return whole;
    default:
      return Value::string(whole.text());
  }
}

Value Evaluator::loop(const TermNode& node) {
  const Value range = value(node[0]);
  const bool is_list = node[1]->sort == Sort::kInt;
  Value& variable = variables_[node[1]->constant.as_int()];
  const Value outer = variable;
  ListBuilder chosen(arena_);
  const size_t size = is_list ? range.items().size() : range.entries().size();
  for (size_t i = 0; i < size; ++i) {
    variable = is_list ? Value::integer(static_cast<int64_t>(i)) : range.entries()[i].key;
    if (holds(node[2])) chosen.push_back(node.op == Op::kCollect ? value(node[3]) : Value());
  }
  variable = outer;
  if (node.op == Op::kForAll) return Value::boolean(chosen.size() == size);
  return node.op == Op::kCount ? Value::integer(static_cast<int64_t>(chosen.size()))
                               : cel::built_list(chosen.span());
}

}  // namespace usher::prove
