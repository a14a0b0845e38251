#include "image/policy/judge.h"

#include "base/text.h"
#include "image/policy/pattern.h"
#include "image/signature/occurrence.h"
#include "image/test_support.h"

namespace usher::image::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

std::vector<std::string> image_paths(const PodImages& request) {
  std::vector<std::string> paths;
  paths.reserve(request.images.size());
  for (const ImageUse& use : request.images) paths.push_back(path_to_string(use.path));
  return paths;
}

constexpr std::string_view kFullPod = R"(
spec:
  containers: [{name: a, image: x}, {name: b, image: z}]
  initContainers: [{name: c, image: x}]
  ephemeralContainers: [{name: d, image: x}]
  volumes: [{name: e, emptyDir: {}}, {name: f, image: {reference: x}}])";

TEST(PodImages, EveryKindCounts) {
  Arena arena;
  EXPECT_THAT(image_paths(request_for_pod(*parse_yaml(arena, kFullPod))),
              ElementsAre("spec.containers[0].image", "spec.containers[1].image",
                          "spec.initContainers[0].image", "spec.volumes[1].image.reference",
                          "spec.ephemeralContainers[0].image"));
}

TEST(PodImages, AnUpdateHasOnlyNewAndChangedOnes) {
  Arena arena;
  const Value pod = *parse_yaml(arena, kFullPod);
  const Value old = *parse_yaml(arena, R"(
spec:
  containers: [{name: a, image: x}, {name: b, image: x}]
  initContainers: [{name: c, image: x}]
  volumes: [{name: f, image: {reference: x}}])");
  EXPECT_THAT(image_paths(request_for_pod(pod, pod)), IsEmpty());
  EXPECT_THAT(image_paths(request_for_pod(pod, old)),
              ElementsAre("spec.containers[1].image", "spec.ephemeralContainers[0].image"));
  EXPECT_THAT(image_paths(request_for_pod(pod, old, "ephemeralcontainers")),
              ElementsAre("spec.ephemeralContainers[0].image"));
  EXPECT_THAT(image_paths(request_for_pod(pod, old, "status")), IsEmpty());
}

TEST(PodImages, BreakglassMustBeTrue) {
  const auto asks = [](std::string_view metadata) {
    Arena arena;
    return request_for_pod(*parse_yaml(arena, fmt::format("metadata: {}{}", metadata, kFullPod)))
        .breakglass;
  };
  EXPECT_TRUE(asks("{labels: {image-policy.k8s.io/break-glass: 'true'}}"));
  EXPECT_TRUE(asks("{annotations: {alpha.image-policy.k8s.io/break-glass: 'true'}}"));
  EXPECT_FALSE(asks("{labels: {image-policy.k8s.io/break-glass: 'True'}}"));
  EXPECT_FALSE(asks("{annotations: {image-policy.k8s.io/break-glass: 'true'}}"));
}

TEST(ImageJudge, SpeaksAsGkeDoes) {
  const auto set = set_of({policy_with(
      rule("ALWAYS_ALLOW"), "clusterAdmissionRules: {us.prod: " + rule("ALWAYS_DENY") + "}")});
  EXPECT_EQ(judge(*set, {.images = {{"nginx"}, {"nginx"}}, .cluster = "us.prod"}).message,
            "Image nginx denied by Binary Authorization cluster admission rule for us.prod. Denied "
            "by always_deny admission rule");
}

TEST(ImageJudge, ARuleThatMayApplyIsNeverGuessedAway) {
  const auto set = set_of({policy_with(rule("ALWAYS_ALLOW"),
                                       "admissionWhitelistPatterns: [namePattern: a.io/*]\n"
                                       "clusterAdmissionRules: {us.prod: " +
                                           rule("ALWAYS_DENY") + "}")});
  const Verdict anywhere = judge_image(*set, "nginx");
  EXPECT_FALSE(anywhere.allowed);
  EXPECT_TRUE(anywhere.undecided);
  EXPECT_THAT(anywhere.message, HasSubstr("rule for us.prod; give --cluster"));
  EXPECT_TRUE(judge(*set, {.images = {{"nginx"}}, .cluster = "us.test"}).allowed);
  const Verdict everywhere = judge_image(*set, "a.io/b");
  EXPECT_TRUE(everywhere.allowed);
  EXPECT_THAT(everywhere.notices, ElementsAre(HasSubstr("no --cluster")));
}

