#include "lsp/cursor.h"

#include "base/text.h"

namespace usher::lsp {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestExpression = 100'000;
constexpr size_t kMostLoops = 16;

bool is_in_name(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

// The YAML scalar of an expression.
struct Scalar {
  size_t key;
  size_t value;  // After the colon.
  size_t begin;  // After a quote or a block's header.
  size_t end;    // After the closing quote.
  char quote;
};

// Where the lines that are indented past the key end.
size_t end_of_continuation(std::string_view text, size_t key) {
  const size_t line = text.rfind('\n', key) + 1;
  const size_t indent = std::min(text.find_first_not_of(" -", line), key) - line;
  size_t end = text.find('\n', key);
  while (end != kNone) {
    const size_t first = std::min(text.find_first_not_of(' ', end + 1), text.size() - 1);
    if (first <= end + 1 + indent && text[first] != '\n' && text[first] != '\r') break;
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

size_t closing_quote(std::string_view text, size_t from, char quote) {
  for (size_t at = from; at < text.size(); ++at) {
    const bool is_escape = quote == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
    if (!is_escape && text[at] == quote) return at;
    at += is_escape ? 1 : 0;
  }
  return kNone;
}

std::optional<Scalar> scalar_around(std::string_view text, size_t offset) {
  constexpr std::string_view kKeyEnd = "xpression";
  size_t key = offset;
  size_t colon = kNone;
  while (colon >= offset || text[colon] != ':') {
    key = key == 0 ? kNone : text.rfind(kKeyEnd, key - 1);
    if (key == kNone) return std::nullopt;
    colon = text.find_first_not_of("\"'", key + kKeyEnd.size());
  }
  Scalar scalar = {key, colon + 1, colon + 1, end_of_continuation(text, key), '\0'};
  text = text.substr(0, scalar.end);
  const size_t first = text.find_first_not_of(" \r\n", scalar.value);
  if (first < offset && (text[first] == '|' || text[first] == '>')) {
    scalar.begin = std::min(text.find('\n', first), text.size());
  } else if (first < offset && (text[first] == '"' || text[first] == '\'')) {
    scalar.quote = text[first];
    scalar.begin = first + 1;
    const size_t close = closing_quote(text, scalar.begin, scalar.quote);
    if (close < offset) return std::nullopt;
    if (close != kNone) scalar.end = close + 1;
  }
  const bool is_inside = scalar.begin <= offset && offset <= scalar.end;
  return is_inside && offset - scalar.begin < kLongestExpression ? std::optional(scalar)
                                                                 : std::nullopt;
}

std::string unquoted(std::string_view written, char quote) {
  std::string text;
  for (size_t at = 0; at < written.size(); ++at) {
    const bool is_escape =
        quote != '\0' && written[at] == (quote == '"' ? '\\' : '\'') && at + 1 < written.size();
    at += is_escape ? 1 : 0;
    text += is_escape && contains(std::string_view("nrt"), written[at]) ? ' ' : written[at];
  }
  return text;
}

ManifestPtr policy_around(std::string_view text, const Scalar& scalar) {
  const size_t start = text.rfind("\n---", scalar.key) + 1;
  const std::string_view value = text.substr(scalar.value, scalar.end - scalar.value);
  const std::string whole =
      concatenate({std::string(std::ranges::count(text.substr(0, start), '\n'), '\n'),
                   text.substr(start, scalar.value - start), " \"true\"",
                   std::string(std::ranges::count(value, '\n'), '\n'),
                   text.substr(scalar.end, text.find("\n---", scalar.end) - scalar.end)});
  const Result<ParsedManifests> parsed = parse_manifests(whole, "");
  const auto line = std::ranges::count(text.substr(0, scalar.key), '\n') + 1;
  ManifestPtr found;
  for (const ManifestPtr& manifest : parsed ? parsed->manifests : std::vector<ManifestPtr>()) {
    if (manifest->line() <= line) found = manifest;
  }
  return found;
}

// Follows brackets, and within each the last chain of selections and calls.
class ChainFinder {
 public:
  struct Level {
    size_t open;
    size_t chain = kNone;
  };

  explicit ChainFinder(std::string_view source) : source_(source) {}

  // False if the source ends within a string or a comment.
  bool scan() {
    for (size_t at = 0; at < source_.size(); ++at) {
      const char c = source_[at];
      if (c == '"' || c == '\'') {
        start_chain(at);
        for (++at; at < source_.size() && source_[at] != c; ++at) at += source_[at] == '\\' ? 1 : 0;
        if (at >= source_.size()) return false;
      } else if (source_.substr(at).starts_with("//")) {
        at = source_.find('\n', at);
        if (at == kNone) return false;
      } else if (is_in_name(c) || c == '(' || c == '[' || c == '{') {
        start_chain(at);
        if (!is_in_name(c)) levels.push_back({at});
      } else if (c == ')' || c == ']' || c == '}') {
        if (levels.size() > 1) levels.pop_back();
      } else if (!contains(std::string_view(". \t\r\n"), c) &&
                 !source_.substr(0, at + 1).ends_with(".?")) {
        levels.back().chain = kNone;
      }
      if (ends_with_in(at)) levels.back().chain = kNone;
    }
    return true;
  }

  std::string_view chain_before(size_t level, size_t end) const {
    const size_t start = levels[level].chain;
    return start >= end ? "" : trim_space(source_.substr(start, end - start));
  }

  std::vector<Level> levels = {{kNone}};

 private:
  void start_chain(size_t at) { levels.back().chain = std::min(levels.back().chain, at); }

  // The one operator that is a word.
  bool ends_with_in(size_t at) const {
    return at >= 3 && !is_in_name(source_[at]) && source_.substr(at - 2, 2) == "in" &&
           !is_in_name(source_[at - 3]) && source_[at - 3] != '.' && source_[at] == ' ';
  }

  std::string_view source_;
};

std::optional<Cursor::Loop> loop_of(std::string_view call, std::string_view arguments) {
  constexpr std::string_view kMacros =
      "all exists exists_one existsOne filter map optFlatMap optMap sortBy transformList "
      "transformMap transformMapEntry";
  const size_t dot = call.rfind('.');
  if (dot == kNone || !contains(split(kMacros, ' '), trim_space(call.substr(dot + 1))))
    return std::nullopt;
  Cursor::Loop loop = {std::string(call.substr(0, dot)),
                       std::string(trim_space(call.substr(dot + 1)))};
  const std::vector<std::string_view> parts = split(arguments, ',');
  for (size_t i = 0; i + 1 < parts.size() && i < 2; ++i) {
    const std::string_view name = trim_space(parts[i]);
    if (name.empty() || !std::ranges::all_of(name, is_in_name)) break;
    loop.variables.emplace_back(name);
  }
  return loop.variables.empty() ? std::nullopt : std::optional(std::move(loop));
}

}  // namespace

std::optional<Cursor> cursor_at(std::string_view content, size_t offset) {
  const std::optional<Scalar> scalar = scalar_around(content, offset);
  if (!scalar) return std::nullopt;
  size_t begin = offset;
  size_t end = offset;
  while (begin > scalar->begin && is_in_name(content[begin - 1])) --begin;
  while (end < content.size() && is_in_name(content[end])) ++end;
  const std::string source =
      unquoted(content.substr(scalar->begin, begin - scalar->begin), scalar->quote);
  ChainFinder finder(source);
  if (!finder.scan()) return std::nullopt;

  Cursor cursor = {
      .policy = policy_around(content, *scalar),
      .key_line = static_cast<int>(std::ranges::count(content.substr(0, scalar->key), '\n')) + 1,
      .word = std::string(content.substr(begin, end - begin)),
      .is_called = content.substr(end).starts_with('(')};
  for (size_t level = 1; level < finder.levels.size() && cursor.loops.size() < kMostLoops;
       ++level) {
    const size_t open = finder.levels[level].open;
    if (auto loop = loop_of(finder.chain_before(level - 1, open),
                            std::string_view(source).substr(open + 1))) {
      cursor.loops.push_back(*std::move(loop));
    }
  }
  std::string_view chain = finder.chain_before(finder.levels.size() - 1, source.size());
  if (chain.ends_with(".?")) chain.remove_suffix(1);
  if (chain.ends_with('.')) cursor.receiver = chain.substr(0, chain.size() - 1);
  return cursor;
}

}  // namespace usher::lsp
