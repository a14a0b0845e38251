#include "usher/lint.h"

#include <gmock/gmock.h>

#include "admission/test_support.h"

namespace usher::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// "id: message" for each piece of advice.
std::vector<std::string> advice_on(const std::string& yaml) {
  std::vector<std::string> found;
  for (const LintReport& report : lint(documents(yaml), {}).reports) {
    EXPECT_TRUE(report.valid) << report.message;
    for (const Advice& advice : report.advice) found.push_back(advice.id + ": " + advice.message);
  }
  return found;
}

std::vector<std::string> advice_on_bound(std::string_view rules, std::string_view expression,
                                         std::string_view more = "") {
  return advice_on(policy_yaml(rules, expression, more) + binding_yaml());
}

auto just(const char* id, const char* text) {
  return ElementsAre(AllOf(StartsWith(id), HasSubstr(text)));
}

std::string deployments() { return rule("apps", "deployments"); }
std::string pods_and_deployments() { return rule("''", "pods") + ", " + deployments(); }

TEST(Advice, FindsResourcesThatMatchNothing) {
  for (const auto& [rules, mend] : {std::pair(rule("apps", "deployment"), "\"deployments\""),
                                    {rule("''", "deployments"), "add \"apps\" to apiGroups"},
                                    {rule("core", "pods"), "add \"\" to apiGroups"},
                                    {rule("''", "Pods"), "lower case"},
                                    {rule("''", "servces"), "did you mean \"services\""},
                                    {rule("''", "pods/exce"), "pods/exec"}}) {
    EXPECT_THAT(advice_on_bound(rules, "true"), just("unknown-resource", mend)) << rules;
  }
  for (const std::string& rules : {rule("example.com", "widgets"), rule("'*'", "'*/*'"),
                                   rule("'', apps", "pods, deployments")}) {
    EXPECT_THAT(advice_on_bound(rules, "true"), IsEmpty()) << rules;
  }
}

TEST(Advice, PairsPoliciesWithBindings) {
  EXPECT_THAT(advice_on(policy_yaml(deployments(), "true")),
              just("unbound-policy", "policyName: p"));
  EXPECT_THAT(advice_on(binding_yaml()), just("missing-policy", "\"p\""));
  EXPECT_THAT(lint(documents(policy_yaml(deployments(), "true")), {documents(binding_yaml())})
                  .reports[0]
                  .advice,
              IsEmpty());
}

TEST(Advice, FindsUnknownFields) {
  EXPECT_THAT(advice_on_bound(deployments(), "!has(object.spec.template.spec.hostNetwrk)"),
              just("unknown-field", "did you mean \"hostNetwork\""));
  EXPECT_THAT(
      advice_on_bound(pods_and_deployments(), "variables.pod.containers.all(c, has(c.resorces))",
                      "variables: [{name: pod, expression: \"object.kind == 'Pod' ? object.spec : "
                      "object.spec.template.spec\"}]"),
      just("unknown-field", "did you mean \"resources\""));
  EXPECT_THAT(advice_on_bound(pods_and_deployments(), "object.spec.containers.size() < 9"),
              just("unknown-field", "in Deployment"));
  EXPECT_THAT(advice_on_bound(rule("'*'", "'*'"), "has(object.metadata.lables)"),
              just("unknown-field", "\"labels\""));
}

TEST(Advice, RaisesNoFalseAlarmOnFields) {
  for (const char* expression :
       {"object.kind != 'Pod' || object.spec.containers.all(c, has(c.resources.?limits.cpu))",
        "['Deployment'].all(k, object.kind != k) || has(object.spec.template.spec.hostPID)",
        "(has(object.spec.containers) ? object.spec : object.spec.template.spec).containers.size() "
        "> 0",
        "object.kind.matches('^Po') ? object.spec.containers.size() > 0 : true",
        "object.spec.?template.spec.orValue(object.spec).?volumes.orValue([]).all(v, "
        "!has(v.hostPath))",
        "request.resource.resource != 'pods' || object.spec.containers.size() > 0",
        "!has(object.metadata.labels) || object.metadata.labels.all(k, object.metadata.labels[k] "
        "!= '')"}) {
    EXPECT_THAT(advice_on_bound(pods_and_deployments(), expression), IsEmpty()) << expression;
  }
  EXPECT_THAT(advice_on_bound(rule("example.com", "widgets"), "object.spec.anything == 1"),
              IsEmpty());
}

