#include "advice/dead_code.h"

#include "advice/place.h"
#include "base/text.h"

namespace usher::advice {
namespace {

using cel::ExprKind;

bool reads_anything(const cel::Expr& expr) {
  bool reads = false;
  cel::walk(expr, [&](const cel::Expr& part) { reads |= part.kind == ExprKind::kSelect; });
  return reads;
}

}  // namespace

void DeadCodeAdviser::note(const Scenario& scenario, const SchemaEvaluator& seen) {
  kinds_.insert(scenario.kind());
  operations_.insert(name_of(scenario.verb));
  reached_.insert(seen.reached().begin(), seen.reached().end());
  for (const auto& [expression, result] : seen.results()) {
    if (!result.is(true)) not_always_true_.insert(expression);
    if (!result.is(false)) not_always_false_.insert(expression);
  }
}

// Nothing is known of the kind where the rules reach one that usher has not been shown.
bool DeadCodeAdviser::is_known_test(const Site& test) const {
  bool tests_operation = false;
  bool tests_kind = false;
  cel::walk(*test.expr, [&](const cel::Expr& expr) {
    const bool is_null_test = expr.children.size() == 2 && expr[0].name == "oldObject" &&
                              (expr.name == "_==_" || expr.name == "_!=_");
    tests_operation |= is_null_test || (expr.kind == ExprKind::kSelect && expr.name == "operation");
    tests_kind |=
        expr.kind == ExprKind::kSelect && (expr.name == "kind" || expr.name == "resource");
  });
  return tests_kind ? !kinds_.contains("") : tests_operation;
}

std::string DeadCodeAdviser::describe_rules() const {
  return fmt::format("the rules match only {} of {}", join(operations_, ", "),
                     describe_kinds(kinds_));
}

bool DeadCodeAdviser::find_unreached(const Site& site, std::vector<Advice>& advice) const {
  const cel::Expr& expr = *site.expr;
  const bool branches = expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr ||
                        expr.kind == ExprKind::kConditional;
  for (const cel::Expr* child : expr.children) {
    const Site part = {site.expression, child};
    if (reached_.contains(part)) {
      if (find_unreached(part, advice)) return true;
      continue;
    }
    // A further test of the request, or a value for a kind that does not come, does no harm.
    if (!branches || *child->type != cel::kBool || !reads_anything(*child) ||
        !is_known_test({site.expression, &expr[0]}) || is_known_test(part)) {
      continue;
    }
    advice.push_back(advice_at(policy_, part, "never-runs",
                               fmt::format("this never runs, since {}; add what it is meant for to "
                                           "the rules, or delete it",
                                           describe_rules())));
    return true;
  }
  return false;
}

void DeadCodeAdviser::advise(const ComparisonAdviser& constants,
                             std::vector<Advice>& advice) const {
  // A binding may narrow a policy on purpose.
  const auto narrows = [](const policy::Binding* binding) {
    return !binding->matcher.rules.empty() || !binding->matcher.exclusions.empty();
  };
  if (std::ranges::any_of(context_.bindings, narrows)) return;
  for (const policy::Expression& expression : policy_.expressions) {
    const Site root = {&expression, expression.ast().root};
    const PathStep list = expression.path()[1];
    if (list == PathStep("variables") ||
        expression.path().back() == PathStep("messageExpression") || !reached_.contains(root) ||
        constants.has_advice_on(&expression)) {
      continue;
    }
    const bool is_condition = list == PathStep("matchConditions");
    if (!is_condition && find_unreached(root, advice)) continue;
    const auto& with_other_result = is_condition ? not_always_false_ : not_always_true_;
    if (with_other_result.contains(&expression) || !is_known_test(root)) continue;
    advice.push_back(
        advice_at(policy_, root, "never-runs",
                  fmt::format("this is always {}, since {}; add what it is meant for to the rules",
                              is_condition ? "false" : "true", describe_rules())));
  }
}

}  // namespace usher::advice
