#pragma once

#include <string>
#include <string_view>

namespace usher {

// Escapes every byte but letters, digits and `marks`.
std::string percent_encode(std::string_view text, std::string_view marks);

}  // namespace usher
