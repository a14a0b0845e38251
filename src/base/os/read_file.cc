#include "base/os/read_file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/encoding.h"

namespace usher {
namespace {

// `file` is null if opening it has just failed.
Result<std::string> read_whole(FILE* file, const std::string& path) {
  constexpr size_t kLargest = size_t{16} << 20;
  const auto cannot_read = [&path] {
    return Diagnostic{"cannot read: " + std::generic_category().message(errno), path};
  };
  if (!file) return cannot_read();
  const ReadBytes read = decode_by_byte_order_mark([&](std::span<char> buffer) -> Result<size_t> {
    const size_t size = std::fread(buffer.data(), 1, buffer.size(), file);
    if (std::ferror(file) != 0) return cannot_read();
    return size;
  });
  std::string text;
  char buffer[8192];
  while (text.size() <= kLargest) {
    const Result<size_t> size = read(buffer);
    if (!size) return size.error();
    if (*size == 0) return text;
    text.append(buffer, *size);
  }
  return Diagnostic{"the file is over 16 MiB", path};
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  return read_whole(file.get(), path);
}

Result<std::string> read_file_or_input(const std::string& path) {
  return path == "-" ? read_whole(stdin, "<stdin>") : read_file(path);
}

}  // namespace usher
