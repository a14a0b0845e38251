#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cel/ast.h"
#include "kube/api/schema.h"
#include "policy/policy.h"

namespace usher::advice {

// A sub-expression, and the policy's expression that contains it.
struct Site {
  const policy::Expression* expression = nullptr;
  const cel::Expr* expr = nullptr;

  auto operator<=>(const Site&) const = default;
};

// A part of an input, such as "object.spec.containers[]".
struct InputPart {
  std::string path;
  const kube::Schema* schema;   // Null if it may hold anything.
  std::string_view owner = {};  // The Go type of the struct that has it.

  bool operator==(const InputPart&) const = default;
};

// A field selection that gives an error.
struct FailedRead {
  enum class Cause : uint8_t { kNullObject, kNullOldObject, kMissingField, kSupposedAbsent };

  Cause cause;
  Site site;
};

enum class RequestField : uint8_t { kNone, kOperation, kKind, kResource };

// What is known of a value before any object is seen. An optional is described by the value that it
// holds.
struct Fact {
  static Fact unknown() { return {.may_be_other = true}; }
  static Fact of(Value constant) { return {.constant = constant}; }

  // If the outcome is certain, one of these is set: a constant, an empty optional, or an error.
  std::optional<Value> constant = {};
  bool is_none = false;
  bool always_fails = false;

  // Otherwise the value may be any of these parts of the inputs, a list that the expression built
  // of such elements, or something unknown.
  std::vector<InputPart> parts = {};
  std::shared_ptr<const Fact> element = {};
  bool may_be_other = false;

  // The read that makes it fail, always or for some objects.
  std::optional<FailedRead> failed_read = {};
  // It depends only on the kind, operation and the like, so a test of it may act as a guard.
  bool is_about_request = false;
  RequestField request_field = RequestField::kNone;
  // Set if it is one of the parts, or else this constant of an orValue().
  std::optional<Value> fallback = {};

  bool is(bool truth) const {
    return constant && constant->is_bool() && constant->as_bool() == truth;
  }
};

// What is known of a value that is either of two.
Fact either(const Fact& a, const Fact& b);

// What is known of any item of a list, or of any value of a map.
Fact element_of(const Fact& container);

}  // namespace usher::advice