TEST(Advice, FindsNullObjects) {
  const std::string rules = rule("apps", "deployments", "UPDATE, DELETE");
  EXPECT_THAT(advice_on_bound(rules, "object.metadata.name != 'a'"),
              just("null-object-on-delete", "oldObject"));
  for (const char* guarded :
       {"request.operation == 'DELETE' || object.metadata.name != 'a'",
        "object == null || object.metadata.name != 'a'", "oldObject.metadata.name != 'a'"}) {
    EXPECT_THAT(advice_on_bound(rules, guarded), IsEmpty()) << guarded;
  }
  EXPECT_THAT(advice_on_bound(
                  rules, "object.metadata.name != 'a'",
                  "matchConditions: [{name: c, expression: \"request.operation != 'DELETE'\"}]"),
              IsEmpty());
  EXPECT_THAT(advice_on_bound(deployments(), "oldObject.metadata.name != 'a'"),
              just("null-old-object-on-create", "CREATE"));
  EXPECT_THAT(advice_on_bound(deployments(), "true",
                              "matchConditions: [{name: c, expression: namespaceObject != null}]"),
              just("null-namespace-object", "namespaceSelector"));
}

TEST(Advice, FindsUnguardedSubresources) {
  const char* replicas = "object.spec.replicas < 6";
  EXPECT_THAT(advice_on_bound(deployments(), replicas),
              just("unguarded-subresource", "deployments/scale"));
  EXPECT_THAT(advice_on_bound(rule("apps", "deployments, deployments/scale"), replicas), IsEmpty());
  EXPECT_THAT(advice_on_bound(rule("''", "pods"),
                              "(object.spec.containers + "
                              "object.spec.?initContainers.orValue([])).all(c, c.image != 'a')"),
              just("unguarded-subresource", "pods/ephemeralcontainers"));
  EXPECT_THAT(advice_on_bound(rule("''", "pods"), "!has(object.spec.ephemeralContainers)"),
              just("unguarded-subresource", "pods/ephemeralcontainers"));
  EXPECT_THAT(
      advice_on_bound(rule("''", "pods"),
                      "(object.spec.containers + object.spec.?ephemeralContainers.orValue([]))"
                      ".all(c, !has(c.ports))"),
      IsEmpty());
}

TEST(Advice, FindsTrapsOfWarn) {
  const std::string with_params =
      policy_yaml(deployments(), "true", "paramKind: {apiVersion: v1, kind: ConfigMap}");
  EXPECT_THAT(advice_on(with_params +
                        binding_yaml("Warn", "paramRef: {name: a, parameterNotFoundAction: Deny}")),
              just("warn-can-deny", "Allow"));
  EXPECT_THAT(advice_on(policy_yaml(deployments(), "true &&\nfalse") + binding_yaml("Warn")),
              just("lost-warning", "message"));
  EXPECT_THAT(advice_on_bound(deployments(), "true &&\nfalse"), IsEmpty());
}

TEST(Advice, FindsEscapedNames) {
  EXPECT_THAT(
      advice_on_bound(deployments(),
                      "has(object.metadata.labels) && has(object.metadata.labels.a__dash__b)"),
      just("escaped-name", "['a-b']"));
  EXPECT_THAT(advice_on_bound(deployments(), "object.metadata.__namespace__ != ''"),
              just("escaped-name", ".namespace"));
}

TEST(Advice, TellsTheSizeAtWhichTheCostLimitIsPassed) {
  const std::string policy =
      policy_yaml(rule("example.com", "widgets"),
                  "object.spec.all(a, object.spec.exists_one(b, a.n == b.n))") +
      binding_yaml();
  const std::vector<std::string> advice = advice_on(policy);
  ASSERT_THAT(advice, just("costly", "object.spec has about"));
  const int size = std::stoi(advice[0].substr(advice[0].find("about") + 6));
  const auto admits = [state = state_of(policy)](int count) {
    std::string object = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec:\n";
    for (int i = 0; i < count; ++i) object += fmt::format("- 'n': {}\n", i);
    return state.admit(documents(object)[0], {})->allowed;
  };
  EXPECT_TRUE(admits(size - 2));
  EXPECT_FALSE(admits(size + 1));
}

