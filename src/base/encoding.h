#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace usher {

// Fills the start of the buffer and gives the number of bytes, 0 at the end.
using ReadBytes = std::function<Result<size_t>(std::span<char>)>;

// The stream as UTF-8 without a byte order mark. Only a mark makes it UTF-16, as for kubectl.
ReadBytes decode_by_byte_order_mark(ReadBytes read);

// As kubectl's decoder mends text: a sequence that starts well and breaks off is one U+FFFD.
// Stops early once the result is longer than `limit`.
std::string replace_ill_formed_utf8(std::string_view text, size_t limit);

}  // namespace usher
