#pragma once

#include <fmt/core.h>

#include "usher/result.h"

namespace usher {

// A failure with no place yet; the caller that knows the file and line adds them.
template <typename... Args>
Diagnostic failure(fmt::format_string<Args...> format, Args&&... args) {
  return {fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace usher
