#include "usher/state.h"

#include <gmock/gmock.h>

#include "admission/test_support.h"
#include "base/text.h"
#include "usher/expression.h"

namespace usher::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Property;

constexpr const char* kPod = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: web
spec:
  hostNetwork: true
  containers:
  - name: web
    image: web:1
    resources:
      limits: {cpu: 0.5}
  - name: proxy
    image: proxy:latest
    args:
    - --quiet
    - --insecure
)";

std::string for_pods(std::string_view expression, std::string_view more = "") {
  return policy_yaml(rule("''", "pods"), expression, more) + binding_yaml();
}

Verdict verdict_on(const std::string& state, const std::string& object,
                   const Request& request = {}) {
  return *state_of(state).admit(documents(object)[0], request);
}

auto says(const char* text) { return Property(&Diagnostic::to_string, HasSubstr(text)); }

TEST(Admit, GivesTheServersReply) {
  const Verdict verdict = verdict_on(for_pods("!object.spec.hostNetwork"), kPod);
  EXPECT_FALSE(verdict.allowed);
  EXPECT_EQ(verdict.code, 422);
  EXPECT_EQ(
      verdict.message,
      "pods \"web\" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: "
      "failed expression: !object.spec.hostNetwork");
  EXPECT_TRUE(
      verdict_on(for_pods("object.spec.containers[0].resources.requests.cpu == '500m'"), kPod)
          .allowed);
}

TEST(Admit, PointsAtTheFieldThatFailed) {
  struct Case {
    const char* expression;
    const char* field;
    int line;
  };
  const char* variables =
      "variables: [{name: images, expression: 'object.spec.containers.map(c, c.image)'}]";
  for (const auto& [expression, field, line] : std::initializer_list<Case>{
           {"object.kind != 'Pod' || !object.spec.hostNetwork", "spec.hostNetwork", 8},
           {"object.spec.containers.all(c, !c.image.endsWith(':latest'))",
            "spec.containers[1].image", 15},
           {"variables.images.all(i, !i.endsWith(':latest'))", "spec.containers[1].image", 15},
           {"object.spec.containers.all(c, has(c.resources.limits))",
            "spec.containers[1].resources.limits", 14},
           {"object.spec.containers.all(c, c.resources.limits.memory != '')",
            "spec.containers[0].resources.limits.memory", 13},
           {"!object.spec.containers.exists(c, c.?args.orValue([]).exists(a, a == '--insecure'))",
            "spec.containers[1].args[1]", 18},
           {"object.spec.containers.filter(c, c.name == 'proxy').size() == 0",
            "spec.containers[1].name", 14},
           {"object.spec.containers.exists(c, c.name == 'sidecar')", "spec.containers", 9},
           {"['app', 'team'].all(k, k in object.metadata.labels)", "metadata.labels", 5},
           {"object.metadata.labels['team'] != ''", "metadata.labels.team", 5},
           // The request is a copy of the limit, and it is the limit that is written.
           {"object.spec.containers.map(c, c.?resources.?requests.?cpu.orValue('')).all(n, n == "
            "'')",
            "spec.containers[0].resources.limits.cpu", 13},
           {"object.spec.hostNetwork ? false : true", "spec.hostNetwork", 8},
           {"request.userInfo.username == 'root'", "", 1}}) {
    const Verdict verdict = verdict_on(for_pods(expression, variables), kPod);
    ASSERT_EQ(verdict.violations.size(), 1) << expression;
    EXPECT_EQ(verdict.violations[0].field, field) << expression;
    EXPECT_EQ(verdict.violations[0].line, line) << expression;
    const Verdict explained = verdict_on(for_pods(expression, variables), kPod, {.explain = true});
    EXPECT_EQ(explained.violations.at(0).field, field) << expression;
  }
}

// The server's comparison turns its receiver into a big decimal if the argument is one.
TEST(Admit, KeepsNoQuantityFromAnEarlierObject) {
  const State state =
      state_of(policy_yaml(rule("''", "configmaps"),
                           "object.data.pad + object.data.pad != '' && "
                           "quantity('500').isGreaterThan(quantity(object.data.amount))") +
               binding_yaml());
  const auto allows = [&state](std::string_view amount, size_t padding) {
    const std::string object = fmt::format(
        "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{amount: '{}', pad: "
        "x{}}}}}",
        amount, std::string(padding, '9'));
    return state.admit(documents(object)[0], {})->allowed;
  };
  EXPECT_FALSE(allows("1.5Gi", 0));
  EXPECT_FALSE(allows("600", 300));
  EXPECT_TRUE(allows("400", 300));
}

