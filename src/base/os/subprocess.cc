#include "base/os/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

namespace usher {
namespace {

// Unlike a pipe it holds any amount, so writing never waits for the program.
class FileInMemory {
 public:
  explicit FileInMemory(std::string_view text)
      : descriptor_(memfd_create("input", MFD_CLOEXEC)),
        is_written_(descriptor_ >= 0 &&
                    pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text)) {}
  FileInMemory(const FileInMemory&) = delete;
  FileInMemory& operator=(const FileInMemory&) = delete;
  ~FileInMemory() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  bool is_written() const { return is_written_; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
  bool is_written_;
};

class Pipe {
 public:
  Pipe() : is_open_(pipe2(ends_, O_CLOEXEC) == 0) {}
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_writer();
    if (is_open_) close(reader());
  }

  bool is_open() const { return is_open_; }
  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_writer() {
    if (writer() >= 0) close(std::exchange(ends_[1], -1));
  }

 private:
  int ends_[2] = {-1, -1};
  bool is_open_;
};

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> all;
  for (char** entry = environ; entry && *entry; ++entry) all.emplace_back(*entry);
  for (const std::string& setting : settings) {
    const std::string name = setting.substr(0, setting.find('=')) + '=';
    std::erase_if(all, [&name](const std::string& entry) { return entry.starts_with(name); });
    all.push_back(setting);
  }
  return all;
}

Result<pid_t> spawn(const Program& program, int input, int output) {
  std::vector<std::string> arguments = program.arguments;
  std::vector<std::string> environment = environment_with(program.environment);
  const std::vector<char*> argv = null_terminated(arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!program.shares_input) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // A server blocks or ignores signals that the program must not.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(),
                                 null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return child;
  return failure("cannot run {}: {}", arguments[0], std::generic_category().message(error));
}

// Reads what comes within a moment. False at the end of the stream.
bool read_some(int descriptor, std::string& out) {
  pollfd waiting{.fd = descriptor, .events = POLLIN};
  if (poll(&waiting, 1, 20) <= 0) return true;
  char buffer[4096];
  const ssize_t count = read(descriptor, buffer, sizeof buffer);
  if (count > 0) out.append(buffer, count);
  return count > 0 || (count < 0 && errno == EINTR);
}

}  // namespace

Result<ProgramOutcome> run_program(const Program& program) {
  const std::string& name = program.arguments.at(0);
  const FileInMemory input(program.input);
  Pipe output;
  if (!input.is_written() || !output.is_open()) return failure("cannot pass {} its input", name);
  const Result<pid_t> child = spawn(program, input.descriptor(), output.writer());
  if (!child) return child.error();
  output.close_writer();

  ProgramOutcome outcome;
  while (std::chrono::steady_clock::now() < program.deadline && !program.stop.stop_requested() &&
         outcome.output.size() <= program.most_output) {
    if (read_some(output.reader(), outcome.output)) continue;
    int status = 0;
    if (const pid_t ended = waitpid(*child, &status, WNOHANG); ended != 0) {
      outcome.succeeded = ended > 0 && status == 0;
      return outcome;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(*child, SIGKILL);
  waitpid(*child, nullptr, 0);
  return failure("{} {}", name,
                 outcome.output.size() > program.most_output ? "wrote too much" : "timed out");
}

}  // namespace usher
