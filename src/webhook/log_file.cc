#include "webhook/log_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/os/write_file.h"

namespace usher::webhook {
namespace {

constexpr std::chrono::seconds kLogDrainTime(1);
constexpr int kLogPollMilliseconds = 100;
constexpr std::string_view kUnreadLog = "its reader does not keep up";

struct LogDescriptor {
  explicit LogDescriptor(int opened) : number(opened) {
    struct stat facts = {};
    is_regular = fstat(number, &facts) == 0 && S_ISREG(facts.st_mode);
  }
  LogDescriptor(const LogDescriptor&) = delete;
  LogDescriptor& operator=(const LogDescriptor&) = delete;
  ~LogDescriptor() {
    if (number > STDERR_FILENO) close(number);
  }

  int number;
  bool is_regular;
};

int open_log(const std::string& path) {
  const int opened = open_for_appending(path, O_NONBLOCK);
  if (opened >= 0 || errno != ENXIO) return opened;
  // A named pipe that has no reader yet can be opened only for reading too.
  return ::open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC | O_NONBLOCK);
}

}  // namespace

class LogFile::Writer {
 public:
  explicit Writer(OnLoss on_loss) : on_loss_(std::move(on_loss)) {}

  void use(int descriptor) {
    const std::lock_guard lock(mutex_);
    file_ = std::make_shared<const LogDescriptor>(descriptor);
  }

  void take(std::string_view line) {
    std::unique_lock lock(mutex_);
    if (file_->is_regular && queue_.empty()) return write_whole(line, lock);
    if (!queue_.empty() && queued_bytes_ + line.size() > kMostQueuedBytes) {
      return on_loss_(kUnreadLog);
    }
    queue_.emplace_back(line);
    queued_bytes_ += line.size();
    changed_.notify_all();
  }

  void run() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return has_ended_ || !queue_.empty(); });
      if (has_ended_) return;
      write_whole(queue_.front(), lock);
      queued_bytes_ -= queue_.front().size();
      queue_.pop_front();
      changed_.notify_all();
    }
  }

  // Whether every line has left the queue. Nothing is reported after this.
  bool end() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kLogDrainTime, [this] { return queue_.empty(); });
    for (size_t i = 0; i < queue_.size(); ++i) on_loss_(kUnreadLog);
    has_ended_ = true;
    changed_.notify_all();
    return queue_.empty();
  }

 private:
  // Releases the lock while it writes. Each try takes the file anew, since open() may replace one
  // that is stuck.
  void write_whole(std::string_view rest, std::unique_lock<std::mutex>& lock) {
    while (!rest.empty() && !has_ended_) {
      const std::shared_ptr<const LogDescriptor> file = file_;
      lock.unlock();
      const ssize_t written = ::write(file->number, rest.data(), rest.size());
      const int error = written < 0 ? errno : 0;
      pollfd room = {.fd = file->number, .events = POLLOUT};
      if (error == EAGAIN) poll(&room, 1, kLogPollMilliseconds);
      lock.lock();
      if (error == 0) {
        rest.remove_prefix(written);
      } else if (error != EAGAIN && error != EINTR && !has_ended_) {
        return on_loss_(std::generic_category().message(error));
      }
    }
  }

  const OnLoss on_loss_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const LogDescriptor> file_ = std::make_shared<LogDescriptor>(STDERR_FILENO);
  std::deque<std::string> queue_;  // The first line stays here while it is being written.
  size_t queued_bytes_ = 0;
  bool has_ended_ = false;
};

LogFile::LogFile(OnLoss on_loss) : writer_(std::make_shared<Writer>(std::move(on_loss))) {
  // The thread inherits this mask, so it never takes a signal that the program waits for.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::thread([writer = writer_] { writer->run(); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

LogFile::~LogFile() { writer_->end() ? thread_.join() : thread_.detach(); }

Result<> LogFile::open(const std::string& path) {
  const int descriptor = open_log(path);
  if (descriptor < 0) return Diagnostic{std::generic_category().message(errno), path};
  writer_->use(descriptor);
  return {};
}

void LogFile::write(std::string_view line) {
  if (!line.empty()) writer_->take(line);
}

}  // namespace usher::webhook
