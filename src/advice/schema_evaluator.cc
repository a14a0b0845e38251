#include "advice/schema_evaluator.h"

#include <algorithm>

#include "advice/typed_uses.h"
#include "base/text.h"
#include "document/builder.h"

namespace usher::advice {
namespace {

using cel::ExprKind;

// Variables nest evaluations without bound, and each level takes a large frame.
constexpr int kDeepestEvaluation = 300;

// Returns `result`, which was computed from `operand` and so fails whenever that does.
Fact with_failure_of(const Fact& operand, Fact result) {
  if (operand.always_fails) return operand;
  if (operand.failed_read) result.failed_read = operand.failed_read;
  return result;
}

std::optional<bool> compare_constants(std::string_view function, Value a, Value b) {
  const bool is_plain = !a.is_double() && !b.is_double();
  if (function == "_==_" && is_plain) return same_value(a, b);
  if (function == "_!=_" && is_plain) return !same_value(a, b);
  if (function == "@in" && b.is_list() && a.is_string()) {
    return std::ranges::any_of(b.items(), [a](Value item) { return same_value(a, item); });
  }
  if (!a.is_string() || !b.is_string()) return std::nullopt;
  if (function == "startsWith") return a.text().starts_with(b.text());
  if (function == "endsWith") return a.text().ends_with(b.text());
  return std::nullopt;
}

// Counts down for each item at any depth. Lists share their parts, so a constant that is cheap to
// make could take years to compare.
bool has_at_most(int& items, Value value) {
  if (!value.is_list()) return true;
  items -= static_cast<int>(value.items().size());
  return items >= 0 && std::ranges::all_of(value.items(), [&items](Value item) {
           return has_at_most(items, item);
         });
}

bool is_whole_object(const Fact& fact) {
  return fact.parts.size() == 1 && !fact.may_be_other &&
         (fact.parts[0].path == "object" || fact.parts[0].path == "oldObject");
}

std::optional<bool> compare(std::string_view function, const Fact& a, const Fact& b) {
  if (a.constant && b.constant) return compare_constants(function, *a.constant, *b.constant);
  const auto is_null = [](const Fact& fact) { return fact.constant && fact.constant->is_null(); };
  if ((is_whole_object(a) && is_null(b)) || (is_null(a) && is_whole_object(b))) {
    if (function == "_==_" || function == "_!=_") return function == "_!=_";
  }
  return std::nullopt;
}

}  // namespace

SchemaEvaluator::SchemaEvaluator(const policy::Policy& policy, const Scenario& scenario,
                                 const kube::Catalog& catalog, FieldReads& field_reads)
    : policy_(policy), scenario_(scenario), catalog_(catalog), field_reads_(field_reads) {}

Fact SchemaEvaluator::evaluate(const policy::Expression& expression) {
  const policy::Expression* outer = std::exchange(expression_, &expression);
  std::map<int, Fact> outer_locals = std::exchange(locals_, {});
  Fact fact = evaluate(*expression.ast().root);
  expression_ = outer;
  locals_ = std::move(outer_locals);
  return outer ? fact : results_[&expression] = as_guard(std::move(fact));
}

Fact SchemaEvaluator::evaluate(const cel::Expr& expr) {
  if (depth_ >= kDeepestEvaluation) steps_left_ = 0;
  if (--steps_left_ < 0) return Fact::unknown();
  reached_.insert({expression_, &expr});
  ++depth_;
  Fact fact = evaluate_kind(expr);
  --depth_;
  return fact;
}

Fact SchemaEvaluator::evaluate_kind(const cel::Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kLiteral:
      return Fact::of(expr.literal);
    case ExprKind::kIdentifier:
      return expr.binding == cel::Binding::kLocal ? locals_[expr.slot] : input(expr);
    case ExprKind::kSelect:
    case ExprKind::kHas:
      if (expr.kind == ExprKind::kSelect && expr[0].binding == cel::Binding::kVariable &&
          expr[0].slot == kubecel::kVariablesSlot) {
        return variable(expr.name);
      }
      return select(expr, evaluate(expr[0]), expr.name);
    case ExprKind::kIndex:
      return index(expr);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      return logic(expr);
    case ExprKind::kConditional:
      return conditional(expr);
    case ExprKind::kList:
      return list(expr);
    case ExprKind::kMacro:
      return macro(expr);
    default:
      return call(expr);
  }
}

