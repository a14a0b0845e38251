#include "base/text.h"
#include "policy/explain/causes.h"
#include "policy/explain/secret_flow.h"
#include "policy/test_support.h"

namespace usher::policy::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const RequestSketch kPod = {.object = R"(metadata:
  labels:
    app: web
spec:
  hostNetwork: true
  containers:
  - name: a
    image: good
  - name: b
    image: bad
)"};

// The password is "open sesame".
const RequestSketch kSecret = {.kind = "Secret", .object = R"(metadata:
  name: web
  annotations: {owner: shop, backup: it is open sesame}
type: Opaque
data: {password: b3BlbiBzZXNhbWU=}
)"};

// A policy with one validation, ready to run on a request.
struct OneValidation {
  OneValidation(const RequestSketch& sketch, std::string_view expression,
                std::string_view variable = "1")
      : sent(sketch),
        policy(accepted(try_policy(
            spec_with(rule_for("'*'"), expression,
                      fmt::format(R"(variables: [{{name: v, expression: "{}"}}])", variable))))) {}

  // The validation must fail.
  Violation violation(bool hides_secrets = true) {
    const Evaluation evaluation = validator.evaluate();
    if (evaluation.failures.empty()) throw std::logic_error("the validation passed");
    const Origin origin = {sent.manifest.get()};
    CauseFinder finder(origin, true, sent.arena, hides_secrets);
    finder.add(0, validator, {}, evaluation.failures[0]);
    Violation found;
    finder.find({&found, 1});
    return found;
  }

  TestRequest sent;
  std::shared_ptr<const Policy> policy;
  Arena scratch;
  VariableId variable_ids[1] = {kUnshared};
  Validator validator = {*policy, variable_ids, sent.inputs, *sent.request.resource, {}, scratch};
};

TEST(CauseFinder, PointsAtTheFieldThatDecided) {
  const std::tuple<std::string_view, std::string_view, int> cases[] = {
      {"!object.spec.hostNetwork", "spec.hostNetwork", 5},
      {"object.metadata.labels['app'] == 'db'", "metadata.labels.app", 3},
      {"object.metadata.labels.app == 'web' && !object.spec.hostNetwork", "spec.hostNetwork", 5},
      {"object.spec.hostNetwork ? false : true", "spec.hostNetwork", 5},
      {"object.spec.containers.all(c, c.image == 'good')", "spec.containers[1].image", 10},
      {"object.spec.containers.exists(c, c.name == 'z')", "spec.containers", 6},
      // An element keeps its place through a variable and a filter.
      {"variables.v.all(c, c.image == 'good')", "spec.containers[1].image", 10},
      // A missing field has the line of its parent.
      {"has(object.metadata.labels.team)", "metadata.labels.team", 2},
      {"!object.spec.containers[1].tty", "spec.containers[1].tty", 9},
      {"1 > 2", "", 0},
  };
  for (const auto& [expression, field, line] : cases) {
    const Violation violation =
        OneValidation(kPod, expression, "object.spec.containers.filter(c, c.name != 'a')")
            .violation();
    EXPECT_EQ(violation.field, field) << expression;
    EXPECT_EQ(violation.line, line) << expression;
  }
}

TEST(CauseFinder, ExplainsOnlyTheElementThatFailed) {
  OneValidation run(kPod, "object.spec.containers.all(c, c.image.startsWith('g'))");
  const std::string text = join(run.violation().explanation, "\n");
  EXPECT_THAT(text, HasSubstr("for c at spec.containers[1] (line 9):"));
  EXPECT_THAT(text, HasSubstr(R"(`c.image` is "bad")"));
  EXPECT_THAT(text, Not(HasSubstr("good")));
}

TEST(CauseFinder, ShowsASecretsValuesOnlyIfAsked) {
  for (const char* expression :
       {"object.data.password == ''", "object.data.all(k, object.data[k] == '')",
        "[variables.v].all(value, value == '')",
        "object.metadata.annotations[variables.v] == ''"}) {
    const auto told = [expression](bool hides_secrets) {
      const Violation violation =
          OneValidation(kSecret, expression, "object.data.password").violation(hides_secrets);
      return violation.field + "\n" + join(violation.explanation, "\n");
    };
    EXPECT_THAT(told(false), HasSubstr("b3Blbi")) << expression;
    EXPECT_THAT(told(true), Not(HasSubstr("b3Blbi"))) << expression;
  }
}

TEST(Places, KnowsAValueByItsAddressAndAddsTheTemplatesPrefix) {
  const ManifestPtr manifest = manifest_from("spec:\n  template:\n    a: [x]\n    b: [x]\n");
  const Value pod = manifest->value()["spec"]["template"];
  const Path prefix = {"spec", "template"};
  const Origin origin = {manifest.get(), prefix};
  Arena arena;
  Places places(pod, origin, arena);
  Violation violation;
  places.point_at(places.find_container(pod["b"]), violation);
  EXPECT_EQ(violation.field, "spec.template.b");
  EXPECT_EQ(violation.line, 4);
  EXPECT_EQ(places.find_container(*parse_yaml(arena, "[x]")), nullptr);
}

TEST(SecretFlow, FollowsValuesButNotKeysOrBooleans) {
  const std::pair<std::string_view, bool> cases[] = {
      {"object", true},
      {"object.data", true},
      {"oldObject.data['password']", true},
      {"object.?data.?password.orValue('')", true},
      {"'is ' + object.data.password.lowerAscii()", true},
      {"size(object.data.password)", true},
      {"object.data.map(k, object.data[k])", true},
      {"object.metadata.annotations.backup", true},
      {"object.metadata.annotations.owner", false},
      {"object.metadata.name", false},
      {"object.type", false},
      {"size(object.data)", false},
      {"object.data.map(k, k)", false},
      {"object.data.password == '' ? 'empty' : 'set'", false},
  };
  for (const auto& [expression, is_secret] : cases) {
    const OneValidation run(kSecret, "true", expression);
    const cel::Expr& root = *run.policy->variables[0].expression->ast().root;
    EXPECT_EQ(SecretFlow(run.validator).is_secret(root), is_secret) << expression;
  }
}

TEST(SecretFlow, HidesOnlyErrorsThatMayQuoteAValue) {
  const std::tuple<const RequestSketch&, std::string_view, std::string_view, bool> cases[] = {
      {kSecret, "object.data.token", "no such key: token", false},
      {kSecret, "int(object.data.password)", "integer overflow", false},
      {kSecret, "url(object.data.password)", "URL parse error: b3Blbi", true},
      {kSecret, "object.metadata.labels[object.data.password]", "no such key: b3Blbi", true},
      {kPod, "url(object.data.password)", "URL parse error: b3Blbi", false},
  };
  for (const auto& [request, expression, error, is_hidden] : cases) {
    const OneValidation run(request, "true", expression);
    const cel::Expr& root = *run.policy->variables[0].expression->ast().root;
    EXPECT_EQ(SecretFlow(run.validator).error_to_show(root, error), is_hidden ? kHiddenText : error)
        << expression;
  }
}

}  // namespace
}  // namespace usher::policy::testing
