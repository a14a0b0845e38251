#include "base/percent.h"

#include <fmt/core.h>

#include "base/text.h"

namespace usher {

std::string percent_encode(std::string_view text, std::string_view marks) {
  std::string out;
  for (const char c : text) {
    if (is_letter(c) || is_digit(c) || contains(marks, c)) {
      out += c;
    } else {
      out += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return out;
}

}  // namespace usher
