#include "webhook/file_watch.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace usher::webhook {
namespace {

TEST(FileWatch, WaitsForFilesToRestAndDistrustsAReadDuringAChange) {
  const std::string path = testing::TempDir() + "usher-watched-" + std::to_string(getpid());
  const auto append = [&path] { std::ofstream(path, std::ios::app) << "more"; };
  append();
  FileWatch watch([&path] { return std::vector{path}; });
  FileWatch::Clock::time_point now = FileWatch::Clock::now();
  const auto is_due_later = [&] { return watch.is_due(now += FileWatch::kRest); };
  EXPECT_TRUE(watch.accept());
  EXPECT_FALSE(is_due_later());

  append();
  EXPECT_FALSE(is_due_later());
  EXPECT_TRUE(is_due_later());
  append();
  EXPECT_FALSE(watch.accept());
  EXPECT_FALSE(is_due_later());
  EXPECT_TRUE(is_due_later());
  EXPECT_TRUE(watch.accept());
  EXPECT_FALSE(is_due_later());

  watch.forget();
  EXPECT_TRUE(is_due_later());
  EXPECT_TRUE(watch.accept());
  std::filesystem::remove(path);
  EXPECT_FALSE(is_due_later());
  EXPECT_TRUE(is_due_later());
}

}  // namespace
}  // namespace usher::webhook
