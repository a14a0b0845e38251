#include "policy/validating/validator.h"

#include "base/text.h"
#include "cel/value.h"

namespace usher::policy {
namespace {

constexpr size_t kLongestMessage = 5120;
constexpr size_t kLongestAnnotation = 10240;

class Run {
 public:
  explicit Run(const Validator& validator)
      : validator_(validator),
        policy_(validator.policy),
        arena_(validator.arena),
        failures_(arena_),
        annotations_(arena_),
        annotation_errors_(arena_) {}

  Evaluation finish() {
    Evaluation evaluation;
    if (!policy_.conditions.empty() && !meets_conditions(evaluation)) {
      evaluation.failures = failures_.span();
    } else if (policy_.is_mutating) {
      return evaluation;
    } else if (validate() && annotate()) {
      evaluation = {failures_.span(), annotations_.span(), annotation_errors_.span()};
    } else if (policy_.fails_closed) {
      evaluation.failures = {arena_.make<Decision>(error_decision(0, kOutOfBudget)), 1};
    } else {
      ++ignored_errors_;
    }
    evaluation.ignored_errors = ignored_errors_;
    return evaluation;
  }

 private:
  static Decision error_decision(size_t index, std::string_view message,
                                 const Expression* expression = nullptr,
                                 ExpressionRole stage = ExpressionRole::kValidations) {
    return {index, message, "Invalid", true, expression, stage};
  }

  void fail_unless_ignored(const Decision& decision) {
    if (policy_.fails_closed) {
      failures_.push_back(decision);
    } else {
      ++ignored_errors_;
    }
  }

  static std::string describe_error(const Expression& expression, Value error) {
    return error_prefix(expression).append(cel::error_text(error));
  }

  // All conditions are evaluated, and one that is false outweighs the errors of others.
  bool meets_conditions(Evaluation& evaluation) {
    Phase conditions(validator_, ExpressionRole::kConditions, Phase::kConditionsBudget);
    const NamedExpression* first_false = nullptr;
    const NamedExpression* first_failed = nullptr;
    std::vector<std::string> errors;
    for (const NamedExpression& condition : policy_.conditions) {
      const std::optional<Value> result = conditions.evaluate(*condition.expression);
      if (!result) {
        fail_unless_ignored(error_decision(0, kOutOfBudget));
        if (!policy_.fails_closed) evaluation.unmet_condition = &condition;
        return false;
      }
      if (result->is_false() && !first_false) first_false = &condition;
      if (result->is_error()) {
        errors.push_back(describe_error(*condition.expression, *result));
        if (!first_failed) first_failed = &condition;
      }
    }
    if (!first_false && first_failed) {
      fail_unless_ignored(error_decision(0, arena_.copy(kube::aggregate_messages(errors)),
                                         first_failed->expression, ExpressionRole::kConditions));
      if (policy_.fails_closed) return false;
    }
    evaluation.unmet_condition = first_false ? first_false : first_failed;
    return evaluation.unmet_condition == nullptr;
  }

  // False if the budget runs out.
  bool validate() {
    const size_t count = policy_.validations.size();
    const std::span results(arena_.allocate_array<Value>(count), count);
    const std::span messages(arena_.allocate_array<Value>(count), count);
    Spending spending = spend_budget(results, messages, validator_.observer == nullptr);
    if (spending.skipped > spending.left) spending = spend_budget(results, messages, false);
    if (!spending.has_results) return false;
    for (size_t i = 0; i < count; ++i) {
      const Validation& validation = policy_.validations[i];
      if (results[i].is_error()) {
        const std::string_view text =
            arena_.copy(describe_error(*validation.expression, results[i]));
        fail_unless_ignored(error_decision(i, text, validation.expression));
      } else if (!spending.has_messages) {
        const std::string text = fmt::format("failed messageExpression: {}", kOutOfBudget);
        fail_unless_ignored(error_decision(i, arena_.copy(text)));
      } else if (!results[i].is_true()) {
        failures_.push_back(denial(i, messages[i]));
      }
    }
    return true;
  }

  struct Spending {
    uint64_t left = 0;
    uint64_t skipped = 0;  // The most that skipping has left uncharged.
    bool has_results = false;
    bool has_messages = false;
  };

