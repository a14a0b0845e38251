#include "lsp/text.h"

#include <filesystem>

#include "base/percent.h"
#include "base/text.h"
#include "base/utf8.h"
#include "document/builder.h"
#include "formats/url_syntax.h"

namespace usher::lsp {
namespace {

constexpr std::string_view kFileScheme = "file://";

int units_of(const utf8::Rune& rune) { return rune.size == 4 ? 2 : 1; }

}  // namespace

Text::Text(std::string content) : content_(std::move(content)), line_starts_{0} {
  for (size_t at = 0; (at = content_.find('\n', at)) != std::string::npos;) {
    line_starts_.push_back(++at);
  }
}

std::string_view Text::line(int number) const {
  if (number < 1 || number > std::ssize(line_starts_)) return {};
  const std::string_view rest = std::string_view(content_).substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

size_t Text::offset_of(Value position) const {
  const auto count = [&](Key field) {
    return position[field].is_int() ? position[field].as_int() : 0;
  };
  const int64_t index = count("line");
  if (index < 0 || index >= std::ssize(line_starts_)) return content_.size();
  const std::string_view text = line(static_cast<int>(index) + 1);
  size_t at = 0;
  for (int64_t units = count("character"); units > 0 && at < text.size();) {
    const utf8::Rune rune = utf8::first(text.substr(at));
    units -= units_of(rune);
    at += rune.size;
  }
  return line_starts_[index] + at;
}

Value Text::range_of(TextRange range, Arena& arena) const {
  const auto position = [&](int number, int column) {
    int64_t units = 0;
    for (std::string_view rest = line(number).substr(0, std::max(column, 1) - 1); !rest.empty();) {
      const utf8::Rune rune = utf8::first(rest);
      units += units_of(rune);
      rest.remove_prefix(rune.size);
    }
    return make_map(arena, {{"line", Value::integer(std::max(number, 1) - 1)},
                            {"character", Value::integer(units)}});
  };
  return make_map(arena, {{"start", position(range.line, range.column)},
                          {"end", position(range.end_line, range.end_column)}});
}

TextRange Text::range_at(int number, int column, std::string_view key) const {
  number = std::max(number, 1);
  const std::string_view text = line(number);
  size_t begin = std::min(text.find_first_not_of(" -"), text.size());
  size_t end = text.size();
  if (column > 0) {
    const auto is_in_word = [&](size_t at) {
      return at < text.size() && (is_letter(text[at]) || is_digit(text[at]) || text[at] == '_');
    };
    // CEL points at a call's bracket, and at a field's dot.
    begin = end = std::min<size_t>(column - 1, text.size());
    const bool is_call = text.substr(begin).starts_with('(');
    while (is_call && begin > 0 && is_in_word(begin - 1)) --begin;
    if (begin == end && end < text.size()) end += utf8::first(text.substr(end)).size;
    while (!is_call && is_in_word(end)) ++end;
  } else if (const size_t found = text.find(key);
             !key.empty() && found != text.npos && text.find(key, found + 1) == text.npos) {
    begin = found;
    if (contains(text.substr(0, found), '{')) end = std::min(text.find_first_of(",}", found), end);
  }
  return {number, static_cast<int>(begin) + 1, number, static_cast<int>(end) + 1};
}

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with(kFileScheme)) return std::string(uri);
  // In a path a plus sign stands for itself.
  const std::string_view rest = uri.substr(kFileScheme.size());
  const std::string escaped =
      join(split(rest.substr(std::min(rest.find('/'), rest.size())), '+'), "%2B");
  const std::string path = formats::unescape_query_part(escaped).value_or(escaped);
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored).string();
}

std::string uri_of_path(std::string_view path) {
  if (!path.starts_with('/')) return std::string(path);
  return concatenate({kFileScheme, percent_encode(path, "/-._~")});
}

}  // namespace usher::lsp
