#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace usher::net {

// Threads for work that may block. They are started as they are needed. Thread-safe.
class WorkerPool {
 public:
  struct Size {
    size_t threads;
    size_t queue;
  };

  explicit WorkerPool(Size size) : size_(size) {}
  ~WorkerPool() { stop(); }

  // False if the queue is full or the pool has stopped. A task must not throw.
  bool submit(std::function<void()> task);

  // Waits for the running tasks, and drops the others. For the owner's thread only.
  void stop();

 private:
  void work();

  const Size size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  std::vector<std::thread> threads_;
  size_t running_ = 0;
  bool stopped_ = false;
};

}  // namespace usher::net