TEST(ImageJudge, TheStandInHasTheRegistriesOfRegionsOnly) {
  const auto set = set_of({policy_with(rule("ALWAYS_DENY"), "globalPolicyEvaluationMode: ENABLE")});
  const std::string path = "-artifactregistry.gcr.io/gke-release/gke-release/a/b:v1";
  for (const char* region : {"us-central1", "europe-west12", "northamerica-northeast2"}) {
    EXPECT_TRUE(judge_image(*set, region + path).allowed) << region;
  }
  for (const char* other : {"evil", "us-central", "evil-west1", "us-evil1", "1", "a.us-east1",
                            "evil.io/us-east1", "us-east1.evil.io/us-east1"}) {
    EXPECT_FALSE(judge_image(*set, other + path).allowed) << other;
  }
  EXPECT_FALSE(judge_image(*set, "us-east1-artifactregistry.gcr.io/gke-release/mine/a").allowed);
}

TEST(ImageJudge, NamesTheSystemPolicyWhenItDeniesAnImageOfGoogles) {
  const auto set = set_of({policy_with(rule("ALWAYS_DENY"), "globalPolicyEvaluationMode: ENABLE")});
  const std::string_view image = "asia.gcr.io/gke-multi-cloud-release/a:v1";
  EXPECT_THAT(judge_image(*set, image).notices, ElementsAre(HasSubstr("--system-policy")));
  EXPECT_THAT(judge_image(*set, "gcr.io/shop/web:v1").notices, IsEmpty());
  EXPECT_THAT(judge_image(*set_of({policy_with(rule("ALWAYS_DENY"))}), image).notices, IsEmpty());
}

TEST(ImageJudge, AnnotatesWhatItLetsThrough) {
  const auto set = set_of({policy_with(rule("ALWAYS_DENY", "DRYRUN_AUDIT_LOG_ONLY"))});
  EXPECT_THAT(judge(*set, {.images = {{"nginx"}}, .breakglass = true}).audit_annotations,
              ElementsAre(Pair("break-glass", "true"), Pair("dry-run", "true"),
                          Pair("overridden-verification-result",
                               "'nginx' : Denied by always_deny admission rule\n")));
}

TEST(ImageJudge, ARealSystemPolicyReplacesTheStandIn) {
  PolicySetBuilder builder =
      builder_of({policy_with(rule("ALWAYS_DENY"), "globalPolicyEvaluationMode: ENABLE")});
  EXPECT_THAT(judge_image(*builder.build().set, "k8s.gcr.io/pause").notices,
              ElementsAre(HasSubstr("stand-in")));
  Arena arena;
  builder.set_system_policy({*parse_yaml(arena,
                                         "name: locations/us/policy\n"
                                         "admissionWhitelistPatterns: [namePattern: a.io/*]"),
                             "system.yaml"});
  const auto set = builder.build().set;
  EXPECT_FALSE(judge_image(*set, "k8s.gcr.io/pause").allowed);
  EXPECT_THAT(judge_image(*set, "a.io/b").images[0].reasons,
              ElementsAre(HasSubstr("system.yaml:2")));
}

TEST(ImageJudge, TakesAnotherTrustDomain) {
  const auto set = set_of({policy_with(
      rule("ALWAYS_DENY"), "istioServiceIdentityAdmissionRules: {mesh/ns/default/sa/default: " +
                               rule("ALWAYS_ALLOW") + "}")});
  EXPECT_TRUE(needs_service_account(*set));
  EXPECT_FALSE(judge_image(*set, "nginx").allowed);
  EXPECT_TRUE(judge(*set, {.images = {{"nginx"}}, .trust_domain = "mesh"}).allowed);
}

class AttestedImages : public ::testing::Test {
 protected:
  static AttestationSource::Answer answer_of(const std::string& json) {
    Arena arena;
    return {.attestations = {**read_occurrence(*parse_json(arena, json))}};
  }
  std::string reasons_for(std::string_view image) const {
    return join(judge_image(*set_, image).images.at(0).reasons, "\n");
  }

