#include "base/read_file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace usher {

Result<std::string> read_file(const std::string& path) {
  constexpr size_t kLargest = size_t{16} << 20;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string text;
  char buffer[8192];
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    text.append(buffer, std::fread(buffer, 1, sizeof buffer, file.get()));
    if (text.size() > kLargest) return Diagnostic{"the file is over 16 MiB", path};
  }
  if (!file || std::ferror(file.get())) {
    return Diagnostic{"cannot read: " + std::generic_category().message(errno), path};
  }
  return text;
}

}  // namespace usher
