#include "base/cache.h"

#include <gtest/gtest.h>

#include <future>

namespace usher {
namespace {

using IntCache = Cache<int>;
constexpr std::chrono::hours kLongLifetime(1);

TEST(LookupCache, DropsTheLeastRecentlyUsed) {
  IntCache cache(3000);
  cache.put("a", {1, 1000, kLongLifetime});
  cache.put("b", {2, 1000, kLongLifetime});
  EXPECT_EQ(cache.peek("a"), 1);
  cache.put("c", {3, 1000, kLongLifetime});
  cache.put("too large", {4, 3000, kLongLifetime});
  EXPECT_EQ(cache.peek("a"), 1);
  EXPECT_EQ(cache.peek("b"), std::nullopt);
  EXPECT_EQ(cache.peek("c"), 3);
  EXPECT_EQ(cache.peek("too large"), std::nullopt);
}

TEST(LookupCache, ForgetsWhatHasExpired) {
  IntCache cache(3000);
  cache.put("a", {1, 0, std::chrono::nanoseconds(1)});
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(cache.peek("a"), std::nullopt);
}

TEST(LookupCache, ASlowLoadHoldsUpOnlyItsOwnKey) {
  IntCache cache(3000);
  std::promise<void> started;
  std::promise<void> release;
  const auto quick = []() -> Result<IntCache::Loaded> { return IntCache::Loaded{2}; };
  auto slow = std::async(std::launch::async, [&] {
    return cache.get("a", kNoDeadline, [&]() -> Result<IntCache::Loaded> {
      started.set_value();
      release.get_future().wait();
      return IntCache::Loaded{1, 0, kLongLifetime};
    });
  });
  started.get_future().wait();
  EXPECT_EQ(*cache.get("b", kNoDeadline, quick), 2);
  EXPECT_FALSE(cache.get("a", Deadline::clock::now(), quick));
  auto waiter = std::async(std::launch::async, [&] { return cache.get("a", kNoDeadline, quick); });
  release.set_value();
  EXPECT_EQ(*slow.get(), 1);
  EXPECT_EQ(*waiter.get(), 1);
}

}  // namespace
}  // namespace usher
