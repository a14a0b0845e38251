#include "advice/fields.h"

#include <algorithm>

#include "advice/comparisons.h"
#include "advice/dead_code.h"
#include "advice/guards.h"
#include "advice/init_containers.h"
#include "advice/mutation/json_patches.h"
#include "advice/mutation/values.h"
#include "advice/place.h"
#include "advice/schema_evaluator.h"
#include "advice/subresources.h"
#include "base/text.h"
#include "kubecel/property_names.h"

namespace usher::advice {
namespace {

// The name that an escaped one stands for; none if it is not escaped.
std::optional<std::string> unescaped(std::string_view name) {
  std::optional<std::string> plain = kubecel::unescape_property_name(name);
  return plain == name ? std::nullopt : plain;
}

std::string_view nearest_field(const kube::Schema& parent, std::string_view name) {
  std::vector<std::string_view> names;
  for (const kube::Property& property : parent.properties) names.push_back(property.name.text());
  return closest_spelling(name, names);
}

class FieldAdviser {
 public:
  FieldAdviser(const policy::Policy& policy, const PolicyContext& context, PolicyAdvice& found)
      : policy_(policy), context_(context), found_(found) {}

  void advise() {
    for (const policy::Expression& expression : policy_.expressions) advise_on_names(expression);
    for (const Scenario& scenario : scenarios_of(policy_, context_)) {
      if (!evaluate_in(scenario)) return found_.reached.clear();
    }
    advise_on_unknown_fields();
    for (const auto& [site, field_read] : field_reads_) {
      if (!field_read.typed_use_advice.empty())
        add("needs-typed", site, field_read.typed_use_advice);
    }
    for (const auto& [cause, site] : null_reads_) advise_on_null(cause, site);
    guards_.advise(found_.advice);
    comparisons_.advise(found_.advice);
    dead_code_.advise(comparisons_, found_.advice);
    for (const auto& [site, advice] : unchecked_init_containers_) found_.advice.push_back(advice);
    if (policy_.is_mutating) return mutation_faults_.advise(policy_, found_.advice);
    advise_on_subresources(policy_, context_, reads_, found_.advice);
    for (const policy::Expression& expression : policy_.expressions) {
      if (!unsound_.contains(&expression)) found_.with_sound_fields.push_back(&expression);
    }
  }

 private:
  void add(const char* id, const Site& site, std::string message) {
    found_.advice.push_back(advice_at(policy_, site, id, std::move(message)));
    unsound_.insert(site.expression);
  }

  void advise_on_names(const policy::Expression& expression) {
    bool in_condition = contains(expression.path(), PathStep("matchConditions"));
    cel::walk(*expression.ast().root, [&](const cel::Expr& expr) {
      if (expr.binding == cel::Binding::kVariable && expr.slot == kubecel::kNamespaceObjectSlot &&
          std::exchange(in_condition, false)) {
        add("null-namespace-object", {&expression, &expr},
            fmt::format("namespaceObject is always null in a match condition; use a "
                        "namespaceSelector, or move the test into the {}",
                        policy_.is_mutating ? "mutations" : "validations"));
      }
      if (expr.kind != cel::ExprKind::kSelect && expr.kind != cel::ExprKind::kHas) return;
      if (const std::optional<std::string> plain = unescaped(expr.name)) {
        const bool is_word = kubecel::is_reserved_word(*plain);
        add("escaped-name", {&expression, &expr},
            fmt::format(
                "a policy's objects have no escaped names, so there is no key {}; write {}",
                expr.name,
                is_word && plain == "namespace" ? ".namespace" : fmt::format("['{}']", *plain)));
      }
    });
  }

  // False if the policy is too large to follow.
  bool evaluate_in(const Scenario& scenario) {
    SchemaEvaluator evaluator(policy_, scenario, context_.catalog, field_reads_);
    std::vector<Fact> results;
    results.reserve(policy_.expressions.size());
    for (const policy::NamedExpression& condition : policy_.conditions) {
      results.push_back(evaluator.evaluate(*condition.expression));
    }
    if (std::ranges::any_of(results, [](const Fact& fact) { return fact.is(false); })) {
      learn(scenario, evaluator);
      return !evaluator.gave_up();
    }
    if (policy_.is_mutating && scenario.verb != kube::Verb::kDelete) {
      try_mutations(scenario, evaluator, results);
    }
    for (const policy::Validation& validation : policy_.validations) {
      results.push_back(evaluator.evaluate(*validation.expression));
    }
    for (const policy::NamedExpression& annotation : policy_.annotations) {
      results.push_back(evaluator.evaluate(*annotation.expression));
    }
    if (evaluator.resolved_all_guards()) {
      for (const Fact& result : results) note_failed_read(scenario, result);
    }
    reads_.push_back({scenario, evaluator.paths_read()});
    learn(scenario, evaluator);
    guards_.try_reads(scenario, evaluator);
    advise_on_init_containers(policy_, evaluator, unchecked_init_containers_);
    // A message matters only where its validation can fail.
    for (size_t i = 0; i < policy_.validations.size(); ++i) {
      const policy::Expression* message = policy_.validations[i].message_expression;
      if (message && !results[policy_.conditions.size() + i].is(true)) evaluator.evaluate(*message);
    }
    auto& reached = found_.reached[scenario.resource];
    for (const auto& [expression, expr] : evaluator.reached()) {
      reached.emplace(expression, expr->position);
    }
    return !evaluator.gave_up();
  }

