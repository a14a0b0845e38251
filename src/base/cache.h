#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/result.h"
#include "base/text.h"
#include "usher/attestations.h"

namespace usher {

// Remembers answers for a while, within a budget of bytes, and drops the least recently used first.
// Threads that want the same key at once share one load. A failure is never remembered.
template <typename T>
class Cache {
 public:
  using Clock = Deadline::clock;

  struct Loaded {
    T value;
    size_t bytes = 0;
    Clock::duration lifetime = {};  // Zero keeps it out of the cache.
  };

  explicit Cache(size_t budget) : budget_(budget) {}

  std::optional<T> peek(const std::string& key) {
    const std::lock_guard lock(mutex_);
    return fresh_value(key);
  }

  void put(const std::string& key, const Loaded& loaded) {
    const std::lock_guard lock(mutex_);
    store(key, loaded);
  }

  // `load` runs with no lock held. `deadline` bounds the wait for another thread's load.
  Result<T> get(const std::string& key, Deadline deadline,
                const std::function<Result<Loaded>()>& load) {
    std::unique_lock lock(mutex_);
    if (std::optional<T> value = fresh_value(key)) return *std::move(value);
    if (const auto running = flights_.find(key); running != flights_.end()) {
      const std::shared_ptr<Flight> flight = running->second;
      if (landed_.wait_until(lock, deadline, [&] { return flight->has_value(); })) return **flight;
      return failure("timed out waiting for the same look-up by another request");
    }
    const auto flight = flights_[key] = std::make_shared<Flight>();
    lock.unlock();
    const Result<Loaded> loaded = load_without_throwing(load);
    lock.lock();
    flights_.erase(key);
    *flight = loaded ? Result<T>(loaded->value) : Result<T>(loaded.error());
    landed_.notify_all();
    if (loaded) store(key, *loaded);
    return **flight;
  }

 private:
  // What an entry costs beside its key and value.
  static constexpr size_t kOverhead = 256;

  using Flight = std::optional<Result<T>>;
  struct Slot {
    std::string key;
    T value;
    size_t bytes;
    Clock::time_point expiry;
  };

  // An exception would leave the flight in place for ever.
  static Result<Loaded> load_without_throwing(const std::function<Result<Loaded>()>& load) {
    try {
      return load();
    } catch (const std::exception& error) {
      return Diagnostic{error.what()};
    }
  }

  std::optional<T> fresh_value(const std::string& key) {
    const auto found = index_.find(key);
    if (found == index_.end() || found->second->expiry <= Clock::now()) return std::nullopt;
    slots_.splice(slots_.begin(), slots_, found->second);
    return found->second->value;
  }

  void store(const std::string& key, const Loaded& loaded) {
    if (const auto old = index_.find(key); old != index_.end()) drop(old->second);
    const size_t bytes = loaded.bytes + 2 * key.size() + kOverhead;
    if (loaded.lifetime <= Clock::duration::zero() || bytes > budget_) return;
    while (used_ + bytes > budget_) drop(std::prev(slots_.end()));
    slots_.push_front({key, loaded.value, bytes, Clock::now() + loaded.lifetime});
    index_.emplace(key, slots_.begin());
    used_ += bytes;
  }

  void drop(typename std::list<Slot>::iterator slot) {
    used_ -= slot->bytes;
    index_.erase(slot->key);
    slots_.erase(slot);
  }

  const size_t budget_;
  std::mutex mutex_;
  std::condition_variable landed_;
  size_t used_ = 0;
  std::list<Slot> slots_;  // The most recently used first.
  StringMap<typename std::list<Slot>::iterator> index_;
  StringMap<std::shared_ptr<Flight>> flights_;
};

}  // namespace usher
