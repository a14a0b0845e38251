#include "policy/explain/causes.h"

#include "policy/explain/blame.h"
#include "policy/explain/explain.h"

namespace usher::policy {

std::string describe_param(const Param& param) {
  const std::string_view in_namespace = param.object["metadata"]["namespace"].text();
  const int line = param.manifest->line();
  return fmt::format("{} {}{}{} ({}{})", param.object["kind"].text(), in_namespace,
                     in_namespace.empty() ? "" : "/", param.name, param.manifest->file(),
                     line > 0 ? fmt::format(":{}", line) : "");
}

void CauseFinder::add(size_t violation, const Validator& validator, const Param& param,
                      const Decision& decision) {
  if (!decision.expression || !origin_.manifest) return;
  auto* failure = arena_.make<Failure>(violation, validator, param, decision);
  failure->validator.observer = nullptr;  // It counts only what decides the verdict.
  waiting_.push_back(failure);
}

void CauseFinder::find(std::span<Violation> violations) {
  for (const Failure* failure : waiting_) {
    Violation& violation = violations[failure->violation];
    Arena& scratch = failure->validator.arena;
    const Arena::Mark start = scratch.mark();
    try {
      replay(*failure, violation);
    } catch (const LimitExceeded&) {
      // The verdict stands; it only goes without a cause.
      violation.explanation.clear();
    }
    scratch.rewind(start);
  }
}

Places& CauseFinder::places_for(const Validator& validator) {
  if (!places_ || version_of_places_ != &validator.version) {
    const bool is_delete = validator.inputs.request().verb == kube::Verb::kDelete;
    const Slots slots = validator.inputs.slots(ExpressionRole::kValidations, validator.version, 0);
    places_.emplace(slots[is_delete ? kubecel::kOldObjectSlot : kubecel::kObjectSlot], origin_,
                    arena_);
    version_of_places_ = &validator.version;
  }
  return *places_;
}

void CauseFinder::replay(const Failure& failure, Violation& violation) {
  Places& places = places_for(failure.validator);
  Replay replay(failure.validator, failure.decision.stage);
  const std::optional<cel::Step> root =
      replay.start(*failure.decision.expression,
                   failure.decision.is_error ? std::nullopt : std::optional(Value::boolean(false)));
  std::optional<SecretFlow> flow;
  if (hides_secrets_ && sees_secret(failure.validator)) flow.emplace(failure.validator);
  const SecretFlow* secrets = flow ? &*flow : nullptr;
  Blame blame(replay, places, secrets);
  const Places::Place* cause = root ? blame.cause_of(*root) : nullptr;
  replay.check_memory();
  places.point_at(cause, violation);
  if (!explains_) return;
  if (root) explain(*root, replay, blame, secrets, violation.explanation);
  explain_message(failure, secrets, violation);
  if (failure.param.manifest) {
    violation.explanation.push_back("parameter: " + describe_param(failure.param));
  }
  violation.explanation.push_back(fmt::format("cost: {} of the {} allowed",
                                              replay.cost_of(*failure.decision.expression),
                                              cel::kDefaultCostLimit));
  replay.check_memory();
}

void CauseFinder::explain_message(const Failure& failure, const SecretFlow* secrets,
                                  Violation& violation) {
  std::vector<std::string>& lines = violation.explanation;
  if (failure.decision.own_message == Decision::Message::kUnfit) {
    lines.emplace_back(
        "the messageExpression is not used: its text is empty, too long, or has a line break");
  }
  if (failure.decision.own_message != Decision::Message::kFailed) return;
  const Expression& message =
      *failure.validator.policy.validations[failure.decision.index].message_expression;
  lines.push_back(
      fmt::format("the messageExpression (line {}) is not used, since it fails:", message.line()));
  Replay replay(failure.validator, ExpressionRole::kMessages);
  Blame blame(replay, places_for(failure.validator), secrets);
  const size_t first = lines.size();
  if (const auto root = replay.start(message, std::nullopt))
    explain(*root, replay, blame, secrets, lines);
  for (std::string& line : std::span(lines).subspan(first)) line.insert(0, "  ");
  replay.check_memory();
}

}  // namespace usher::policy
