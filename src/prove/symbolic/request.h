#pragma once

#include "policy/inputs.h"
#include "prove/scenario.h"
#include "prove/symbolic/translator.h"

namespace usher::prove {

// The names of the inputs.
inline constexpr std::string_view kObjectInput = "object";
inline constexpr std::string_view kOldObjectInput = "oldObject";
// Has the `metadata` of the object whose subresource is asked for, unless that is the object.
inline constexpr std::string_view kTargetInput = "target";
inline constexpr std::string_view kUserInput = "user";
inline constexpr std::string_view kNamespaceInput = "namespace";
inline constexpr std::string_view kDryRunInput = "dryRun";
// The parts of a resource's name that the scenario leaves open.
inline constexpr std::string_view kKindInput = "kind";
inline constexpr std::string_view kGroupInput = "group";
inline constexpr std::string_view kVersionInput = "version";

// The input whose `metadata` has the request's name and namespace.
std::string_view naming_input(const Scenario& scenario);
const kube::Schema& schema_of_object(const Scenario& scenario);

// Any request of one scenario.
class SymbolicRequest {
 public:
  SymbolicRequest(Functions& functions, const Scenario& of_scenario);
  SymbolicRequest(const SymbolicRequest&) = delete;
  SymbolicRequest& operator=(const SymbolicRequest&) = delete;

  // What a stage of a policy reads, if a rule took the request in that version. `params` and the
  // namespace are left to the caller.
  SymbolicSlots slots(policy::ExpressionRole stage, const kube::Kind& version);

  // Null in a request that has none.
  Symbolic object() { return object_in(*scenario.resource, kObjectInput); }
  Symbolic old_object() { return object_in(*scenario.resource, kOldObjectInput); }
  // The Namespace that the request is in, of which nothing is known but its name.
  Symbolic any_namespace();

  // An error where there is no such field.
  Symbolic field(const Symbolic& map, std::string_view name);

  const Scenario scenario;
  Terms terms;
  Symbols symbols{terms};
  Term name;
  Term namespace_name;  // "" for a cluster-scoped resource; a Namespace's is its own name.

 private:
  Symbolic object_in(const kube::Kind& version, std::string_view input);
  Symbolic request_value(const kube::Kind& kind_version, const kube::Kind& resource_version);
  Symbolic kind_value(const kube::Kind& version);
  Symbolic resource_value(const kube::Kind& version);
  Term open_name(std::string_view given, std::string_view stand_in, std::string_view input);
  Term group_of(const kube::Kind& version);
  Term version_of(const kube::Kind& version);
  Term kind_of(const kube::Kind& version);
  Term member(Term map, std::string_view key) {
    return terms.make(Op::kMember, {map, terms.string(key)});
  }
};

}  // namespace usher::prove
