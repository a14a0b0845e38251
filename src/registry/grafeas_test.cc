#include "registry/test_support.h"

namespace usher::registry::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class GrafeasLookup : public ::testing::Test {
 protected:
  Result<AttestationSource::Answer> find(std::string_view endpoint = "https://g.test") {
    const auto source =
        make_grafeas_source(endpoint, [] { return std::string("t"); },
                            {.http = http_, .backoff = std::chrono::milliseconds(0)});
    return (*source)->find({"a.test/app", kDigest, "projects/p/notes/n"});
  }

  static std::string page(const std::string& digest, std::string_view next) {
    return fmt::format(R"({{"nextPageToken": "{}", "occurrences": [{{"kind": "ATTESTATION",
                           "noteName": "projects/p/notes/n", "resourceUri": "a.test/app@{}"}}]}})",
                       next, digest);
  }

  const std::shared_ptr<FakeHttp> http_ = std::make_shared<FakeHttp>();
  const std::string list_ = "https://g.test/v1/projects/p/notes/n/occurrences?";
  const std::string filtered_ = list_ + "filter=has_suffix%28resourceUrl%2C%20%22sha256%3A" +
                                std::string(64, 'a') + "%22%29&pageSize=100";
};

TEST_F(GrafeasLookup, ReadsEveryPageAndFiltersAgain) {
  http_->on(filtered_, 200, page("sha256:" + std::string(64, 'b'), "a+b"));
  http_->on(filtered_ + "&pageToken=a%2Bb", 200, page(kDigest, ""));
  EXPECT_EQ(find()->attestations.size(), 1);
  EXPECT_THAT(http_->authorizations("g.test"), ElementsAre("Bearer t", "Bearer t"));
}

TEST_F(GrafeasLookup, DoesWithoutAFilterThatIsRefused) {
  http_->on(filtered_, 400);
  http_->on(list_ + "pageSize=100", 200, page(kDigest, ""));
  EXPECT_EQ(find("https://g.test/v1/")->attestations.size(), 1);
}

TEST_F(GrafeasLookup, FindsTheOpenSourceServersVersion) {
  const std::string older =
      "https://g.test/v1beta1" + filtered_.substr(filtered_.find("/projects"));
  http_->on(older, 400);
  http_->on(older.substr(0, older.find('?')) + "?pageSize=100", 200, page(kDigest, ""));
  EXPECT_EQ(find()->attestations.size(), 1);
  EXPECT_THAT(failure_of(find("https://g.test/v1")), HasSubstr("HTTP 404"));
}

TEST_F(GrafeasLookup, OnlyAWholeListMeansUnsigned) {
  EXPECT_THAT(failure_of(find()), HasSubstr("HTTP 404"));
  http_->on(filtered_, 200, R"({"nextPageToken": "x"})");
  http_->on(filtered_ + "&pageToken=x", 403, R"({"error": {"message": "no role"}})");
  http_->on(filtered_ + "&pageToken=x", 200, R"({"nextPageToken": "x"})");
  EXPECT_THAT(failure_of(find()), HasSubstr("HTTP 403 (no role)"));
  EXPECT_THAT(failure_of(find()), HasSubstr("than usher reads"));
}

TEST_F(GrafeasLookup, SendsNoTokenInTheClear) {
  EXPECT_THAT(failure_of(find("http://g.test")), HasSubstr("no TLS"));
  EXPECT_TRUE(http_->requests.empty());
}

}  // namespace
}  // namespace usher::registry::testing
