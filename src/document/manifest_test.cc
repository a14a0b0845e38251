#include "document/manifest.h"

#include <gmock/gmock.h>

namespace usher {
namespace {

TEST(Manifests, StartAtTheirFirstField) {
  const auto parsed = parse_manifests("# one\nkind: A\n---\n---\n\n# two\nkind: B\n", "f.yaml");
  ASSERT_EQ(parsed->manifests.size(), 2);
  EXPECT_EQ(parsed->manifests[0]->line(), 2);
  EXPECT_EQ(parsed->manifests[1]->line(), 7);
  EXPECT_EQ(parsed->manifests[1]->source_line(7), "kind: B");
  EXPECT_EQ(parsed->manifests[1]->source_line(2), "");
}

TEST(Manifests, AreTheItemsOfAList) {
  const auto parsed = parse_manifests(
      "apiVersion: v1\nkind: PodList\nitems:\n- spec: 1\n- {apiVersion: a/v1, kind: B}\n", "f");
  ASSERT_EQ(parsed->manifests.size(), 2);
  EXPECT_EQ(parsed->manifests[0]->kind(), "Pod");
  EXPECT_EQ(parsed->manifests[0]->line_of(Path{"spec"}), 4);
  EXPECT_EQ(parsed->manifests[1]->api_version(), "a/v1");
  EXPECT_TRUE(parsed->warnings.empty());
}

TEST(Manifests, WarnOfAnObjectTakenForAList) {
  const auto parsed = parse_manifests("apiVersion: a/v1\nkind: Basket\nitems: []\n", "f");
  EXPECT_TRUE(parsed->manifests.empty());
  ASSERT_EQ(parsed->warnings.size(), 1);
  EXPECT_THAT(parsed->warnings[0].to_string(), testing::StartsWith("f:3: kubectl takes"));
}

TEST(Manifests, KeepWholeDoublesOnlyInAReview) {
  const auto parsed = parse_manifests(R"({"kind": "AdmissionReview", "n": 4.0} {"n": 4.0})", "f");
  EXPECT_TRUE(parsed->manifests[0]->value()["n"].is_double());
  EXPECT_TRUE(parsed->manifests[1]->value()["n"].is_int());
}

TEST(Manifests, NameTheFileInErrors) {
  EXPECT_THAT(parse_manifests("a: 1\n---\nb: [\n", "f.yaml").error().to_string(),
              testing::StartsWith("f.yaml:4: invalid YAML"));
  EXPECT_EQ(check_is_object(*parse_manifests("\nkind: A", "f")->manifests[0]).error().to_string(),
            "f:2: not a Kubernetes object: apiVersion not set");
}

TEST(Manifest, FindsTheLineOfAnOffsetInEveryStyleOfScalar) {
  for (const char* text : {"e: |\n  a &&\n  b ||\n  c\n", "e: >- # b\n  a &&\n  b ||\n  c\n",
                           "e:\n  a &&\n  b ||\n  c\n", "\ne: 'a == ''x'' &&\n  b ||\n  c'\n",
                           "\r\ne: \"a == \\\"x\\\" &&\r\n  b ||\r\n  c\"\r\n"}) {
    const ManifestPtr manifest = parse_manifests(text, "f")->manifests[0];
    const size_t offset = manifest->value()["e"].text().find('b');
    EXPECT_EQ(manifest->line_within(Path{"e"}, offset), 3) << text;
  }
}

}  // namespace
}  // namespace usher
