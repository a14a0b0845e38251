#include "lsp/framing.h"

#include <charconv>

#include "base/text.h"

namespace usher::lsp {

Result<std::optional<std::string>> Framing::next() {
  constexpr size_t kLongestHeader = 4096;
  constexpr std::string_view kLengthField = "content-length:";
  const size_t end = std::string_view(pending_).substr(0, kLongestHeader).find("\r\n\r\n");
  if (end == std::string::npos) {
    if (pending_.size() < kLongestHeader) return std::optional<std::string>();
    return failure("a message's header is longer than {} bytes", kLongestHeader);
  }
  size_t size = SIZE_MAX;
  const std::string header = to_lower(pending_.substr(0, end));
  for (const std::string_view line : split(header, '\n')) {
    if (!line.starts_with(kLengthField)) continue;
    const std::string_view digits = trim_space(line.substr(kLengthField.size()));
    std::from_chars(digits.data(), digits.data() + digits.size(), size);
  }
  if (size > kLargestMessage) {
    return failure("a message has no Content-Length, or one over {} MiB", kLargestMessage >> 20);
  }
  const size_t start = end + 4;
  if (pending_.size() - start < size) return std::optional<std::string>();
  std::optional body = pending_.substr(start, size);
  pending_.erase(0, start + size);
  return body;
}

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

}  // namespace usher::lsp