TEST(Lint, MarksTheServersFalseAlarms) {
  const auto is_mistaken = [](const char* expression) {
    return lint(documents(policy_yaml(pods_and_deployments(), expression)), {})
        .reports[0]
        .type_warnings->at(0)
        .mistaken;
  };
  EXPECT_TRUE(is_mistaken(
      "object.kind != 'Pod' || object.spec.containers.all(c, has(c.resources.limits))"));
  EXPECT_TRUE(
      is_mistaken("object.kind != 'Pod' || size(object.spec.containers + "
                  "object.spec.ephemeralContainers) > 0"));
  EXPECT_FALSE(is_mistaken("object.spec.containers.size() > 0"));
  EXPECT_FALSE(is_mistaken("object.metadata.name > 1"));
}

TEST(Lint, VouchesOnlyForWhatItKnowsToWork) {
  const auto is_mistaken = [](const std::string& test, const char* more, const char* binding = "") {
    const std::string alarm = "object.spec.containers.all(c, has(c.resources.limits)) && ";
    const std::string yaml =
        policy_yaml(rule("''", "pods"), alarm + test, more) + binding_yaml("Deny", binding);
    return lint(documents(yaml), {}).reports.at(0).type_warnings.value().at(0).mistaken;
  };
  const char* const served = "paramKind: {apiVersion: v1, kind: ConfigMap}";
  const char* const reference = "paramRef: {name: a, parameterNotFoundAction: Deny}";
  EXPECT_TRUE(is_mistaken("has(params.data)", served, reference));
  EXPECT_FALSE(is_mistaken("has(params.data)", served));
  EXPECT_FALSE(is_mistaken("true", "paramKind: {apiVersion: a.io/v1, kind: B}", reference));
  EXPECT_FALSE(is_mistaken("oldObject.metadata.name == 'a'", ""));
  EXPECT_TRUE(is_mistaken("variables.v", "variables: [{name: v, expression: 'has(object.spec)'}]"));
  EXPECT_FALSE(is_mistaken("variables.v", "variables: [{name: v, expression: 'object.kind > 1'}]"));
}

TEST(Advice, FindsAParamKindThatIsNotServed) {
  const auto advice_for = [](const std::string& kind) {
    return advice_on_bound(deployments(), "true", "paramKind: {apiVersion: " + kind + "}");
  };
  EXPECT_THAT(advice_for("v2, kind: ConfigMap"), just("unserved-param-kind", "version \"v1\""));
  EXPECT_THAT(advice_for("v1, kind: Configmap"), just("unserved-param-kind", "denies every"));
  EXPECT_THAT(advice_for("example.com/v1, kind: Limit"), IsEmpty());
}

// The server's texts for a user who may write policies and read nothing.
TEST(Lint, ChecksThatTheAuthorMayReadTheParameters) {
  const std::vector<Document> linted =
      documents(policy_yaml(deployments(), "true", "paramKind: {apiVersion: v1, kind: ConfigMap}") +
                binding_yaml("Deny", "paramRef: {selector: {}, parameterNotFoundAction: Deny}"));
  const LintResults refused = lint(linted, {}, User{"jo", {"g"}});
  EXPECT_THAT(
      refused.reports[0].message,
      testing::EndsWith(
          "spec.paramKind: Forbidden: user &{jo  [g system:authenticated] map[]} must have \"get\" "
          "permission on all objects of the referenced paramKind (kind=ConfigMap, apiVersion=v1)"));
  EXPECT_THAT(
      refused.reports[1].message,
      testing::EndsWith("does not have \"list\" permission on the object referenced by paramRef"));
  for (const LintReport& report : lint(linted, {}, User{"jo", {"system:masters"}}).reports) {
    EXPECT_TRUE(report.valid);
  }
}

TEST(Lint, NamesTheFirstVersionThatAcceptsAFunction) {
  const std::vector<Document> linted = documents(policy_yaml(deployments(), "isSemver('1.0.0')"));
  EXPECT_THAT(lint(linted, {.kubernetes_minor = 31}).reports[0].faults.at(0).message,
              HasSubstr("1.34 is the first"));
  EXPECT_TRUE(lint(linted, {.kubernetes_minor = 34}).reports[0].valid);
}

}  // namespace
}  // namespace usher::test
