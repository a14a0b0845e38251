#include "admission/trial.h"

#include <gmock/gmock.h>

#include "admission/test_support.h"

namespace usher::test {
namespace {

using admission::Trial;

std::string pod(std::string_view name, std::string_view spec) {
  return fmt::format("apiVersion: v1\nkind: Pod\nmetadata: {{name: {}}}\nspec: {}\n---\n", name,
                     spec);
}

std::string summary_of(const Result<Verdict>& verdict) {
  if (!verdict) return "error: " + verdict.error().to_string();
  std::string summary =
      fmt::format("{} {} {} {}", verdict->name, verdict->allowed, verdict->code, verdict->message);
  for (const std::string& warning : verdict->warnings) summary += "; " + warning;
  for (const Fault& fault : verdict->faults) summary += fmt::format("; fault at {}", fault.line);
  for (const Violation& violation : verdict->violations) {
    summary += fmt::format("; {} at {}", violation.message, violation.line);
  }
  return verdict->pods ? summary + "; Pods: " + summary_of(*verdict->pods) : summary;
}

// They leave the chain at every stage.
std::vector<Document> mixed_objects() {
  return documents(
      pod("passes", "{containers: [{name: a, image: good}]}") +
      pod("denied", "{containers: [{name: a, image: bad}]}") +
      pod("unreadable", "{containers: 3}") +
      pod("invalid", "{containers: [{name: A, image: bad}]}") +
      pod("warned", "{containers: [{name: a, image: good, env: [{name: A}, {name: A}]}]}") +
      pod("no-class", "{priorityClassName: absent, containers: [{name: a, image: good}]}") +
      "apiVersion: apps/v9\nkind: Deployment\nmetadata: {name: unserved}\n---\n"
      "apiVersion: admission.k8s.io/v1\nkind: AdmissionReview\n---\n"
      "apiVersion: batch/v1\nkind: Job\nmetadata: {name: job}\n"
      "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: bad}]}}}\n");
}

State state_wanting_good_images() {
  return state_of(
      policy_yaml(rule("''", "pods"), "object.spec.containers.all(c, c.image == 'good')") +
      binding_yaml());
}

TEST(Trial, ObjectsJudgedTogetherGetTheirOwnVerdicts) {
  const State state = state_wanting_good_images();
  const std::vector<Document> objects = mixed_objects();
  const Request request;
  std::vector<admission::Case> cases;
  std::vector<std::string> alone;
  for (const Document& object : objects) {
    cases.push_back({*manifest_of(object), request, {}});
    alone.push_back(summary_of(state.admit(object, request)));
  }
  std::vector<std::string> together;
  for (const Result<Verdict>& verdict : admission::judge_together(state, cases)) {
    together.push_back(summary_of(verdict));
  }
  EXPECT_EQ(together, alone);

  using testing::HasSubstr;
  EXPECT_THAT(alone, testing::ElementsAre("passes true 0 ", HasSubstr("denied request"),
                                          HasSubstr("cannot unmarshal"), HasSubstr("is invalid"),
                                          HasSubstr("hides previous"), HasSubstr("PriorityClass"),
                                          HasSubstr("unserved false"), HasSubstr("error: "),
                                          HasSubstr("Pods: ")));
}

size_t pauses_of(const std::string& object) {
  const State state = state_wanting_good_images();
  const Document document = documents(object)[0];
  const Request request;
  const admission::Hooks hooks;
  Trial trial(admission::contents_of(state), *manifest_of(document), request, hooks);
  size_t pauses = 0;
  while (trial.advance()) ++pauses;
  EXPECT_EQ(summary_of(std::move(trial).finish()), summary_of(state.admit(document, request)));
  return pauses;
}

TEST(Trial, AnOrdinaryObjectWaitsBeforeEachStageAndItsVerdict) {
  EXPECT_EQ(pauses_of(pod("a", "{containers: [{name: a, image: good}]}")), 5);
}

TEST(Trial, AnObjectStopsWaitingOnceItHoldsMuchMemory) {
  std::string tolerations;
  for (int i = 0; i < 30'000; ++i) tolerations += "{operator: Exists},";
  const std::string spec = "{containers: [{name: a, image: good}], tolerations: [" + tolerations;
  EXPECT_EQ(pauses_of(pod("a", spec + "]}")), 1);
}

// Validation looks at the clock when it compares ports of one number.
TEST(Trial, AnObjectStopsWaitingOnceItsTimeCounts) {
  EXPECT_EQ(pauses_of(pod("a",
                          "{containers: [{name: a, image: good, "
                          "ports: [{containerPort: 80}, {containerPort: 80}]}]}")),
            3);
}

}  // namespace
}  // namespace usher::test
