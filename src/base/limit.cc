#include "base/limit.h"

#include <fmt/core.h>

#include <chrono>
#include <ctime>
#include <optional>

namespace usher {
namespace {

using std::chrono::nanoseconds;

#ifdef NDEBUG
constexpr std::chrono::seconds kProcessorTimeAllowed(1);
#else
constexpr std::chrono::seconds kProcessorTimeAllowed(60);  // Debug builds are that much slower.
#endif

struct Stopwatch {
  int limits = 0;
  std::optional<nanoseconds> started;  // By the thread's own clock.
  nanoseconds next_look = {};          // By the machine's.
  bool was_restarted = false;
};

constinit thread_local Stopwatch stopwatch;

nanoseconds read_clock(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + nanoseconds(now.tv_nsec);
}

}  // namespace

TimeLimit::TimeLimit() { ++stopwatch.limits; }

TimeLimit::~TimeLimit() {
  if (--stopwatch.limits == 0) stopwatch = {};
}

void TimeLimit::check() {
  if (stopwatch.limits == 0) return;
  // The thread's clock takes a system call, and cannot run faster than the machine's.
  const nanoseconds now = read_clock(CLOCK_MONOTONIC_COARSE);
  if (now < stopwatch.next_look) return;
  const nanoseconds used = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (!stopwatch.started) stopwatch.started = used;
  const nanoseconds left = *stopwatch.started + kProcessorTimeAllowed - used;
  if (left.count() < 0) {
    throw LimitExceeded(fmt::format("needs more than the {} s of processor time allowed",
                                    kProcessorTimeAllowed.count()));
  }
  stopwatch.next_look = now + left;
}

bool TimeLimit::is_counting() { return stopwatch.started || stopwatch.was_restarted; }

void TimeLimit::start_again() {
  if (stopwatch.limits == 0 || stopwatch.was_restarted) return;
  stopwatch = {.limits = stopwatch.limits, .was_restarted = true};
}

}  // namespace usher
