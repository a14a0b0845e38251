#include "base/os/subprocess.h"

#include <gtest/gtest.h>

namespace usher {
namespace {

Result<ProgramOutcome> run_for(int milliseconds, std::vector<std::string> arguments) {
  return run_program({std::move(arguments), "input",
                      std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds)});
}

TEST(Subprocess, PassesInputAndOutput) {
  EXPECT_EQ(run_for(30'000, {"cat"})->output, "input");
  EXPECT_TRUE(run_for(30'000, {"true"})->succeeded);
  EXPECT_FALSE(run_for(30'000, {"false"})->succeeded);
}

TEST(Subprocess, PassesMoreThanAPipeHolds) {
  const Program program = {
      {"cat"}, std::string(500'000, 'x'), std::chrono::steady_clock::time_point::max()};
  EXPECT_EQ(run_program(program)->output, program.input);
}

TEST(Subprocess, TakesSettingsOverItsOwn) {
  const Program program = {.arguments = {"printenv", "HOME"},
                           .deadline = std::chrono::steady_clock::time_point::max(),
                           .environment = {"HOME=first", "HOME=last"}};
  EXPECT_EQ(run_program(program)->output, "last\n");
}

TEST(Subprocess, IsBounded) {
  EXPECT_EQ(run_for(50, {"sleep", "60"}).error().message, "sleep timed out");
  EXPECT_EQ(run_for(30'000, {"yes"}).error().message, "yes wrote too much");
  EXPECT_FALSE(run_for(30'000, {"/no/such/program"}));
}

}  // namespace
}  // namespace usher
