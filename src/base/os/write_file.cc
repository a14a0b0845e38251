#include "base/os/write_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace usher {
namespace {

Diagnostic cannot_write(const std::string& path, std::error_code error) {
  return {"cannot write it: " + error.message(), path};
}

std::error_code write_new_file(const std::string& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "wxe");
  if (!file) return {errno, std::generic_category()};
  const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && is_written) return {};
  const std::error_code error(errno, std::generic_category());
  unlink(path.c_str());
  return error;
}

}  // namespace

Result<> create_file(const std::string& path, std::string_view text) {
  if (const std::error_code error = write_new_file(path, text)) return cannot_write(path, error);
  return {};
}

Result<> replace_file(const std::string& path, std::string_view text) {
  std::error_code error;
  // A link keeps pointing at the file.
  const std::string real = std::filesystem::weakly_canonical(path, error);
  const std::string draft = real + ".new-" + std::to_string(getpid());
  if (!error) error = write_new_file(draft, text);
  if (error) return cannot_write(path, error);
  std::filesystem::rename(draft, real, error);
  if (!error) return {};
  unlink(draft.c_str());
  return cannot_write(path, error);
}

int open_for_appending(const std::string& path, int more_flags) {
  if (path == "/dev/stdout" || path == "/dev/stderr") {
    return fcntl(path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  }
  return open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | more_flags, 0666);
}

}  // namespace usher
