#include "base/result.h"

namespace usher {

std::string Diagnostic::to_string() const {
  if (file.empty()) return line > 0 ? fmt::format("line {}: {}", line, message) : message;
  if (line > 0) return fmt::format("{}:{}: {}", file, line, message);
  return fmt::format("{}: {}", file, message);
}

}  // namespace usher
