#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// UTF-8 as Go reads it: each byte that starts no valid sequence counts as one U+FFFD.
namespace usher::utf8 {

inline constexpr char32_t kReplacement = 0xFFFD;

struct Rune {
  char32_t code;
  size_t size;  // In bytes.

  bool is_invalid() const { return code == kReplacement && size == 1; }
};

// The first and the last code point of a text that is not empty.
Rune first(std::string_view text);
Rune last(std::string_view text);

// Surrogates and codes past U+10FFFF are written as U+FFFD.
void append(std::string& out, char32_t code);

// The length of the longest start that is ASCII, or valid UTF-8.
size_t ascii_prefix(std::string_view text);
size_t valid_prefix(std::string_view text);

inline bool is_ascii(std::string_view text) { return ascii_prefix(text) == text.size(); }
inline bool is_valid(std::string_view text) { return valid_prefix(text) == text.size(); }

std::string replace_invalid(std::string_view text);

// The number of code points.
size_t length(std::string_view text);

// The byte offset of code point `index`, or the text's size if it has no more.
size_t offset_of(std::string_view text, size_t index);

// Go's unicode.IsSpace and unicode.IsPrint.
bool is_space(char32_t code);
bool is_printable(char32_t code);

}  // namespace usher::utf8
