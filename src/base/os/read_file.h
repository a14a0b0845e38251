#pragma once

#include <string>

#include "base/result.h"

namespace usher {

// All of a small text file or a pipe, such as a key or a token; up to 16 MiB. A byte order mark is
// heeded and dropped.
Result<std::string> read_file(const std::string& path);
// The same, where "-" means standard input.
Result<std::string> read_file_or_input(const std::string& path);

}  // namespace usher
