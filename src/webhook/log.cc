#include "webhook/log.h"

#include <fmt/core.h>

#include <ctime>

#include "base/utf8.h"
#include "document/json_writer.h"

namespace usher::webhook {
namespace {

constexpr std::string_view kLevelNames[] = {"info", "warning", "error"};
constexpr std::chrono::seconds kLongestBurst(20);
constexpr size_t kLongestField = 2000;
constexpr size_t kMostRemembered = 10'000;

std::string log_time() {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  std::tm parts{};
  char text[32];
  const size_t size = std::strftime(text, sizeof text, "%FT%T", gmtime_r(&now.tv_sec, &parts));
  return fmt::format("{}.{:03}Z", std::string_view(text, size), now.tv_nsec / 1'000'000);
}

std::string_view shortened(std::string_view text) {
  return text.substr(0, utf8::offset_of(text, kLongestField));
}

}  // namespace

void Log::write(Level level, std::string_view message, Fields fields) {
  emit(level, message, fields, 0, 0);
}

void Log::write(Level level, const Diagnostic& diagnostic) {
  emit(level, diagnostic.message, {{"file", diagnostic.file}}, diagnostic.line, 0);
}

void Log::write_sparingly(Level level, std::string_view message, Fields fields) {
  std::unique_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (spent_until_ > now + kLongestBurst) {
    ++skipped_;
    return;
  }
  spent_until_ = std::max(spent_until_, now) + std::chrono::seconds(1);
  const uint64_t skipped = std::exchange(skipped_, 0);
  lock.unlock();
  emit(level, message, fields, 0, skipped);
}

void Log::write_once(Level level, const Diagnostic& diagnostic) {
  const size_t hash = std::hash<std::string>()(diagnostic.to_string());
  std::unique_lock lock(mutex_);
  if (said_.size() >= kMostRemembered) said_.clear();
  if (!said_.insert(hash).second) return;
  lock.unlock();
  write(level, diagnostic);
}

void Log::emit(Level level, std::string_view message, Fields fields, int line, uint64_t skipped) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().key("time").string(log_time());
  json.key("level").string(kLevelNames[static_cast<size_t>(level)]);
  json.key("message").string(shortened(message));
  for (const auto& [name, value] : fields) json.string_if_any(name, shortened(value));
  if (line > 0) json.key("line").integer(line);
  if (skipped > 0) json.key("skippedLines").integer(static_cast<int64_t>(skipped));
  json.end_object();
  sink_(text += '\n');
}

}  // namespace usher::webhook
