#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace usher {

// Fails if the path is taken.
Result<> create_file(const std::string& path, std::string_view text);

// Whatever happens, the file has either its old text or the whole of the new.
Result<> replace_file(const std::string& path, std::string_view text);

// A descriptor that appends, or -1 and errno. /dev/stdout and /dev/stderr give a copy of the
// process's own: opening them anew fails for a socket or another user's pipe, and in a file the
// process's other output would write over these lines.
int open_for_appending(const std::string& path, int more_flags = 0);

}  // namespace usher
