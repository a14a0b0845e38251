#include "advice/init_containers.h"

#include "advice/place.h"
#include "base/text.h"

namespace usher::advice {
namespace {

using cel::ExprKind;

// What a container runs, and with which rights. Probes and resources often concern only the app.
constexpr std::string_view kGuardedFields[] = {"image", "securityContext", "command",     "args",
                                               "env",   "envFrom",         "volumeMounts"};

class LoopFinder {
 public:
  LoopFinder(const policy::Policy& policy, const SchemaEvaluator& seen,
             std::map<Site, Advice>& advice)
      : policy_(policy), seen_(seen), advice_(advice) {}

  // `must_be` is what the site has to give for the request to pass.
  void find(const Site& site, bool must_be) {
    const cel::Expr& expr = *site.expr;
    if (!seen_.reached().contains(site) || !visited_.insert(site).second) return;
    const auto descend = [&](size_t child, bool wanted) {
      find({site.expression, &expr[child]}, wanted);
    };
    if (expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr ||
        expr.kind == ExprKind::kConditional) {
      descend(expr.children.size() - 2, must_be);
      descend(expr.children.size() - 1, must_be);
    } else if (expr.name == "!_") {
      descend(0, !must_be);
    } else if (expr.kind == ExprKind::kSelect && expr[0].name == "variables") {
      for (const auto& [name, variable] : policy_.variables) {
        if (name == expr.name) find({variable, variable->ast().root}, must_be);
      }
    } else if (expr.kind == ExprKind::kMacro &&
               expr.macro == (must_be ? cel::Macro::kAll : cel::Macro::kExists)) {
      check_loop(site);
    }
  }

 private:
  void check_loop(const Site& loop) {
    std::string_view field;
    bool picks_by_name = false;
    cel::walk(*loop.expr->children.back(), [&](const cel::Expr& expr) {
      const auto read = seen_.parts_read().find({loop.expression, &expr});
      if (read == seen_.parts_read().end() || read->second.empty()) return;
      const std::string& path = read->second[0].path;
      if (!path.ends_with(concatenate({".containers[].", expr.name}))) return;
      if (field.empty() && contains(kGuardedFields, expr.name)) field = expr.name;
      picks_by_name |= expr.name == "name";
    });
    if (field.empty() || picks_by_name) return;
    const Site range = {loop.expression, loop.expr->children[0]};
    Advice advice = advice_at(policy_, range, "containers-only",
                              fmt::format("an init container can have any {}; ", field));
    if (range.expr->kind == ExprKind::kSelect && range.expr->name == "containers" &&
        (*range.expr)[0].name != "variables") {
      const std::string both = fmt::format("({} + {}.?initContainers.orValue([]))", text_of(range),
                                           text_of({loop.expression, range.expr->children[0]}));
      advice.message += fmt::format("write `{}`", both);
      add_fix(policy_, range, both, advice);
    } else {
      advice.message += "add `.?initContainers.orValue([])` of the Pod's spec to this list";
    }
    advice_.emplace(range, std::move(advice));
  }

  const policy::Policy& policy_;
  const SchemaEvaluator& seen_;
  std::map<Site, Advice>& advice_;
  std::set<Site> visited_;
};

}  // namespace

void advise_on_init_containers(const policy::Policy& policy, const SchemaEvaluator& seen,
                               std::map<Site, Advice>& advice) {
  const auto is_of_init = [](std::string_view path) { return path.ends_with(".initContainers"); };
  if (std::ranges::any_of(seen.paths_read(), is_of_init)) return;
  LoopFinder finder(policy, seen, advice);
  for (const policy::Validation& validation : policy.validations) {
    finder.find({validation.expression, validation.expression->ast().root}, true);
  }
}

}  // namespace usher::advice
