// JSON as Go reads it, with the line of each value. Go takes integers past 64 bits, bytes that are
// not UTF-8 and half a surrogate pair, which the JSON libraries refuse.
//
// The text is copied once, and strings without escapes point into the copy.

#include <charconv>

#include "base/byte_scan.h"
#include "base/text.h"
#include "base/utf8.h"
#include "document/decimal.h"
#include "document/parse.h"
#include "document/tree_builder.h"

namespace usher {
namespace {

constexpr bool is_high_surrogate(char32_t unit) { return unit >> 10 == 0xD800 >> 10; }
constexpr bool is_low_surrogate(char32_t unit) { return unit >> 10 == 0xDC00 >> 10; }

class JsonReader {
 public:
  // A block of zeros must follow `text`.
  JsonReader(Arena& arena, const ParseOptions& options, std::string_view text)
      : tree_(arena, options), at_(text.begin()), end_(text.end()), line_(options.first_line) {}

  Value read() {
    skip_space();
    if (at_ == end_) fail("there is no value");
    const Value value = read_value();
    skip_space();
    if (at_ != end_) fail("text follows the value");
    return value;
  }

 private:
  [[noreturn, gnu::noinline]] void fail(std::string_view cause) const {
    throw ParseFailure{{concatenate({"invalid JSON: ", cause}), "", line_}, true};
  }

  [[noreturn, gnu::noinline]] void fail_at_punctuation() const {
    fail(at_ == end_ ? "a bracket or brace is never closed"
                     : "a comma, colon, quote or bracket is missing or out of place");
  }

  void skip_space() {
    while (static_cast<unsigned char>(*at_) <= ' ') {
      if (*at_ == '\n') {
        ++line_;
        at_ = find_byte_in_padded(at_ + 1, [](auto c) { return c != ' '; });
      } else if (*at_ == ' ' || *at_ == '\t' || *at_ == '\r') {
        ++at_;
      } else {
        return;
      }
    }
  }

  bool take(char wanted) {
    skip_space();
    if (*at_ != wanted) return false;
    ++at_;
    return true;
  }

  void expect(char wanted) {
    if (!take(wanted)) fail_at_punctuation();
  }

  Value read_value() {
    if (*at_ == '"') return Value::string(read_string());
    if (*at_ == '{') return read_object();
    return *at_ == '[' ? read_array() : read_literal();
  }

  [[gnu::noinline, gnu::flatten]] Value read_object() {
    const TreeBuilder::Open map = tree_.open_map(line_);
    ++at_;
    if (take('}')) return tree_.close_map(map);
    do {
      skip_space();
      if (*at_ != '"') fail_at_punctuation();
      const int line = line_;
      const std::string_view key = read_string();
      expect(':');
      skip_space();
      tree_.add_entry(key, read_value(), line);
    } while (take(','));
    expect('}');
    return tree_.close_map(map);
  }

  [[gnu::noinline, gnu::flatten]] Value read_array() {
    const TreeBuilder::Open list = tree_.open_list(line_);
    ++at_;
    if (take(']')) return tree_.close_list(list);
    do {
      skip_space();
      const int line = line_;
      tree_.add_item(read_value(), line);
    } while (take(','));
    expect(']');
    return tree_.close_list(list);
  }

  // Up to a quote, an escape, a control character or a byte that is not ASCII.
  std::string_view take_plain_text() {
    const char* start = at_;
    at_ = find_byte_in_padded(at_, [](auto c) { return (c == '"') | (c == '\\') | (c < ' '); });
    return {start, at_};
  }

  std::string_view read_string() {
    ++at_;
    const std::string_view plain = take_plain_text();
    const std::string_view text = *at_ == '"' ? plain : read_rest_of_string(plain);
    ++at_;
    return text;
  }

  [[gnu::noinline]] std::string_view read_rest_of_string(std::string_view start) {
    std::string text(start);
    for (; *at_ != '"'; text += take_plain_text()) {
      if (at_ == end_) fail("a string is never closed");
      if (static_cast<unsigned char>(*at_) < ' ') {
        fail("a string holds a raw line break or control character");
      }
      utf8::append(text, *at_ == '\\' ? read_escape() : read_character());
    }
    return tree_.arena().copy(text);
  }