Fact SchemaEvaluator::variable(std::string_view name) {
  const auto [known, is_new] = variables_.emplace(name, Fact::unknown());
  if (is_new) {
    const auto index = static_cast<size_t>(policy_.variable_types.find_field(name)->index);
    known->second = evaluate(*policy_.variables[index].expression);
  }
  return known->second;
}

Fact SchemaEvaluator::index(const cel::Expr& expr) {
  const Fact operand = evaluate(expr[0]);
  const Fact key = evaluate(expr[1]);
  if (key.constant && key.constant->is_string()) return select(expr, operand, key.constant->text());
  supposition_.may_be_implied |= holds_absent_part(operand, true);
  Fact element = operand.is_none ? operand : element_of(operand);
  element.is_about_request = operand.is_about_request || key.is_about_request;
  return with_failure_of(operand, with_failure_of(key, std::move(element)));
}

// Notes a test of the request whose result is unknown: it might rule this scenario out.
Fact SchemaEvaluator::as_guard(Fact fact) {
  if (fact.is_about_request && !fact.constant && !fact.always_fails) resolved_all_guards_ = false;
  return fact;
}

Fact SchemaEvaluator::logic(const cel::Expr& expr) {
  const bool decisive = expr.kind == ExprKind::kOr;
  Fact left = as_guard(evaluate(expr[0]));
  if (left.is(decisive)) return left;
  Fact right = as_guard(evaluate(expr[1]));
  if (right.is(decisive) || left.is(!decisive)) return right;
  if (right.is(!decisive)) return left;
  Fact fact = either(left, right);
  fact.is_about_request = false;
  return fact;
}

Fact SchemaEvaluator::conditional(const cel::Expr& expr) {
  Fact condition = as_guard(evaluate(expr[0]));
  if (condition.always_fails) return condition;
  if (condition.constant) return evaluate(expr[condition.is(true) ? 1 : 2]);
  const Fact then = evaluate(expr[1]);
  return with_failure_of(condition, either(then, evaluate(expr[2])));
}

Fact SchemaEvaluator::list(const cel::Expr& expr) {
  ListBuilder constants(arena_);
  Fact items;
  int nested_items = 1'000;
  for (const cel::Expr* child : expr.children) {
    Fact item = evaluate(*child);
    if (item.always_fails) return item;
    if (item.constant && !child->is_optional_entry && has_at_most(nested_items, *item.constant)) {
      constants.push_back(*item.constant);
    }
    items = either(items, item);
  }
  if (constants.size() == expr.children.size()) return Fact::of(constants.build());
  return {.element = std::make_shared<const Fact>(items), .failed_read = items.failed_read};
}

