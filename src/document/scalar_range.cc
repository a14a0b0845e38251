#include "document/scalar_range.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace usher {
namespace {

using Style = ScalarRange::Style;

constexpr std::string_view kBlanks = " \t\r\n";

// Folding adds and drops only white space, so the other characters stand in the source in order.
class ScalarWalk {
 public:
  ScalarWalk(std::string_view text, size_t at, Style style) : text_(text), at_(at), style_(style) {}

  // Passes the source of the first character of `rest`. Gives its size there, or 0 on a mismatch.
  size_t take(std::string_view rest) {
    skip_blanks();
    start_ = at_;
    const std::string_view source = text_.substr(std::min(at_, text_.size()));
    if (style_ == Style::kDoubleQuoted && source.starts_with('\\') && source.size() > 1) {
      const size_t size = utf8::first(rest).size;
      const size_t digits = source[1] == 'x' ? 2 : source[1] == 'u' ? 4 : source[1] == 'U' ? 8 : 0;
      at_ += (2 + digits) * (digits == 4 && size == 4 ? 2 : 1);
      return size;
    }
    at_ += style_ == Style::kSingleQuoted && rest[0] == '\'' ? 2 : 1;
    return source.starts_with(rest[0]) ? 1 : 0;
  }

  size_t start() const { return start_; }
  size_t end() const { return std::min(at_, text_.size()); }

 private:
  void skip_blanks() {
    for (; at_ + 1 < text_.size(); ++at_) {
      const bool is_escaped_blank = style_ == Style::kDoubleQuoted && text_[at_] == '\\' &&
                                    contains(std::string_view("nrt \t\r\n"), text_[at_ + 1]);
      if (!is_escaped_blank && !contains(kBlanks, text_[at_])) return;
      at_ += is_escaped_blank ? 1 : 0;
    }
  }

  std::string_view text_;
  size_t at_;
  size_t start_ = 0;
  Style style_;
};

// From the colon after a key: past comments, an anchor and a tag.
std::pair<size_t, Style> start_of_value(std::string_view text, size_t colon) {
  size_t at = text.find_first_not_of(kBlanks, colon + 1);
  while (at != text.npos && (text[at] == '#' || text[at] == '&' || text[at] == '!')) {
    at = text.find_first_not_of(kBlanks, text.find_first_of(text[at] == '#' ? "\n" : kBlanks, at));
  }
  if (at == text.npos) return {text.size(), Style::kPlain};
  if (text[at] == '|' || text[at] == '>') return {text.find('\n', at), Style::kBlock};
  if (text[at] == '\'') return {at + 1, Style::kSingleQuoted};
  if (text[at] == '"') return {at + 1, Style::kDoubleQuoted};
  return {at, contains(text.substr(0, colon), '{') ? Style::kPlainInFlow : Style::kPlain};
}

// The bytes of `text` that hold those of the scalar; none if it is another scalar.
std::optional<std::pair<size_t, size_t>> walk_scalar(ScalarWalk walk, std::string_view scalar,
                                                     size_t begin, size_t end) {
  std::optional<size_t> from;
  size_t to = 0;
  for (size_t i = scalar.find_first_not_of(kBlanks); i < scalar.size();) {
    const size_t size = walk.take(scalar.substr(i));
    if (size == 0) return std::nullopt;
    if (!from && i + size > begin) from = walk.start();
    if (i < end) to = walk.end();
    i = scalar.find_first_not_of(kBlanks, i + size);
  }
  return std::pair(from.value_or(walk.end()), std::max(to, from.value_or(walk.end())));
}

}  // namespace

std::optional<std::string> ScalarRange::written(std::string_view text) const {
  const bool is_plain = style == Style::kPlain || style == Style::kPlainInFlow;
  if (style == Style::kNotFound || contains(text, '\n') ||
      (style == Style::kPlainInFlow && text.find_first_of(",[]{}?") != text.npos) ||
      (is_plain && (text.find(": ") != text.npos || text.find(" #") != text.npos))) {
    return std::nullopt;
  }
  std::string out;
  for (const char c : text) {
    if (style == Style::kSingleQuoted && c == '\'') out += '\'';
    if (style == Style::kDoubleQuoted && (c == '"' || c == '\\')) out += '\\';
    out += c;
  }
  return out;
}

ScalarRange find_in_scalar(std::string_view text, int line, std::string_view key,
                           std::string_view scalar, size_t begin, size_t end) {
  const auto place_of = [&](size_t at) {
    const std::string_view before = text.substr(0, at);
    return std::pair(line + static_cast<int>(std::ranges::count(before, '\n')),
                     static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1);
  };
  // In flow style a line may have the key several times.
  const std::string_view first_line = text.substr(0, text.find('\n'));
  for (size_t at = 0; (at = first_line.find(key, at)) != text.npos; at += key.size()) {
    const size_t colon = first_line.find_first_not_of("\"' ", at + key.size());
    if (colon == text.npos || text[colon] != ':') continue;
    const auto [start, style] = start_of_value(text, colon);
    const auto found = walk_scalar({text, std::min(start, text.size()), style}, scalar, begin, end);
    if (!found) continue;
    const auto [first, first_column] = place_of(found->first);
    const auto [last, last_column] = place_of(found->second);
    return {{first, first_column, last, last_column}, style};
  }
  return {};
}

}  // namespace usher
