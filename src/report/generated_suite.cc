#include "report/generated_suite.h"

#include "document/builder.h"
#include "document/yaml/yaml_writer.h"
#include "suite/suite.h"

namespace usher::report {
namespace {

using suite::Expectation;

// to_yaml() sorts keys, and a case reads best in the order of the manual.
std::string entries_as_yaml(std::span<const Entry> entries, std::string_view first_indent,
                            std::string_view indent) {
  std::string out;
  for (const Entry& entry : entries) {
    Arena arena;
    const std::string yaml = to_yaml(Value::map(arena, {&entry, 1}));
    for (const std::string_view line :
         split(std::string_view(yaml).substr(0, yaml.size() - 1), '\n')) {
      out += concatenate({out.empty() ? first_indent : indent, line, "\n"});
    }
  }
  return out;
}

Expectation outcome_of(const Violation& violation) {
  if (violation.is_error) return Expectation::kError;
  if (contains(violation.actions, Action::kDeny)) return Expectation::kDeny;
  return contains(violation.actions, Action::kWarn) ? Expectation::kWarn : Expectation::kAllow;
}

void add_expectation(const Verdict& verdict, size_t validation, MapBuilder& test) {
  const Violation* worst = nullptr;
  const auto weight = [validation](const Violation& violation) {
    const Expectation outcome = outcome_of(violation);
    return std::tuple(outcome == Expectation::kDeny, outcome,
                      violation.expression_index == static_cast<int>(validation));
  };
  for (const Violation& violation : verdict.violations) {
    if (!worst || weight(violation) > weight(*worst)) worst = &violation;
  }
  const Expectation outcome = worst ? outcome_of(*worst) : Expectation::kAllow;
  test.add("expect", Value::string(suite::name_of(outcome)));
  if (outcome != Expectation::kAllow)
    test.add("message", Value::string(test.arena(), worst->message));
}

std::string generated_case(const State& state, const policy::BoundPolicy& bound, size_t validation,
                           std::string_view way, const prove::Example& example) {
  Arena arena;
  MapBuilder test(arena);
  test.add("name", Value::string(arena, fmt::format("{}: validation {} is {}", bound.policy->name,
                                                    validation, way)));
  test.add("policy", Value::string(bound.policy->name));
  if (!example.is_review()) {
    if (example.verb == kube::Verb::kDelete) test.add("operation", Value::string("DELETE"));
    if (!example.subresource.empty()) test.add("subresource", Value::string(example.subresource));
    if (example.user.size() > 0) test.add("user", example.user);
    if (example.is_dry_run) test.add("dryRun", Value::boolean(true));
    if (!example.old_object.is_null()) test.add("oldObject", example.old_object);
  }
  const Value spec = example.object["spec"];
  if (spec.find("template") || spec.find("jobTemplate")) test.add("pods", Value::boolean(false));
  if (!example.state.empty()) test.add("state", Value::list(example.state));
  test.add("object", example.object);
  const policy::PolicySet alone({{bound.policy, bound.bindings, bound.is_static}});
  add_expectation(*example.judge(state, {.policies = &alone}), validation, test);
  return entries_as_yaml(test.entries(), "  - ", "    ");
}

}  // namespace

std::string generated_suite_head(std::span<const std::string> policy_paths, bool binds_all,
                                 int kubernetes_minor) {
  Arena arena;
  MapBuilder head(arena);
  head.add("policies", make_string_list(arena, policy_paths));
  if (binds_all) head.add("bindAll", Value::boolean(true));
  head.add("kubernetesVersion", Value::string(arena, fmt::format("1.{}", kubernetes_minor)));
  return "# Each case expects what the policy does now. Check that this is what it should do.\n" +
         entries_as_yaml(head.entries(), "", "") + "cases:\n";
}

std::string generated_cases(const State& state, const policy::BoundPolicy& bound, size_t validation,
                            const prove::ValidationExamples& examples) {
  std::string out;
  if (examples.passing) out += generated_case(state, bound, validation, "true", *examples.passing);
  if (examples.failing) out += generated_case(state, bound, validation, "false", *examples.failing);
  return out;
}

}  // namespace usher::report
