#include "base/go_format.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/byte_scan.h"
#include "base/utf8.h"

namespace usher::go {
namespace {

// The shortest digits, in exponent form unless the exponent lies in [lowest, highest].
template <typename Float>
std::string shortest(Float value, int lowest, int highest) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "+Inf" : "-Inf";
  char buffer[32];
  std::string text(
      buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::scientific).ptr);
  const size_t mark = text.find('e');
  const int exponent = std::stoi(text.substr(mark + 1));
  if (exponent < lowest || exponent > highest) return text;

  std::string digits = text.substr(0, mark);
  std::erase_if(digits, [](char c) { return c == '.' || c == '-'; });
  if (exponent < 0) digits.insert(0, static_cast<size_t>(-exponent), '0');
  const size_t whole = exponent < 0 ? 1 : static_cast<size_t>(exponent) + 1;
  if (digits.size() > whole) {
    digits.insert(whole, ".");
  } else {
    digits.resize(whole, '0');
  }
  return std::signbit(value) ? "-" + digits : digits;
}

// The letter after the backslash, if `code` is one of `codes`; else 0.
char escape_letter(char32_t code, std::string_view codes) {
  constexpr std::string_view kCodes = "\"\\\b\f\n\r\t\a\v";
  constexpr std::string_view kLetters = "\"\\bfnrtav";
  if (code >= 0x80 || codes.find(static_cast<char>(code)) == std::string_view::npos) return 0;
  return kLetters[kCodes.find(static_cast<char>(code))];
}

constexpr auto kMayNeedJsonEscape = [](auto c) {
  return (c < ' ') | (c == 0x7F) | (c == '"') | (c == '\\');
};
constexpr auto kMayNeedHtmlEscape = [](auto c) {
  return kMayNeedJsonEscape(c) | (c == '<') | (c == '>') | (c == '&');
};

bool needs_json_escape(utf8::Rune rune, JsonEscape escape) {
  const char32_t code = rune.code;
  if (code < ' ' || code == 0x2028 || code == 0x2029 || rune.is_invalid()) return true;
  if (escape == JsonEscape::kHtml) return code == '<' || code == '>' || code == '&';
  return code >= 0x7F && code < 0xA0;
}

size_t plain_json_prefix(std::string_view text, JsonEscape escape) {
  return escape == JsonEscape::kHtml ? find_byte_where(text, kMayNeedHtmlEscape)
                                     : find_byte_where(text, kMayNeedJsonEscape);
}

}  // namespace

std::string quote(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const utf8::Rune rune = utf8::first(text);
    const auto code = static_cast<unsigned>(rune.code);
    if (const char letter = escape_letter(code, "\"\\\b\f\n\r\t\a\v")) {
      out += {'\\', letter};
    } else if (rune.is_invalid() || code < ' ' || code == 0x7F) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (utf8::is_printable(code)) {
      out += text.substr(0, rune.size);
    } else {
      out += code < 0x10000 ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code);
    }
    text.remove_prefix(rune.size);
  }
  out += '"';
  return out;
}

std::string format_g(double value) { return shortest(value, -4, 5); }
std::string format_g(float value) { return shortest(value, -4, 5); }

void append_json_number(std::string& out, double value) {
  std::string text = shortest(value, -6, 20);
  if (const size_t padded = text.find("e-0"); padded != std::string::npos) {
    text.erase(padded + 2, 1);
  }
  out += text;
}

bool copy_plain_json(std::string_view text, JsonEscape escape, char* to) {
  return escape == JsonEscape::kHtml ? !copy_and_test(text, to, kMayNeedHtmlEscape)
                                     : !copy_and_test(text, to, kMayNeedJsonEscape);
}

void append_json_string(std::string& out, std::string_view text, JsonEscape escape) {
  out += '"';
  while (true) {
    const size_t plain = plain_json_prefix(text, escape);
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const utf8::Rune rune = utf8::first(text.substr(plain));
    if (const char letter = escape_letter(rune.code, "\"\\\b\f\n\r\t")) {
      out += {'\\', letter};
    } else if (needs_json_escape(rune, escape)) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(rune.code));
    } else {
      out += text.substr(plain, rune.size);
    }
    text.remove_prefix(plain + rune.size);
  }
  out += '"';
}

}  // namespace usher::go
