#pragma once

#include <optional>
#include <string>

#include "policy/blame.h"
#include "policy/validator.h"
#include "usher/verdict.h"

namespace usher::policy {

// Where the object of a request was written.
struct Origin {
  const Manifest* manifest = nullptr;
  std::span<const PathStep> prefix = {};  // Of the object, or of its Pod template, in the manifest.

  // Sets the violation's field and line.
  void point_at(std::span<const PathStep> field, Violation& violation) const;
};

// "ConfigMap shop/limits (state.yaml:12)"
std::string describe_param(const Param& param);

// Finds what made a request's violations fail. It waits until all policies have run, so that its
// own time and memory cannot cost a verdict.
class CauseFinder {
 public:
  // `arena` holds the request's values.
  CauseFinder(const Origin& origin, bool explains, Arena& arena)
      : origin_(origin), explains_(explains), arena_(arena), waiting_(arena) {}

  // For the violation with this index. Does nothing without a manifest or an expression at fault.
  void add(size_t violation, const Validator& validator, const Param& param,
           const Decision& decision);

  // Sets their fields, lines and explanations.
  void find(Inputs& inputs, Arena& scratch, std::span<Violation> violations);

 private:
  struct Failure {
    size_t violation;
    const Policy* policy;
    const kube::Kind* version;
    Param param;
    const Expression* expression;
    Stage stage;
  };

  void follow_trace(const Validator& validator, const Failure& failure, Violation& violation);

  const Origin& origin_;
  bool explains_;
  Arena& arena_;
  ArenaVector<Failure> waiting_;
  std::optional<Blame> blame_;
};

}  // namespace usher::policy
