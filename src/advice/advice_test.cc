#include "advice/advice.h"

#include "policy/test_support.h"

namespace usher::advice {
namespace {

using policy::testing::accepted;
using policy::testing::rule_for;
using policy::testing::spec_with;
using policy::testing::try_binding;
using policy::testing::try_policy;

constexpr std::string_view kDenyingBinding = "policyName: p, validationActions: [Deny]";

// With an empty `binding_spec` the policy is unbound. `other_spec` is that of a second policy.
std::vector<Advice> advice_on(std::string_view spec,
                              std::string_view binding_spec = kDenyingBinding,
                              std::string_view other_spec = "") {
  const auto policy = accepted(try_policy(spec));
  const auto other = other_spec.empty() ? nullptr : accepted(try_policy(other_spec, "other"));
  const auto binding = binding_spec.empty() ? nullptr : accepted(try_binding(binding_spec));
  std::vector<const policy::Binding*> bindings;
  if (binding) bindings.push_back(binding.get());
  PolicyReach reach;
  reach.add(*policy);
  if (other) reach.add(*other);
  return advise(*policy, {kube::Catalog(), bindings, binding != nullptr, reach}).advice;
}

// An empty `id` means that there must be no advice. The cases read optional fields and check only
// containers, for short, so those two count only where they are asked for.
void expect_advice(std::vector<Advice> advice, std::string_view id, const std::string& words = "") {
  std::erase_if(advice, [id](const Advice& one) {
    return one.id != id && (one.id == "unguarded-field" || one.id == "containers-only");
  });
  std::string all;
  for (const Advice& one : advice) all += fmt::format("{}: {}\n", one.id, one.message);
  ASSERT_EQ(advice.size(), id.empty() ? 0 : 1) << all;
  if (id.empty()) return;
  EXPECT_EQ(advice[0].id, id) << all;
  EXPECT_THAT(advice[0].message, ::testing::HasSubstr(words));
}

struct AdviceCase {
  std::string rule;
  std::string_view expression;
  std::string_view id = "";
  std::string words = "";
  std::string_view more = "";
};

void expect_each(std::initializer_list<AdviceCase> cases) {
  for (const AdviceCase& row : cases) {
    const std::string spec = spec_with(row.rule, row.expression, row.more);
    SCOPED_TRACE(spec);
    expect_advice(advice_on(spec), row.id, row.words);
  }
}

// Only the advice with this id counts. It must be there if the row has words.
void expect_id(std::string_view id, std::string_view rule,
               std::initializer_list<std::array<std::string_view, 3>> rows) {
  for (const auto& [expression, words, more] : rows) {
    const std::string spec = spec_with(rule, expression, more);
    SCOPED_TRACE(spec);
    std::vector<Advice> advice = advice_on(spec);
    std::erase_if(advice, [id](const Advice& one) { return one.id != id; });
    ASSERT_EQ(advice.size(), words.empty() ? 0 : 1) << (advice.empty() ? "" : advice[0].message);
    expect_advice(advice, words.empty() ? "" : id, std::string(words));
  }
}

TEST(Advice, FindsOptionalFieldsThatAreReadWithoutAGuard) {
  expect_id(
      "unguarded-field", rule_for("pods"),
      {
          {"object.spec.hostPID == false", "`object.spec.?hostPID.hasValue() &&`"},
          {"object.spec.volumes.all(v, true)", "`object.spec.?volumes.orValue([])`"},
          {"object.metadata.labels['a'] == 'b'", "object.metadata.labels may be absent"},
          {"has(object.metadata.labels) && object.metadata.labels.a == 'b'",
           "labels.a may be absent"},
          {"has(object.spec.affinity.nodeAffinity)",
           "`object.spec.?affinity.?nodeAffinity.hasValue()`"},
          {"object.spec.containers.all(c, c.name == 'a' || c.resources.limits.cpu == '1')",
           "limits may"},
          {"object.spec.containers.all(c, !has(c.securityContext) || c.securityContext.privileged "
           "== false)",
           "privileged may"},
          {"variables.v.size() > 0", "nodeName may",
           "variables: [{name: v, expression: object.spec.nodeName}]"},
          {"object.spec.containers.all(c, c.image != c.imagePullPolicy && c.resources != null)"},
          {"object.spec.securityContext != null && object.spec.serviceAccountName != "
           "object.metadata.name"},
          {"!has(object.spec.hostPID) || object.spec.hostPID == false"},
          {"object.spec.hostPID == false || !has(object.spec.hostPID)"},
          {"has(object.spec.volumes) ? object.spec.volumes.size() < 3 : true"},
          {"object.metadata.?labels.a.hasValue() && object.metadata.labels.a == 'b'"},
          {"object.metadata.?labels.orValue({}).exists(k, k == 'a' && object.metadata.labels.a == "
           "'b')"},
          {"'a' in object.metadata.?labels.orValue({}) && object.metadata.labels['a'] == 'b'"},
          {"object.spec.containers.filter(c, has(c.ports)).all(c, c.ports.size() < 3)"},
          {"object.spec.containers.all(c, has(c.ports)) && object.spec.containers.all(c, "
           "c.ports.size() < 3)"},
          {"object.spec.nodeName != 'a'", "",
           "matchConditions: [{name: a, expression: 'has(object.spec.nodeName)'}]"},
          {"!variables.v || object.spec.nodeName != 'a'", "",
           "variables: [{name: v, expression: 'has(object.spec.nodeName)'}]"},
          {"params.data.a == 'b'", "", "paramKind: {apiVersion: v1, kind: ConfigMap}"},
      });
  expect_id("unguarded-field", rule_for("services"),
            {
                {"object.spec.type != 'ExternalName' || object.spec.externalName != 'a'"},
                {"object.spec.externalName != 'a'", "externalName may"},
            });
}

TEST(Advice, FindsConstantsThatAFieldNeverHas) {
  expect_id(
      "impossible-constant", rule_for("pods, services", "CREATE, UPDATE"),
      {
          {"request.operation != 'Update'", "did you mean 'UPDATE'?"},
          {"request.operation in ['CREATE', 'PATCH']", "one of CREATE, UPDATE, DELETE, CONNECT"},
          {"object.kind != 'pod'", "did you mean 'Pod'?"},
          {"['Servcie'].all(k, object.kind != k)", "did you mean 'Service'?"},
          {"request.resource.resource != 'pod'", "did you mean 'pods'?"},
          {"object.spec.?type.orValue('x') != 'Nodeport'", "did you mean 'NodePort'?"},
          {"object.kind != 'Pod' || object.spec.containers.all(c, c.resources.limits.cpu != "
           "'1000m')",
           "'1'"},
          {"object.spec.?type.orValue('x') != 'x'"},
          {"object.kind != 'Rollout' && object.kind != 'Deployment' && object.kind != 'Pod'"},
          {"request.operation != 'DELETE' && object.metadata.name != 'Update'"},
      });
  expect_id("quantity-as-text", rule_for("pods"),
            {
                {"object.spec.overhead.memory <= '1Gi'",
                 "`quantity(object.spec.overhead.memory).compareTo(quantity('1Gi')) <= 0`"},
                {"2 > object.spec.?overhead.?cpu.orValue('0')", "quantity(string(2))"},
                {"quantity(object.spec.overhead.memory).isLessThan(quantity('1Gi'))"},
                {"object.spec.overhead.memory == '1Gi' && object.spec.priority < 3"},
            });
}

TEST(Advice, FindsCodeAndRulesThatNeverRun) {
  expect_id(
      "never-runs", rule_for("pods"),
      {
          {"request.operation != 'UPDATE' || object.spec == oldObject.spec", "only CREATE of Pod"},
          {"oldObject == null || object.spec == oldObject.spec", "never runs"},
          {"object.spec.priority > 0 || request.operation != 'UPDATE'", "always true"},
          {"object.kind != 'Service' || object.spec.type != 'NodePort'", "never runs"},
          {"true", "always false",
           "matchConditions: [{name: a, expression: \"request.operation == 'DELETE'\"}]"},
          {"request.operation == 'DELETE' || object.spec.priority > 0"},
          {"(object != null ? object : oldObject).spec.priority > 0"},
          {"(request.operation == 'CREATE' || request.operation == 'UPDATE') && "
           "object.spec.priority > 0"},
      });
  expect_id("never-runs", rule_for("widgets", "CREATE", "example.com"),
            {{"object.kind != 'Widget' || object.spec.size > 0"}});
  const char* id = "never-matches";
  expect_each({
      {rule_for("pods", "CONNECT"), "true", id, "such as pods/exec"},
      {rule_for("pods/exec"), "true", id, "add CONNECT"},
      {rule_for("tokenreviews", "CREATE", "authentication.k8s.io"), "true", id, "to no policy"},
      {rule_for("pods", "CREATE", "''", "v1", "scope: Cluster"), "true", id, "scope: Namespaced"},
      {rule_for("pods", "CREATE", "''", "v1", "resourceNames: ['web-*']"), "true", id,
       "startsWith('web-')"},
      {rule_for("pods, pods/exec", "CREATE, CONNECT"), "true"},
      {rule_for("pods", "CREATE, UPDATE, DELETE, CONNECT"), "true"},
  });
}

TEST(Advice, FindsChecksThatInitContainersOrNobodyCanPass) {
  expect_id(
      "containers-only", rule_for("pods"),
      {
          {"object.spec.containers.all(c, c.image != 'a')",
           "+ object.spec.?initContainers.orValue([]))`"},
          {"!object.spec.containers.exists(c, has(c.securityContext))", "any securityContext"},
          {"object.spec.containers.exists(c, c.image == 'proxy')"},
          {"object.spec.containers.all(c, has(c.livenessProbe) && has(c.resources.limits))"},
          {"object.spec.containers.all(c, c.name != 'proxy' || c.image == 'a')"},
          {"(object.spec.containers + object.spec.?initContainers.orValue([])).all(c, c.image != "
           "'a')"},
      });
  expect_id("unknown-resource", rule_for("pods"),
            {
                {"authorizer.group('').resource('Secret').check('get').allowed()", "\"secrets\""},
                {"authorizer.group('').resource('deployments').check('get').allowed()",
                 "its group is \"apps\""},
                {"authorizer.group('').resource('users').check('impersonate').allowed()"},
                {"authorizer.group('example.com').resource('exemption').check('use').allowed()"},
            });
}

TEST(Advice, FindsParametersThatCannotArrive) {
  constexpr std::string_view kReference = "paramRef: {name: a, parameterNotFoundAction: Deny";
  const std::tuple<const char*, const char*, const char*, std::string, const char*> cases[] = {
      {"pods", "ConfigMap", "params.data.a == 'b'", "", "no-param-ref"},
      {"pods", "ConfigMap", "params == null || params.data.a == 'b'", "", ""},
      {"pods", "ConfigMap", "true", fmt::format("{}}}", kReference), ""},
      {"nodes", "ConfigMap", "true", fmt::format("{}}}", kReference), "param-namespace"},
      {"pods", "Node", "true", fmt::format("{}, namespace: a}}", kReference), "param-namespace"},
      {"pods", nullptr, "true", fmt::format("{}}}", kReference), "unused-param-ref"},
  };
  for (const auto& [resource, kind, expression, reference, id] : cases) {
    const std::string spec =
        spec_with(rule_for(resource), expression,
                  kind ? fmt::format("paramKind: {{apiVersion: v1, kind: {}}}", kind) : "");
    SCOPED_TRACE(spec + reference);
    const auto binding = accepted(try_binding(fmt::format("{}, {}", kDenyingBinding, reference)));
    expect_advice(advise(*binding, {kube::Catalog(), accepted(try_policy(spec)).get(), true, true}),
                  id);
  }
}

TEST(Advice, FindsResourcesThatAreNotServed) {
  const char* id = "unknown-resource";
  expect_each({
      {rule_for("pods"), "true"},
      {rule_for("Pod"), "true", id, R"(plural name in lower case: "pods")"},
      {rule_for("secrests"), "true", id, R"(did you mean "secrets"?)"},
      {rule_for("deployments"), "true", id, R"(add "apps" to apiGroups)"},
      {rule_for("pods", "CREATE", "''", "v2"), "true", id, R"(add "v1" to apiVersions)"},
      {rule_for("pods/statsu"), "true", id, R"(did you mean "pods/status"?)"},
      // The cluster may have a CRD that usher was not shown.
      {rule_for("widgets", "CREATE", "example.com"), "!object.spec.anything"},
      {rule_for("pods"), "true", "unserved-param-kind", R"(use the version "v1")",
       "paramKind: {apiVersion: v2, kind: ConfigMap}"},
      {rule_for("pods"), "true", "", "", "paramKind: {apiVersion: example.com/v1, kind: Limits}"},
  });
}

TEST(Advice, FindsFieldsThatCannotExistWhereTheyAreRead) {
  const char* id = "unknown-field";
  const std::string pods = rule_for("pods");
  const std::string two_kinds = rule_for("pods, services");
  expect_each({
      {pods, "!object.spec.hostNetwork"},
      {pods, "object.metadata.labels.anything == 'a'"},
      {pods, "!object.spec.hostNetwrok", id, R"(did you mean "hostNetwork"?)"},
      {pods, "!has(object.spec.hostNetwrok)", id, R"(did you mean "hostNetwork"?)"},
      {pods, "object.spec.containers.name == 'a'", id, "it is a list"},
      {pods, "variables.all.all(c, c.nmae == 'a')", id, "object.spec.containers[] has no field",
       "variables: [{name: all, expression: object.spec.containers}]"},
      {two_kinds, "!object.spec.hostNetwork", id, "in Service, so this fails for every one"},
      {two_kinds, "object.kind != 'Pod' || !object.spec.hostNetwork"},
      {two_kinds, "!has(object.spec.hostNetwork) || !object.spec.hostNetwork"},
      {pods, "object.metadata.labels.a__dash__b == 'c'", "escaped-name", "['a-b']"},
  });
}

TEST(Advice, FindsReadsOfNullObjectsUnlessTheyAreGuarded) {
  const std::string pods = rule_for("pods", "CREATE, UPDATE, DELETE");
  expect_each({
      {pods, "!object.spec.hostPID", "null-object-on-delete"},
      {pods, "!oldObject.spec.hostPID", "null-old-object-on-create"},
      {pods, "oldObject == null || oldObject.spec.hostPID"},
      {pods, "request.operation == 'DELETE' || object.spec.hostPID"},
      {pods, "!object.spec.hostPID", "", "",
       "matchConditions: [{name: a, expression: 'object != null'}]"},
      {pods, "true", "null-namespace-object", "",
       "matchConditions: [{name: a, expression: 'namespaceObject != null'}]"},
  });
}

TEST(Advice, FindsCostlyLoopsAndUsesThatNeedTypedObjects) {
  const std::string pods = rule_for("pods");
  expect_each({
      {pods, "object.spec.volumes.all(a, a.name != '')"},
      {pods, "object.spec.volumes.all(a, object.spec.volumes.exists_one(b, a.name == b.name))",
       "costly", "object.spec.volumes has about"},
      {pods, "object.metadata.creationTimestamp.getHours() < 9", "needs-typed", "timestamp()"},
      {pods, "timestamp(object.metadata.creationTimestamp).getHours() < 9"},
  });
}

TEST(Advice, FindsSubresourcesThatBypassThePolicy) {
  const char* id = "unguarded-subresource";
  const char* images = "object.spec.containers.all(c, c.image != '')";
  const char* replicas = "object.spec.replicas < 5";
  const std::string deployments = rule_for("deployments", "UPDATE", "apps");
  expect_each({
      {rule_for("pods"), images, id, "match UPDATE of pods/ephemeralcontainers"},
      {rule_for("pods, pods/ephemeralcontainers", "UPDATE"), images, id, "ephemeralContainers too"},
      {rule_for("pods"), "object.spec.containers.all(c, has(c.resources))"},
      {deployments, replicas, id, "match deployments/scale too"},
  });
  const std::string on_scale = spec_with(rule_for("deployments/scale", "UPDATE", "apps"), replicas);
  expect_advice(advice_on(spec_with(deployments, replicas), kDenyingBinding, on_scale), "");
}

TEST(Advice, TakesThePolicysBindingsIntoAccount) {
  expect_advice(advice_on(spec_with(rule_for("pods")), ""), "unbound-policy", "policyName: p");

  const std::string creations_only =
      fmt::format("{}, matchResources: {{resourceRules: [{}]}}", kDenyingBinding, rule_for("pods"));
  expect_advice(advice_on(spec_with(rule_for("pods", "CREATE, DELETE"), "!object.spec.hostPID"),
                          creations_only),
                "");

  const std::string two_lines = spec_with(rule_for("pods"), R"(true &&\n false)");
  expect_advice(advice_on(two_lines), "");
  expect_advice(advice_on(two_lines, "policyName: p, validationActions: [Warn]"), "lost-warning");
}

TEST(Advice, PointsAtTheLineWithinAnExpression) {
  EXPECT_THAT(advice_on(spec_with(rule_for("pods"), "true &&\n  object.spce.hostPID &&\n  true")),
              ::testing::ElementsAre(::testing::Field(&Advice::line, 5)));
}

TEST(Advice, FindsBindingsThatDoNotDoWhatTheySeemTo) {
  const auto with_params = accepted(try_policy(
      spec_with(rule_for("pods"), "true", "paramKind: {apiVersion: v1, kind: ConfigMap}")));
  const std::tuple<const char*, const char*, bool, const char*> cases[] = {
      {"Deny", "Deny", true, ""},
      {"Warn", "Allow", true, ""},
      {"Warn", "Deny", true, "warn-can-deny"},
      {"Deny", "Deny", false, "missing-policy"},
  };
  for (const auto& [action, if_missing, has_policy, id] : cases) {
    const std::string spec = fmt::format(
        "policyName: p, validationActions: [{}], paramRef: {{name: a, parameterNotFoundAction: "
        "{}}}",
        action, if_missing);
    SCOPED_TRACE(spec);
    expect_advice(
        advise(*accepted(try_binding(spec)),
               {kube::Catalog(), has_policy ? with_params.get() : nullptr, has_policy, true}),
        id);
  }
}

}  // namespace
}  // namespace usher::advice