  char32_t read_character() {
    const utf8::Rune rune = utf8::first({at_, end_});
    at_ += rune.size;
    return rune.is_invalid() ? replacement() : rune.code;
  }

  char32_t read_escape() {
    constexpr std::string_view kEscapes = "\"\\/bfnrt";
    constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
    if (const size_t index = kEscapes.find(at_[1]); index != std::string_view::npos) {
      at_ += 2;
      return static_cast<char32_t>(kMeanings[index]);
    }
    const std::optional<char32_t> unit = escaped_unit();
    if (!unit) fail("a string holds a bad escape");
    at_ += kUnitEscapeSize;
    if (!is_high_surrogate(*unit)) return is_low_surrogate(*unit) ? replacement() : *unit;
    const char32_t low = escaped_unit().value_or(0);
    if (!is_low_surrogate(low)) return replacement();
    at_ += kUnitEscapeSize;
    return 0x10000 + ((*unit & 0x3FF) << 10 | (low & 0x3FF));
  }

  std::optional<char32_t> escaped_unit() const {
    unsigned unit = 0;
    const char* end = at_ + kUnitEscapeSize;
    const bool is_escape =
        at_[0] == '\\' && at_[1] == 'u' && std::from_chars(at_ + 2, end, unit, 16).ptr == end;
    return is_escape ? std::optional<char32_t>(unit) : std::nullopt;
  }

  char32_t replacement() {
    if (!std::exchange(has_replaced_, true)) {
      tree_.warn(line_, "text that is not valid Unicode is read as U+FFFD, as kubectl does");
    }
    return utf8::kReplacement;
  }

  [[gnu::noinline]] Value read_literal() {
    const char* start = at_;
    while (is_letter(*at_) || is_digit(*at_) || *at_ == '-' || *at_ == '+' || *at_ == '.') ++at_;
    const std::string_view token(start, at_);
    if (token == "true" || token == "false") return Value::boolean(token == "true");
    if (token == "null") return {};
    if (token.empty() && (at_ == end_ || contains(std::string_view(",:]}"), *at_))) {
      fail_at_punctuation();
    }
    // The token is left out, since it may be a password without its quotes.
    if (!is_number(token)) fail("expected a value; text needs quotes");
    int64_t whole = 0;
    const auto [stop, error] = std::from_chars(start, at_, whole);
    if (error == std::errc() && stop == at_) return Value::integer(whole);
    const std::optional<double> real = parse_decimal(token);
    if (!real) fail("a number is too large");
    return tree_.number(*real);
  }

  static bool is_number(std::string_view text) {
    size_t at = 0;
    const auto take_either = [&](char one, char other) {
      const bool found = at < text.size() && (text[at] == one || text[at] == other);
      at += found ? 1 : 0;
      return found;
    };
    const auto take_digits = [&] {
      const size_t start = at;
      while (at < text.size() && is_digit(text[at])) ++at;
      return at > start;
    };
    take_either('-', '-');
    if (!take_either('0', '0') && !take_digits()) return false;
    if (take_either('.', '.') && !take_digits()) return false;
    if (take_either('e', 'E') && (take_either('+', '-'), !take_digits())) return false;
    return at == text.size();
  }

  static constexpr size_t kUnitEscapeSize = 6;

  TreeBuilder tree_;
  const char* at_;
  const char* const end_;
  int line_;
  bool has_replaced_ = false;
};

}  // namespace

Result<Value> parse_json(Arena& arena, std::string_view text, const ParseOptions& options) {
  const Arena::Mark start = arena.mark();
  Result<Value> value = run_parser(options, [&] {
    char* copy = arena.allocate_array<char>(text.size() + sizeof(ByteBlock));
    std::memset(copy + text.copy(copy, text.size()), 0, sizeof(ByteBlock));
    return JsonReader(arena, options, {copy, text.size()}).read();
  });
  if (!value) arena.rewind(start);
  return value;
}

}  // namespace usher