TEST(Admit, PointsThroughGuardsAndVariables) {
  const std::pair<const char*, const char*> kCases[] = {
      {"['x', 'one'].all(k, object.data.a != k)", "data.a"},
      {"['x', 'y'].exists(k, object.data.a == k)", ""},
      {"!['x', 'one'].exists(k, k == variables.data.a)", "data.a"},
      {"['one'].all(k, object.data.absent != k)", "data.absent"},
      {"['ConfigMap'].all(k, object.kind != k) || has(object.data.b)", "data.b"},
      {"variables.data.all(key, key != 'a')", "data.a"},
      {"variables.absent == 1", "data.absent"},
      {"oldObject.data == 1", ""}};
  for (const auto& [expression, field] : kCases) {
    const Verdict verdict =
        verdict_on(policy_yaml(rule("''", "configmaps"), expression,
                               "variables: [{name: data, expression: object.data}, "
                               "{name: absent, expression: object.data.absent}]") +
                       binding_yaml(),
                   "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: one}}");
    ASSERT_EQ(verdict.violations.size(), 1U) << expression;
    EXPECT_EQ(verdict.violations[0].field, field) << expression;
  }
}

TEST(Admit, ExplainsAFailureAndAMiss) {
  const std::string state = for_pods("object.spec.containers.all(c, c.image != 'proxy:latest')");
  EXPECT_THAT(
      verdict_on(state, kPod, {.explain = true}).violations[0].explanation,
      ElementsAre(
          "for c at spec.containers[1] (line 14):", "  `c.image != 'proxy:latest'` is false",
          "    `c.image` is \"proxy:latest\"", HasSubstr("of the 1000000 allowed")));
  EXPECT_THAT(
      verdict_on(state, kPod, {.operation = Operation::kDelete, .explain = true}).explanation,
      ElementsAre("policy p does not apply: resourceRules[0] has pods, but not operation DELETE"));
  const std::string selective =
      policy_yaml(rule("''", "pods"), "false") +
      binding_yaml("Deny", "matchResources: {objectSelector: {matchLabels: {app: db}}}");
  EXPECT_THAT(verdict_on(selective, kPod, {.explain = true}).explanation,
              ElementsAre("policy p with binding b does not apply: objectSelector wants app=db"));
}

TEST(Admit, ExplainsAUseOfAllVariables) {
  EXPECT_THAT(
      verdict_on(for_pods("dyn(variables) == dyn(1)", "variables: [{name: a, expression: '1'}]"),
                 kPod, {.explain = true})
          .violations.at(0)
          .explanation,
      Contains(HasSubstr("kubernetes.variables")));
}

TEST(Admit, ShowsNoSecretInAnExplanation) {
  const Verdict verdict =
      verdict_on(policy_yaml(rule("''", "secrets"), "object.data.key == ''") + binding_yaml(),
                 "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: aHVzaA==}}",
                 {.explain = true});
  EXPECT_THAT(join(verdict.violations.at(0).explanation, "\n"), testing::Not(HasSubstr("aHVzaA")));
}

TEST(Admit, JudgesAWorkloadsPodsAsItsController) {
  const Verdict verdict =
      verdict_on(for_pods("!request.userInfo.username.endsWith(':job-controller') || "
                          "object.spec.containers[0].image != 'x'"),
                 "apiVersion: batch/v1\nkind: Job\nmetadata: {name: j}\nspec:\n  template:\n    "
                 "spec:\n      containers:\n"
                 "      - name: c\n        image: x\n      restartPolicy: Never\n");
  EXPECT_TRUE(verdict.allowed);
  EXPECT_FALSE(verdict.passes());
  EXPECT_EQ(verdict.pods->violations.at(0).line, 9);
}

TEST(Admit, DeniesAnUnknownFieldWithAHint) {
  const Verdict verdict =
      verdict_on(for_pods("true"), std::string(kPod) + "  hostNetwrok: false\n");
  EXPECT_FALSE(verdict.allowed);
  EXPECT_THAT(*verdict.malformed, says("test.yaml:19: did you mean \"hostNetwork\""));
}

TEST(Admit, CannotDecideAnUpdateWithoutItsOldObject) {
  EXPECT_THAT(state_of(for_pods("true"))
                  .admit(documents(kPod)[0], {.operation = Operation::kUpdate})
                  .error(),
              says("needs the old object"));
}

TEST(Admit, TakesAReviewAsItStands) {
  const std::string state =
      policy_yaml(rule("''", "pods/exec", "CONNECT"), "object.command != ['sh']") + binding_yaml();
  const std::string review =
      R"({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
      "operation": "CONNECT", "name": "web", "namespace": "shop", "subResource": "exec",
      "kind": {"version": "v1", "kind": "PodExecOptions"}, "resource": {"version": "v1", "resource": "pods"},
      "object": {"command": ["sh"]}}})";
  const Verdict verdict = verdict_on(state, review);
  EXPECT_THAT(verdict.message, testing::StartsWith("pods \"web\" is forbidden"));
  EXPECT_EQ(verdict.violations.at(0).line, 4);
  EXPECT_THAT(state_of(state)
                  .admit(documents(
                      "{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, request: {}}")[0])
                  .error(),
              says("request.operation"));
}

