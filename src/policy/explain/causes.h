#pragma once

#include <optional>
#include <string>

#include "policy/explain/places.h"
#include "policy/explain/secret_flow.h"
#include "policy/validating/validator.h"
#include "usher/verdict.h"

namespace usher::policy {

// Names a parameter and its source, as in "ConfigMap shop/limits (state.yaml:12)".
std::string describe_param(const Param& param);

// Finds the field behind each of a request's violations, by evaluating the failed expression again.
// This is done after all policies have run, so that reaching a time or memory limit here cannot
// change the verdict.
class CauseFinder {
 public:
  // `arena` holds the request's values.
  CauseFinder(const Origin& origin, bool explains, Arena& arena, bool hides_secrets)
      : origin_(origin),
        explains_(explains),
        hides_secrets_(hides_secrets),
        arena_(arena),
        waiting_(arena) {}

  // Records the failure behind the violation with this index. Does nothing if the request has no
  // manifest, or no single expression is at fault.
  void add(size_t violation, const Validator& validator, const Param& param,
           const Decision& decision);

  // Sets the field, line and explanation of each recorded violation. The inputs and arenas of the
  // validators must still be alive.
  void find(std::span<Violation> violations);

 private:
  struct Failure {
    size_t violation;
    Validator validator;
    Param param;
    Decision decision;
  };

  Places& places_for(const Validator& validator);
  void replay(const Failure& failure, Violation& violation);
  void explain_message(const Failure& failure, const SecretFlow* secrets, Violation& violation);

  const Origin& origin_;
  bool explains_;
  bool hides_secrets_;
  Arena& arena_;
  ArenaVector<const Failure*> waiting_;
  std::optional<Places> places_;
  const kube::Kind* version_of_places_ = nullptr;
};

}  // namespace usher::policy
