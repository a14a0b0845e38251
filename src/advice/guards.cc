#include "advice/guards.h"

#include "advice/place.h"
#include "base/text.h"

namespace usher::advice {
namespace {

using cel::ExprKind;

// A policy on "*" has hundreds of scenarios, which are much alike.
constexpr int kMostTriesOfRead = 6;
constexpr int kMostTries = 3000;

bool is_look_up(const cel::Expr& expr) {
  return expr.kind == ExprKind::kSelect || expr.kind == ExprKind::kIndex ||
         expr.kind == ExprKind::kHas;
}

bool is_logic(const cel::Expr& expr) {
  return expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr || expr.name == "!_" ||
         expr.kind == ExprKind::kConditional;
}

// The path that ends at `last`, with `?` in each step from `first` on.
std::string with_question_marks(const Site& last, const cel::Expr& first) {
  const cel::Expr& expr = *last.expr;
  const Site operand = {last.expression, &expr[0]};
  const std::string before =
      &expr == &first ? text_of(operand) : with_question_marks(operand, first);
  if (expr.kind != ExprKind::kIndex) return concatenate({before, ".?", expr.name});
  return concatenate({before, "[?", text_of({last.expression, &expr[1]}), "]"});
}

}  // namespace

void GuardAdviser::try_reads(const Scenario& scenario, const SchemaEvaluator& seen) {
  for (const auto& [site, parts] : seen.parts_read()) {
    if (!parts.empty()) schemas_.emplace(site, parts[0].schema);
  }
  for (const Site& site : seen.optional_reads()) {
    if (unguarded_.contains(site) || ++tries_[site] > kMostTriesOfRead || ++all_tries_ > kMostTries)
      continue;
    const std::vector<InputPart>& absent = seen.parts_read().at(site);
    if (fails_without(scenario, site, absent)) unguarded_.emplace(site, absent[0]);
  }
}

bool GuardAdviser::fails_without(const Scenario& scenario, const Site& site,
                                 const std::vector<InputPart>& absent) const {
  bool fails = false;
  for (const policy::Expression& expression : policy_.expressions) {
    const Path& path = expression.path();
    if (path[1] == PathStep("variables") || path.back() == PathStep("messageExpression")) continue;
    FieldReads unused;
    SchemaEvaluator evaluator(policy_, scenario, catalog_, unused);
    evaluator.suppose_absent(absent);
    const Fact result = evaluator.evaluate(expression);
    const SchemaEvaluator::Supposition& supposed = evaluator.supposition();
    const bool is_condition = path[1] == PathStep("matchConditions");
    const bool fails_here = result.failed_read && result.failed_read->site == site;
    // A test whose effect is not known may be the guard, or may deny such an object anyway.
    if (supposed.is_tested && !result.is(true) && !(fails_here && result.always_fails))
      return false;
    const bool is_doubtful = supposed.may_be_implied || !evaluator.resolved_all_guards();
    if (evaluator.gave_up() || (is_condition && (is_doubtful || result.is(false)))) return false;
    fails |= fails_here && !is_doubtful;
  }
  return fails;
}

Advice GuardAdviser::describe(const Site& site, const InputPart& absent) const {
  const std::vector<const cel::Expr*> way = way_to(site);
  size_t at = way.size() - 1;
  while (at > 0 && is_look_up(*way[at - 1]) && way[at - 1]->children[0] == way[at]) --at;
  const Site chain = {site.expression, way[at]};
  const std::string optional = with_question_marks(chain, *site.expr);
  Advice advice = advice_at(policy_, site, "unguarded-field",
                            fmt::format("{} may be absent, and this then fails", absent.path));
  const auto known = schemas_.find(chain);
  const kube::SchemaType type =
      known != schemas_.end() && known->second ? known->second->type : kube::SchemaType::kAny;
  const std::string whole = chain.expr->kind == ExprKind::kHas ? optional + ".hasValue()"
                            : chain.expr->type->kind == cel::TypeKind::kOptional ? optional
                            : type == kube::SchemaType::kArray ? optional + ".orValue([])"
                            : type == kube::SchemaType::kMap   ? optional + ".orValue({})"
                                                               : "";
  if (!whole.empty()) {
    advice.message += fmt::format("; write `{}`", whole);
    add_fix(policy_, chain, whole, advice);
    return advice;
  }
  // No default is offered for a single value, since the wrong one would let objects through.
  while (at > 0 && *way[at]->type != cel::kBool && !is_logic(*way[at - 1]) &&
         way[at - 1]->kind != ExprKind::kMacro) {
    --at;
  }
  const Site test = {site.expression, way[at]};
  if (*test.expr->type != cel::kBool && (test != chain || type != kube::SchemaType::kBoolean)) {
    advice.message += fmt::format("; write `{}.orValue(DEFAULT)`", optional);
    return advice;
  }
  const std::string if_false = fmt::format("({}.hasValue() && {})", optional, text_of(test));
  const std::string if_true = fmt::format("(!{}.hasValue() || {})", optional, text_of(test));
  advice.message += fmt::format(
      "; begin with `{0}.hasValue() &&` to be false then, or with `!{0}.hasValue() ||` to be true",
      optional);
  add_fix(policy_, test, if_false, advice);
  add_fix(policy_, test, if_true, advice);
  return advice;
}

void GuardAdviser::advise(std::vector<Advice>& advice) const {
  for (const auto& [site, absent] : unguarded_) {
    // One piece of advice mends a whole path.
    bool is_first = true;
    for (const cel::Expr* inner = site.expr; is_look_up(*inner) && is_first;) {
      inner = inner->children[0];
      is_first = !unguarded_.contains({site.expression, inner});
    }
    if (is_first) advice.push_back(describe(site, absent));
  }
}

}  // namespace usher::advice
