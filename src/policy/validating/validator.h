#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "policy/phase.h"

namespace usher::policy {

// A validation that failed, or an error that the failurePolicy does not excuse.
struct Decision {
  size_t index;  // Among the validations; 0 for an error that replaces them all.
  std::string_view message;
  std::string_view reason;
  bool is_error;
  // What to point at, and the stage that it was evaluated in. Null if no one expression is at
  // fault.
  const Expression* expression = nullptr;
  ExpressionRole stage = ExpressionRole::kValidations;
  // What became of its messageExpression, if the server does not use that.
  enum class Message : uint8_t { kUsed, kFailed, kUnfit };
  Message own_message = Message::kUsed;
};

// What the server says before the text of an expression's error.
std::string error_prefix(const Expression& expression);

struct AnnotationValue {
  std::string_view key;
  std::string_view text;
};

// Its texts live in the arena or in the policy.
struct Evaluation {
  std::span<const Decision> failures = {};
  std::span<const AnnotationValue> annotations = {};
  // These deny whatever the binding's actions are.
  std::span<const Decision> annotation_errors = {};
  // The match condition that was false, or failed under `Ignore`. Then nothing else has run.
  const NamedExpression* unmet_condition = nullptr;
  size_t ignored_errors = 0;
};

// One policy on one request with one parameter object, which may be null.
struct Validator {
  const Policy& policy;
  std::span<const VariableId> variable_ids;
  Inputs& inputs;
  const kube::Kind& version;  // That the policy's rule matched.
  Value param;
  Arena& arena;
  Observer* observer = nullptr;

  // Of a mutating policy, this evaluates the match conditions alone.
  Evaluation evaluate() const;
};

}  // namespace usher::policy