  Spending spend_budget(std::span<Value> results, std::span<Value> messages, bool may_skip) const {
    Spending spending;
    const uint64_t kind = may_skip ? validator_.inputs.kind_bit(validator_.version) : 0;
    Phase validations(validator_, ExpressionRole::kValidations, Phase::kBudget);
    for (size_t i = 0; i < results.size(); ++i) {
      const Validation& validation = policy_.validations[i];
      messages[i] = {};
      if (validation.guard.surely_passes(kind)) {
        results[i] = Value::boolean(true);
        spending.skipped += validation.guard.most_cost();
      } else if (const auto result = validations.evaluate(*validation.expression)) {
        results[i] = *result;
      } else {
        return spending;
      }
    }
    spending.has_results = true;
    spending.left = validations.remaining_budget();
    spending.has_messages = !policy_.has_message_expressions ||
                            evaluate_messages(results, messages, may_skip, spending);
    return spending;
  }

  // Those of validations that pass count too, since they can exhaust the budget.
  bool evaluate_messages(std::span<const Value> results, std::span<Value> messages, bool may_skip,
                         Spending& spending) const {
    Phase stage(validator_, ExpressionRole::kMessages, spending.left);
    for (size_t i = 0; i < results.size(); ++i) {
      const Validation& validation = policy_.validations[i];
      if (!validation.message_expression) continue;
      if (may_skip && results[i].is_true() && validation.simple_message) {
        const uint64_t most =
            validation.simple_message.most_cost(validator_.inputs.largest_size(validator_.version));
        if (most <= cel::kDefaultCostLimit) {
          spending.skipped += most;
          continue;
        }
      }
      const std::optional<Value> message = stage.evaluate(*validation.message_expression);
      spending.left = stage.remaining_budget();
      if (!message) return false;
      messages[i] = *message;
    }
    return true;
  }

  Decision denial(size_t index, Value message) const {
    const Validation& validation = policy_.validations[index];
    const std::string_view text = trim_space(message.text());
    Decision decision = {index, text, validation.reason, false, validation.expression};
    if (!text.empty() && text.size() <= kLongestMessage && !contains(text, '\n')) return decision;
    decision.message = validation.fallback_message;
    if (validation.message_expression) {
      decision.own_message =
          message.is_error() ? Decision::Message::kFailed : Decision::Message::kUnfit;
    }
    return decision;
  }

  // False if the budget runs out.
  bool annotate() {
    if (policy_.annotations.empty()) return true;
    Phase annotations(validator_, ExpressionRole::kAnnotations, Phase::kBudget);
    for (const auto& [key, expression] : policy_.annotations) {
      const std::optional<Value> result = annotations.evaluate(*expression);
      if (!result) return false;
      const std::string_view text = trim_space(result->text());
      if (!text.empty()) annotations_.push_back({key, text.substr(0, kLongestAnnotation)});
      if (const std::string fault = annotation_fault(*expression, *result); !fault.empty()) {
        annotation_errors_.push_back(
            error_decision(0, arena_.copy(fault), expression, ExpressionRole::kAnnotations));
      }
    }
    return true;
  }

  std::string annotation_fault(const Expression& expression, Value result) const {
    if (result.is_error()) return policy_.fails_closed ? describe_error(expression, result) : "";
    if (result.is_string() || result.is_null()) return "";
    // The checker can be misled by a dyn operand. The server then denies even under `Ignore`.
    return fmt::format(
        "valueExpression '{}' resulted in unsupported return type: {}. Return type "
        "must be either string or null.",
        expression.source(), cel::type_of(result).name);
  }

  const Validator& validator_;
  const Policy& policy_;
  Arena& arena_;
  ArenaVector<Decision> failures_;
  ArenaVector<AnnotationValue> annotations_;
  ArenaVector<Decision> annotation_errors_;
  size_t ignored_errors_ = 0;
};

}  // namespace

std::string error_prefix(const Expression& expression) {
  return concatenate({"expression '", expression.source(), "' resulted in error: "});
}

Evaluation Validator::evaluate() const { return Run(*this).finish(); }

}  // namespace usher::policy