  const PkixKey key_ = new_key();
  const std::string own_id_ = key_.default_id();
  const std::shared_ptr<const PolicySet> set_ =
      set_of({policy_with(rule("REQUIRE_ATTESTATION"),
                          "admissionWhitelistPatterns: [namePattern: a.io/*]"),
              attestor_for(key_), *make_attestation(key_, {kNote}, app_at('a')),
              *make_attestation(key_, {kNote, "old-id"}, app_at('b')),
              *make_attestation(new_key(), {kNote, own_id_}, app_at('c'))});
  const FixedSource down_{Diagnostic{"the registry is down"}};
};

TEST_F(AttestedImages, ReasonsSayWhatDecided) {
  EXPECT_THAT(reasons_for("a.io/b"), HasSubstr("pattern a.io/* (0.yaml:3)"));
  EXPECT_THAT(reasons_for(app_at('a')), HasSubstr("signed by key \"" + own_id_ + "\" in 2.yaml:1"));
  EXPECT_THAT(reasons_for(app_at('b')),
              HasSubstr("unknown key id \"old-id\" (the attestor holds \"" + own_id_));
  EXPECT_THAT(reasons_for(app_at('c')), HasSubstr("4.yaml:1: bad signature"));
  EXPECT_THAT(reasons_for(app_at('d')), HasSubstr("no attestation"));
}

TEST_F(AttestedImages, ATagIsOfferedOnlyDigestsThatWouldPass) {
  EXPECT_THAT(judge_image(*set_, "gcr.io/p/app:v1").images[0].reasons,
              ElementsAre(HasSubstr("a tag can move"), "attested: " + app_at('a')));
}

TEST_F(AttestedImages, NoSourceIsAskedAboutWhatIsDecided) {
  EXPECT_TRUE(judge_image(*set_, "a.io/b@" + digest_of('d'), {&down_}).allowed);
  EXPECT_TRUE(judge_image(*set_, app_at('a'), {&down_}).allowed);
  EXPECT_FALSE(judge_image(*set_, "gcr.io/p/app:v1", {&down_}).allowed);
  EXPECT_FALSE(judge_image(*set_, "gcr.io/../app@" + digest_of('a'), {&down_}).allowed);
  EXPECT_EQ(down_.asked, 0);
}

TEST_F(AttestedImages, AFailedLookUpIsUndecided) {
  const FixedSource partly(AttestationSource::Answer{.failure = "the registry is down"});
  for (const FixedSource* source : {&down_, &partly}) {
    const Verdict verdict = judge_image(*set_, app_at('d'), {source});
    EXPECT_FALSE(verdict.allowed);
    EXPECT_TRUE(verdict.undecided);
    EXPECT_THAT(verdict.message, HasSubstr("the registry is down"));
  }
}

TEST_F(AttestedImages, AFailedLookUpDoesNotMatterWhereTheVerdictIsCertain) {
  const std::string image = app_at('d');
  const FixedSource signer(answer_of(*make_attestation(key_, {kNote}, image)));
  EXPECT_TRUE(judge_image(*set_, image, {&down_, &signer}).allowed);

  const AttestationSource* sources[] = {&down_};
  EXPECT_FALSE(judge(*set_, {.images = {{image}, {"nginx"}}, .sources = sources}).undecided);
  const Verdict urgent =
      judge(*set_, {.images = {{image}}, .breakglass = true, .sources = sources});
  EXPECT_TRUE(urgent.allowed);
  EXPECT_EQ(urgent.images[0].conformity, Conformity::kUnknown);
}

TEST_F(AttestedImages, ASourceIsNotTrustedToFilter) {
  const FixedSource other_image(answer_of(*make_attestation(key_, {kNote}, app_at('e'))));
  const FixedSource other_note(
      answer_of(*make_attestation(key_, {"projects/p/notes/b"}, app_at('d'))));
  EXPECT_FALSE(judge_image(*set_, app_at('d'), {&other_image, &other_note}).allowed);
}

TEST(ImagePattern, AllowsOneStarAfterALocalName) {
  EXPECT_TRUE(parse_pattern("busybox:*")->matches("busybox:1.36"));
  EXPECT_TRUE(parse_pattern("busybox:1.*")->matches("busybox:1.36"));
  EXPECT_FALSE(parse_pattern("busybox*")->matches("busybox.example.com/app"));
  for (const char* text : {"**", "busybox**", "gcr.io*", "gcr.io:*", ":*", "/*"}) {
    EXPECT_FALSE(parse_pattern(text)) << text;
  }
}

}  // namespace
}  // namespace usher::image::testing
