#include "policy/validating/type_check.h"

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.h"
#include "cel/ast.h"
#include "cel/compile.h"
#include "policy/validating/typed_scope.h"

namespace usher::policy {
namespace {

constexpr size_t kMostKindsOfRule = 10;

// Empty if there is a wildcard among them.
std::vector<std::string_view> sorted_names(std::span<const Value> names) {
  std::vector<std::string_view> sorted;
  for (const Value name : names) {
    if (contains(name.text(), '*')) return {};
    sorted.push_back(name.text());
  }
  std::ranges::sort(sorted);
  return sorted;
}

std::vector<std::string> sorted_resources(Value resources) {
  std::vector<std::string> sorted;
  for (const Value name : resources.items()) {
    if (name.text().find_first_of("*/") == std::string_view::npos) sorted.emplace_back(name.text());
  }
  std::ranges::sort(sorted);
  return sorted;
}

// As kubectl resolves a name, which is looser than matching: in any case, also in the singular,
// and with "" for any group.
bool resolves_to(const kube::Kind& kind, std::string_view group, std::string_view version,
                 std::string_view lower_resource) {
  return (group.empty() || kind.group == group) && kind.version == version &&
         (kind.plural == lower_resource || kind.singular == lower_resource);
}

struct ByKindName {
  bool operator()(const kube::Kind* a, const kube::Kind* b) const {
    return std::tie(a->group, a->version, a->kind) < std::tie(b->group, b->version, b->kind);
  }
};
using KindSet = std::set<const kube::Kind*, ByKindName>;

// False once the rule has reached the limit, which then ends the search through all rules.
bool add_kinds_of_rule(Value rule, std::span<const kube::Kind* const> served, KindSet& kinds) {
  size_t count = 0;
  for (const std::string_view group : sorted_names(rule["apiGroups"].items())) {
    for (const std::string_view version : sorted_names(rule["apiVersions"].items())) {
      for (const std::string& resource : sorted_resources(rule["resources"])) {
        const std::string lower = to_lower(resource);
        for (const kube::Kind* kind : served) {
          if (!resolves_to(*kind, group, version, lower)) continue;
          kinds.insert(kind);
          if (++count == kMostKindsOfRule) return false;
        }
      }
    }
  }
  return true;
}

KindSet kinds_to_check(const Policy& policy, const kube::Catalog& catalog) {
  const std::vector<const kube::Kind*> served = catalog.kinds();
  KindSet kinds;
  for (const Value rule : policy.spec["matchConstraints"]["resourceRules"].items()) {
    if (!add_kinds_of_rule(rule, served, kinds)) break;
  }
  return kinds;
}

// The expression, and the variables that it may read at any remove.
std::set<const Expression*> with_its_variables(const Policy& policy, const Expression& expression) {
  std::set<const Expression*> found = {&expression};
  std::vector<const Expression*> unread = {&expression};
  while (!unread.empty()) {
    const Expression* reader = unread.back();
    unread.pop_back();
    cel::walk(*reader->ast().root, [&](const cel::Expr& expr) {
      if (expr.kind != cel::ExprKind::kSelect && expr.kind != cel::ExprKind::kHas) return;
      if (reader->ast().text_of(expr).find("variables") == std::string_view::npos) return;
      for (const auto& [name, variable] : policy.variables) {
        if (name == expr.name && found.insert(variable).second) unread.push_back(variable);
      }
    });
  }
  return found;
}

class TypeChecker {
 public:
  TypeChecker(const Policy& policy, const kube::Catalog& catalog, const Libraries& libraries)
      : policy_(policy) {
    for (const kube::Kind* kind : kinds_to_check(policy, catalog)) {
      scopes_.emplace_back(policy, *kind, catalog, libraries, kubecel::SchemaView::kTypeChecking);
      true_scopes_.emplace_back(policy, *kind, catalog, libraries, kubecel::SchemaView::kRunTime);
    }
  }

  void check(const Expression& expression, const RunTimeKnowledge& known,
             std::vector<TypeWarning>& warnings) const {
    std::vector<std::string> texts;
    TypeWarning warning = {.field_ref = path_to_string(expression.path())};
    for (const auto& scope : scopes_) {
      const cel::Compilation compiled = scope.compile(expression);
      if (compiled) continue;
      const kube::Kind& kind = scope.kind();
      texts.push_back(fmt::format("{}/{}, Kind={}: {}\n", kind.group, kind.version, kind.kind,
                                  compiled.error_text));
      if (warning.line == 0) {
        const size_t offset = compiled.issues[0].offset;
        warning.line = policy_.manifest->line_within(expression.path(), offset);
        warning.column =
            policy_.manifest->range_within(expression.path(), offset, offset).range.column;
      }
    }
    if (texts.empty()) return;
    warning.warning = join(texts, "\n");
    warning.mistaken =
        std::ranges::all_of(with_its_variables(policy_, expression),
                            [&](const Expression* one) { return works(*one, known); });
    warnings.push_back(std::move(warning));
  }

 private:
  bool works(const Expression& expression, const RunTimeKnowledge& known) const {
    return known.is_sound(expression) &&
           std::ranges::all_of(true_scopes_, [&](const TypedScope& scope) {
             return std::ranges::all_of(scope.compile(expression).issues,
                                        [&](const cel::Issue& issue) {
                                          return known.is_harmless(expression, scope.kind(), issue);
                                        });
           });
  }

  const Policy& policy_;
  std::deque<TypedScope> scopes_;
  std::deque<TypedScope> true_scopes_;
};

}  // namespace

std::vector<TypeWarning> type_check(const Policy& policy, const kube::Catalog& catalog,
                                    const Libraries& libraries, const RunTimeKnowledge& known) {
  const TypeChecker checker(policy, catalog, libraries);
  std::vector<TypeWarning> warnings;
  for (const Validation& validation : policy.validations) {
    for (const Expression* expression : {validation.expression, validation.message_expression}) {
      if (expression) checker.check(*expression, known, warnings);
    }
  }
  return warnings;
}

}  // namespace usher::policy