Fact SchemaEvaluator::call(const cel::Expr& expr) {
  if (expr.kind == ExprKind::kMap && expr.children.empty()) return Fact::of(Value::empty_map());
  if (expr.name == "orValue" || expr.name == "or") {
    Fact first = evaluate(expr[0]);
    if (first.always_fails || first.constant) return first;
    Fact second = evaluate(expr[1]);
    if (first.is_none) return second;
    Fact result = either(first, second);
    if (!first.may_be_other) result.fallback = second.constant;
    return result;
  }
  std::vector<Fact> operands;
  Fact result = Fact::unknown();
  for (const cel::Expr* child : expr.children) {
    const Fact& operand = operands.emplace_back(evaluate(*child));
    if (operand.always_fails) return operand;
    if (!result.failed_read) result.failed_read = operand.failed_read;
    result.is_about_request = result.is_about_request || operand.is_about_request;
  }
  if (std::string advice = describe_typed_use(expr, operands); !advice.empty()) {
    field_reads_[{expression_, &expr}] = {.may_exist = true, .typed_use_advice = std::move(advice)};
  }
  constexpr std::string_view kComparisons[] = {"_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "@in"};
  if (contains(kComparisons, expr.name)) {
    comparisons_.push_back({{expression_, &expr}, {operands[0], operands[1]}});
  }
  if (expr.name == "@in" && operands[0].constant && operands[0].constant->is_string()) {
    if (auto supposed = select_supposed(expr, operands[1], operands[0].constant->text()))
      return *supposed;
  } else if (!contains(split("dyn value hasValue _==_ _!=_", ' '), expr.name)) {
    for (const Fact& operand : operands)
      supposition_.may_be_implied |= holds_absent_part(operand, true);
  }
  std::optional<bool> truth;
  if (operands.size() == 1) {
    const Fact& only = operands[0];
    if (expr.name == "dyn" || expr.name == "value" || expr.name == "optional.of") return only;
    if (expr.name == "!_" && only.constant) truth = only.is(false);
    if (expr.name == "hasValue" && (only.is_none || only.constant)) truth = !only.is_none;
  } else if (operands.size() == 2) {
    if (expr.name == "_+_" && !operands[0].constant) return either(operands[0], operands[1]);
    truth = compare(expr.name, operands[0], operands[1]);
    // A field compared with the kind or the like is no test of the request.
    if (!operands[0].parts.empty() || !operands[1].parts.empty()) result.is_about_request = false;
  }
  if (truth) return {.constant = Value::boolean(*truth), .failed_read = result.failed_read};
  return result;
}

Fact SchemaEvaluator::macro(const cel::Expr& expr) {
  Fact range = evaluate(expr[0]);
  if (range.always_fails || range.is_none) return range;
  const bool quantifies = expr.macro == cel::Macro::kAll || expr.macro == cel::Macro::kExists;
  if (quantifies && range.constant && range.constant->is_list() && expr.variables.size() == 1) {
    return quantify_over_constants(expr, *range.constant);
  }
  if (range.constant && range.constant->size() == 0) {
    return quantifies ? Fact::of(Value::boolean(expr.macro == cel::Macro::kAll)) : Fact::unknown();
  }
  const bool is_optional = expr.maps_optional();
  const bool binds_keys =
      expr.variables.size() == 1 && std::ranges::any_of(range.parts, [](const InputPart& part) {
        return !part.schema || part.schema->type != kube::SchemaType::kArray;
      });
  const Fact element = is_optional ? range : binds_keys ? Fact::unknown() : element_of(range);
  locals_[expr.slot] = Fact::unknown();
  locals_[expr.slot + static_cast<int>(expr.variables.size()) - 1] = element;

  const Fact filter = expr.children.size() > 2 ? as_guard(evaluate(expr[1])) : Fact::unknown();
  Fact body = filter.is(false) ? Fact::unknown() : evaluate(*expr.children.back());
  if (quantifies) body = as_guard(std::move(body));
  supposition_.may_be_implied |= !is_optional && holds_absent_part(range, true);
  // The item that lacks the field stands for the whole list.
  if (!is_optional && holds_absent_part(element, false)) {
    if (quantifies && !range.failed_read) return body;
    if (filter.is(false)) return Fact::of(Value::list());
  }
  // The range may be empty, so the body's failure is not certain.
  body = either(body, {});
  Fact result = is_optional ? body : Fact::unknown();
  if (expr.macro == cel::Macro::kMap || expr.macro == cel::Macro::kFilter) {
    result = {.element = std::make_shared<const Fact>(body)};
  }
  result.failed_read = range.failed_read    ? range.failed_read
                       : filter.failed_read ? filter.failed_read
                                            : body.failed_read;
  return result;
}

Fact SchemaEvaluator::quantify_over_constants(const cel::Expr& expr, Value list) {
  const bool decisive = expr.macro == cel::Macro::kExists;
  Fact result = Fact::of(Value::boolean(!decisive));
  for (const Value item : list.items()) {
    locals_[expr.slot] = Fact::of(item);
    Fact body = as_guard(evaluate(*expr.children.back()));
    if (body.is(decisive)) return body;
    if (!body.is(!decisive)) result = result.constant ? body : either(result, body);
  }
  return result;
}

}  // namespace usher::advice
