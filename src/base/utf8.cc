#include "base/utf8.h"

#include <algorithm>
#include <iterator>

#include "base/byte_scan.h"

namespace usher::utf8 {
namespace {

// Where runs of printable and unprintable code points start, in turn.
constexpr char32_t kPrintableEdges[] = {
#include "base/printable_edges.inc"
};

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
bool is_scalar(char32_t code) { return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF); }

}  // namespace

Rune first(std::string_view text) {
  constexpr Rune kInvalid = {kReplacement, 1};
  constexpr char32_t kSmallestOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return kInvalid;
  char32_t code = lead & (0x7FU >> size);
  for (size_t i = 1; i < size; ++i) {
    if (!is_continuation(text[i])) return kInvalid;
    code = code << 6 | (text[i] & 0x3F);
  }
  return code >= kSmallestOfSize[size] && is_scalar(code) ? Rune{code, size} : kInvalid;
}

Rune last(std::string_view text) {
  size_t size = 1;
  while (size < std::min<size_t>(4, text.size()) && is_continuation(text[text.size() - size])) {
    ++size;
  }
  const Rune rune = first(text.substr(text.size() - size));
  return rune.size == size ? rune : Rune{kReplacement, 1};
}

void append(std::string& out, char32_t code) {
  if (!is_scalar(code)) code = kReplacement;
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) {
    out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
  }
}

size_t ascii_prefix(std::string_view text) {
  return find_rare_byte(text, [](auto c) { return c < 0; });
}

size_t valid_prefix(std::string_view text) {
  size_t at = 0;
  while ((at += ascii_prefix(text.substr(at))) < text.size()) {
    const Rune rune = first(text.substr(at));
    if (rune.is_invalid()) break;
    at += rune.size;
  }
  return at;
}

std::string replace_invalid(std::string_view text) {
  std::string out;
  for (size_t valid = 0; (valid = valid_prefix(text)) < text.size();) {
    out += text.substr(0, valid);
    append(out, kReplacement);
    text.remove_prefix(valid + 1);
  }
  out += text;
  return out;
}

size_t length(std::string_view text) {
  size_t count = ascii_prefix(text);
  for (size_t at = count; at < text.size(); at += first(text.substr(at)).size) ++count;
  return count;
}

size_t offset_of(std::string_view text, size_t index) {
  size_t at = ascii_prefix(text.substr(0, index));
  for (index -= at; index > 0 && at < text.size(); --index) at += first(text.substr(at)).size;
  return at;
}

bool is_space(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
         code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

bool is_printable(char32_t code) {
  const auto* edge = std::upper_bound(std::begin(kPrintableEdges), std::end(kPrintableEdges), code);
  return (edge - std::begin(kPrintableEdges)) % 2 == 1;
}

}  // namespace usher::utf8
