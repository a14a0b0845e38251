#pragma once

#include <string>
#include <string_view>

#include "document/splitter.h"

namespace usher {

// The stream as UTF-8 without a byte order mark. Only a mark makes it UTF-16, as for kubectl.
ReadBytes decode_by_byte_order_mark(ReadBytes read);

// As kubectl's decoder mends text: a sequence that starts well and breaks off is one U+FFFD.
std::string replace_ill_formed_utf8(std::string_view text);

}  // namespace usher
