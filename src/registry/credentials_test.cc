#include "registry/credentials.h"

#include <gtest/gtest.h>

namespace usher::registry {
namespace {

TEST(DockerConfig, GivesEachHostItsOwnCredentials) {
  const auto basic = [](std::string_view host) {
    return credentials_in_config(R"({"auths": {
      "a.test": {"auth": "YTpi"},
      "https://b.test:5000/v2/": {"username": "c", "password": "d"},
      "https://index.docker.io/v1/": {"auth": "ZTpm"}}})",
                                 host, kNoDeadline)
        ->basic;
  };
  EXPECT_EQ(basic("a.test"), "a:b");
  EXPECT_EQ(basic("b.test:5000"), "c:d");
  EXPECT_EQ(basic("docker.io"), "e:f");
  EXPECT_EQ(basic("b.test"), "");
  EXPECT_EQ(basic("a.test:5000"), "");
}

TEST(DockerConfig, ErrorsQuoteNoSecret) {
  EXPECT_EQ(credentials_in_config("{\"auths\": secret}", "a.test", kNoDeadline).error().message,
            "not valid JSON");
  EXPECT_EQ(
      credentials_in_config(R"({"auths": {"a.test": {"auth": "secret!"}}})", "a.test", kNoDeadline)
          .error()
          .message,
      "the auth of a.test is not base64");
}

TEST(DockerConfig, AHelperIsANameAndNotAPath) {
  EXPECT_FALSE(credentials_in_config(R"({"credsStore": "../x"})", "a.test", kNoDeadline));
}

}  // namespace
}  // namespace usher::registry
