#include "net/url.h"

#include <gtest/gtest.h>

namespace usher::net {
namespace {

TEST(Url, IsNormalised) {
  EXPECT_EQ(parse_url("HTTPS://Example.test:443?a=b#c")->to_string(), "https://example.test/?a=b");
  EXPECT_EQ(parse_url("http://[::1]:5000/v2/")->origin(), "http://[::1]:5000");
  EXPECT_EQ(parse_url("https://a.test/b?secret")->without_query(), "https://a.test/b");
}

TEST(Url, RefusesWhatTwoReadersCouldTakeTwoWays) {
  for (const char* text :
       {"", "http", "a.test", "file:///a", "https://", "https://a.test@b.test/",
        "https://a.test\\@b/", "https://a.test:0/", "https://a.test:65536/", "https://a.test:/",
        "https://a%2etest/", "https://a.test/ b", "https://a.test/\r\n", "https://a.test:1:2/"}) {
    EXPECT_FALSE(parse_url(text)) << text;
  }
}

TEST(Url, ResolvesReferences) {
  const Url base = *parse_url("https://a.test/v2/list?n=1");
  EXPECT_EQ(base.resolve("/x?y=http://z")->to_string(), "https://a.test/x?y=http://z");
  EXPECT_EQ(base.resolve("other")->to_string(), "https://a.test/v2/other");
  EXPECT_EQ(base.resolve("?n=2")->to_string(), "https://a.test/v2/list?n=2");
  EXPECT_EQ(base.resolve("//b.test/x")->to_string(), "https://b.test/x");
  EXPECT_EQ(base.resolve("http://b.test")->to_string(), "http://b.test/");
  EXPECT_FALSE(base.resolve("ftp://b.test"));
  EXPECT_FALSE(base.resolve(""));
}

TEST(Url, EscapesAQuery) {
  Url url = *parse_url("https://a.test/t");
  url.add_query("a", "b&c=\xC3\xA9");
  url.add_query("d", "");
  EXPECT_EQ(url.target, "/t?a=b%26c%3D%C3%A9&d=");
}

TEST(Url, KnowsLoopback) {
  EXPECT_TRUE(parse_url("http://127.0.0.1:1")->is_loopback());
  EXPECT_FALSE(parse_url("http://127.0.0.1.example.test")->is_loopback());
}

}  // namespace
}  // namespace usher::net
