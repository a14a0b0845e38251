#include <unistd.h>

#include <csignal>
#include <exception>

#include "cli/command.h"
#include "cli/memory_cap.h"

int main(int argc, char** argv) {
  using usher::cli::ExitStatus;
  // A closed pipe then shows as a failed write, like a full disk.
  std::signal(SIGPIPE, SIG_IGN);
  usher::cli::fit_allocator_to_memory_cap();
  usher::cli::Console console(STDOUT_FILENO, STDERR_FILENO);
  ExitStatus status = ExitStatus::kUndecided;
  try {
    status = usher::cli::run_command_line({argv, static_cast<size_t>(argc)}, console);
  } catch (const std::bad_alloc&) {
    console.error({"there is not enough memory"});
  } catch (const std::exception& failure) {
    console.error({failure.what()});
  }
  return static_cast<int>(console.finish() ? status : ExitStatus::kUndecided);
}
