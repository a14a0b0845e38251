#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "base/go_format.h"
#include "usher/state.h"

// Short ways to write the policies and objects of a test.
namespace usher::test {

inline std::vector<Document> documents(const std::string& yaml,
                                       std::string_view file = "test.yaml") {
  Result<std::vector<Document>> parsed = Document::parse(yaml, file);
  if (!parsed) throw std::invalid_argument(parsed.error().to_string());
  return *std::move(parsed);
}

inline std::string rule(std::string_view group, std::string_view resources,
                        std::string_view operations = "CREATE, UPDATE") {
  return fmt::format("{{apiGroups: [{}], apiVersions: [v1], operations: [{}], resources: [{}]}}",
                     group, operations, resources);
}

// The policy "p". `more` goes into its spec; the expression is on line 8.
inline std::string policy_yaml(std::string_view rules, std::string_view expression,
                               std::string_view more = "") {
  return fmt::format(
      "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata: "
      "{{name: p}}\n"
      "spec:\n  matchConstraints:\n    resourceRules: [{}]\n  validations:\n  - expression: {}\n  "
      "{}\n---\n",
      rules, go::quote(expression), more);
}

// The binding "b" of that policy.
inline std::string binding_yaml(std::string_view action = "Deny", std::string_view more = "") {
  return fmt::format(
      "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicyBinding\n"
      "metadata: {{name: b}}\nspec:\n  policyName: p\n  validationActions: [{}]\n  {}\n---\n",
      action, more);
}

inline State state_of(const std::string& yaml) {
  State::Built built = State::build({documents(yaml, "state.yaml")});
  if (!built.state) throw std::invalid_argument(built.errors[0].to_string());
  return *built.state;
}

}  // namespace usher::test