  void learn(const Scenario& scenario, const SchemaEvaluator& evaluator) {
    dead_code_.note(scenario, evaluator);
    for (const Comparison& comparison : evaluator.comparisons()) comparisons_.check(comparison);
  }

  // `results` has those of the conditions.
  void try_mutations(const Scenario& scenario, SchemaEvaluator& evaluator,
                     std::vector<Fact>& results) {
    const bool is_certain =
        std::ranges::all_of(results, [](const Fact& fact) { return fact.is(true); });
    std::vector<MutationTrial> trials;
    for (const auto& [type, expression] : policy_.mutations) {
      results.push_back(evaluator.evaluate(*expression));
      trials.push_back({*expression, scenario, evaluator.reached(), mutation_faults_});
      if (type == policy::PatchType::kApplyConfiguration) {
        check_apply_configuration(trials.back(), is_certain);
      }
    }
    check_json_patches(policy_, context_, trials, is_certain);
  }

  void note_failed_read(const Scenario& scenario, const Fact& result) {
    if (!result.failed_read) return;
    const auto& [cause, site] = *result.failed_read;
    if (cause != FailedRead::Cause::kMissingField) {
      null_reads_.emplace(cause, site);
    } else if (result.always_fails && scenario.is_named) {
      always_failing_[site].insert(scenario.kind());
    } else {
      unsound_.insert(site.expression);
    }
  }

  void advise_on_unknown_fields() {
    std::set<std::pair<int, std::string>> said;
    for (const auto& [site, field_read] : field_reads_) {
      const auto failing = always_failing_.find(site);
      if (field_read.may_exist && failing == always_failing_.end()) continue;
      unsound_.insert(site.expression);
      if (unescaped(field_read.name)) continue;
      std::string message =
          field_read.may_exist
              ? fmt::format(
                    "{} has no field \"{}\" in {}, so this fails for every one of them; test "
                    "object.kind first, or match fewer kinds",
                    field_read.lacking_parent.path, field_read.name,
                    describe_kinds(failing->second))
              : fmt::format("{} has no field \"{}\" in {}; {}", field_read.lacking_parent.path,
                            field_read.name, describe_kinds(field_read.lacking_kinds),
                            suggest_field(*field_read.lacking_parent.schema, field_read.name));
      if (said.emplace(line_of(policy_, *site.expression, *site.expr), message).second) {
        add("unknown-field", site, std::move(message));
        if (!field_read.may_exist) offer_nearest_field(site, field_read);
      }
    }
  }

  void offer_nearest_field(const Site& site, const FieldRead& read) {
    const std::string_view nearest = nearest_field(*read.lacking_parent.schema, read.name);
    std::string text = text_of(site);
    const size_t at = text.rfind(read.name);
    if (nearest.empty() || at == std::string::npos) return;
    add_fix(policy_, site, text.replace(at, read.name.size(), nearest), found_.advice.back());
  }

  void advise_on_null(FailedRead::Cause cause, const Site& site) {
    if (cause == FailedRead::Cause::kNullObject) {
      add("null-object-on-delete", site,
          "the rules take DELETE, where `object` is null and this fails; read oldObject, test "
          "request.operation first, or drop DELETE from the rules");
    } else {
      add("null-old-object-on-create", site,
          "the rules take CREATE, where `oldObject` is null and this fails; begin with "
          "`oldObject == null ||`, or drop CREATE from the rules");
    }
  }

  const policy::Policy& policy_;
  const PolicyContext& context_;
  PolicyAdvice& found_;
  FieldReads field_reads_;
  MutationFaults mutation_faults_;
  GuardAdviser guards_{policy_, context_.catalog};
  ComparisonAdviser comparisons_{policy_, context_.catalog};
  DeadCodeAdviser dead_code_{policy_, context_};
  std::map<Site, Advice> unchecked_init_containers_;
  std::vector<ScenarioReads> reads_;
  std::map<Site, std::set<std::string_view>> always_failing_;
  std::set<std::pair<FailedRead::Cause, Site>> null_reads_;
  std::set<const policy::Expression*> unsound_;
};

}  // namespace

void advise_on_fields(const policy::Policy& policy, const PolicyContext& context,
                      PolicyAdvice& found) {
  FieldAdviser(policy, context, found).advise();
}

std::string suggest_field(const kube::Schema& parent, std::string_view name) {
  if (parent.type == kube::SchemaType::kArray) {
    return "it is a list, so index it or use all() or exists()";
  }
  const std::string_view nearest = nearest_field(parent, name);
  return nearest.empty() ? "correct the path" : fmt::format("did you mean \"{}\"?", nearest);
}

}  // namespace usher::advice
