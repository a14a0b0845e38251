#pragma once

#include <stdexcept>

namespace usher {

// Thrown at a limit that is usher's and not the server's. It is never the error of an expression,
// which `||` or a failurePolicy could excuse: there is no verdict. The text is a predicate, such as
// "needs more than the 1 MiB of memory allowed"; whoever catches it adds the subject.
class LimitExceeded : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Bounds the processor time of this thread while it lives; of nested ones the outermost counts.
// CEL's cost does not: the server charges 1 for many a step that reads megabytes.
class TimeLimit {
 public:
  TimeLimit();
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit();

  // For wherever much work may follow. The time counts from the first call, so that ordinary work
  // never reads a clock. Throws LimitExceeded; does nothing if no TimeLimit lives.
  static void check();

  // Whether check() has been called, or start_again().
  static bool is_counting();

  // After a long step that nothing could interrupt: giving up then would save none of its time.
  // Only the first call counts.
  static void start_again();
};

}  // namespace usher