TEST(State, ANamespaceOfAChangeCannotLoosenAnother) {
  const auto labelled = [](const char* name, const char* tier) {
    return fmt::format(
        "{{apiVersion: v1, kind: Namespace, metadata: {{name: {}, labels: {{tier: {}}}}}}}\n", name,
        tier);
  };
  const State first =
      state_of(for_pods("namespaceObject.metadata.labels.?tier.orValue('') == 'dev'") +
               labelled("live", "prod"));
  const auto admits = [](const State& state, const char* in_namespace) {
    return state.admit(documents(kPod)[0], {.default_namespace = in_namespace})->allowed;
  };
  const State with_dev = first.after(documents(labelled("a", "dev"))[0]);
  const State later = with_dev.after(documents(labelled("a", "prod"))[0]);
  const State branch = with_dev.after(documents(labelled("b", "dev"))[0]);
  EXPECT_FALSE(admits(first, "a"));
  EXPECT_TRUE(admits(with_dev, "a"));
  EXPECT_FALSE(admits(later, "a"));
  EXPECT_TRUE(admits(branch, "a") && admits(branch, "b"));
  EXPECT_FALSE(admits(first.after(documents(labelled("live", "dev"))[0]), "live"));
}

TEST(State, SaysThatAnUnboundPolicyDoesNothing) {
  StateInput input = {documents(policy_yaml(rule("''", "pods"), "false"))};
  const State::Built unbound = State::build(input);
  EXPECT_THAT(unbound.notices, ElementsAre(says("has no binding")));
  EXPECT_TRUE(unbound.state->admit(documents(kPod)[0])->allowed);
  input.bind_all = true;
  EXPECT_FALSE(State::build(input).state->admit(documents(kPod)[0])->allowed);
}

TEST(State, RefusesInvalidAndConflictingPolicies) {
  EXPECT_THAT(State::build({documents(for_pods("1 +"))}).errors,
              ElementsAre(says("test.yaml:8: ")));
  EXPECT_THAT(State::build({documents(for_pods("true") + for_pods("false"))}).errors,
              ElementsAre(says("has another")));
  EXPECT_TRUE(State::build({documents(for_pods("true") + for_pods("true"))}).state);
}

TEST(State, RefusesAConditionThatTheServerAcceptsButCannotRun) {
  const std::string state =
      for_pods("true", R"(matchConditions: [{name: c, expression: "false\u00A0"}])");
  EXPECT_THAT(State::build({documents(state)}).errors, ElementsAre(says("Syntax error")));
}

TEST(State, RunsAStoredPolicyThatCouldNotBeCreated) {
  const State::Built built = State::build(
      {.documents = documents(for_pods("[2, 1].sort() == [1, 2]")), .kubernetes_minor = 34});
  EXPECT_THAT(built.notices, ElementsAre(says("1.35 is the first to accept")));
  EXPECT_TRUE(built.state->admit(documents(kPod)[0])->allowed);
}

TEST(State, LetsOnlyStaticPoliciesJudgePolicies) {
  const std::string ordinary =
      policy_yaml(rule("admissionregistration.k8s.io", "'*'"), "false") + binding_yaml();
  std::string as_static = ordinary;
  for (const std::string name : {"name: p", "name: b", "Name: p"}) {
    as_static.insert(as_static.find(name) + name.size(), ".static.k8s.io");
  }
  const Document policy = documents(ordinary)[0];
  EXPECT_TRUE(state_of(ordinary).admit(policy)->allowed);
  EXPECT_FALSE(
      State::build({.static_manifests = documents(as_static)}).state->admit(policy)->allowed);
  EXPECT_THAT(State::build({.static_manifests = documents(ordinary)}).errors,
              Contains(says("must have a name ending with \".static.k8s.io\"")));
}

TEST(Expression, EvaluatesWithAndWithoutAnObject) {
  const State state = *State::build({}).state;
  EXPECT_EQ(Expression::compile("[1, 2].sum()", state)->evaluate(state)->text, "3");
  const Expression dns = *Expression::compile("object.spec.dnsPolicy", state);
  EXPECT_EQ(dns.evaluate(state, documents(kPod)[0])->text, "\"ClusterFirst\"");
  EXPECT_TRUE(dns.evaluate(state)->failed);
  EXPECT_FALSE(Expression::compile("nothing", state));
}

}  // namespace
}  // namespace usher::test
