#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "usher/result.h"

namespace usher::webhook {

enum class Level : uint8_t { kInfo, kWarning, kError };

// A JSON object a line. Callers give it names and causes, never an object's content. Thread-safe.
class Log {
 public:
  // Those with an empty text are left out.
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;
  using Sink = std::function<void(std::string_view line)>;

  explicit Log(Sink sink) : sink_(std::move(sink)) {}

  void write(Level level, std::string_view message, Fields fields = {});
  void write(Level level, const Diagnostic& diagnostic);

  // For what clients can cause: after a burst, one line a second, which counts those left out.
  void write_sparingly(Level level, std::string_view message, Fields fields = {});

  // Nothing, if this was said before.
  void write_once(Level level, const Diagnostic& diagnostic);

 private:
  void emit(Level level, std::string_view message, Fields fields, int line, uint64_t skipped);

  Sink sink_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point spent_until_;
  uint64_t skipped_ = 0;
  std::set<size_t> said_;
};

}  // namespace usher::webhook
