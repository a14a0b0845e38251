#pragma once

#include <cstring>
#include <string_view>

namespace usher::cel {

// As std::string_view::find, but in linear time whatever the texts.
inline size_t find_text(std::string_view text, std::string_view part, size_t from = 0) {
  if (part.size() <= 16 || from >= text.size()) return text.find(part, from);
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

}  // namespace usher::cel
