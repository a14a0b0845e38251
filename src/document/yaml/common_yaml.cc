// Recursive descent over block and flow collections, scalars on one line, and `|` and `>` scalars.
// It gives up at anchors, tags, merge keys, keys that are not text, other scalars of several lines,
// tabs, and carriage returns other than in CRLF.
//
// The text is copied once, and strings point into the copy. Unescaping and folding only ever
// shorten a scalar, so they are done in place.

#include "document/yaml/common_yaml.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/byte_scan.h"
#include "base/utf8.h"
#include "document/tree_builder.h"
#include "document/yaml/yaml_scalar.h"

namespace usher {
namespace {

struct UncommonYaml {};

// libyaml looks no further than 1,024 characters for a key's colon.
constexpr ptrdiff_t kLongestCommonKey = 1000;

constexpr auto kIsYamlIndicator = [] {
  std::array<bool, 256> indicators{true};
  for (const char c : std::string_view("-?:,[]{}#&*!|>'\"%@`\n")) {
    indicators[static_cast<unsigned char>(c)] = true;
  }
  return indicators;
}();

// Copies the text with LF for CRLF, and gives the copy's end. Null unless all is printable, and
// nothing else is a line break to YAML.
char* copy_common_characters(std::string_view text, char* to) {
  while (true) {
    const size_t plain =
        find_rare_byte(text, [](auto c) { return ((c < ' ') & (c != '\n')) | (c == 0x7F); });
    to += text.copy(to, plain);
    text.remove_prefix(plain);
    if (text.empty()) return to;
    if (text.starts_with("\r\n")) {
      text.remove_prefix(1);
      continue;
    }
    const utf8::Rune rune = utf8::first(text);
    const char32_t code = rune.code;
    if (rune.is_invalid() || code < 0xA0 || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
        code == 0xFFFE || code == 0xFFFF) {
      return nullptr;
    }
    to += text.copy(to, rune.size);
    text.remove_prefix(rune.size);
  }
}

class CommonYamlReader {
 public:
  // `text` ends in a line break and then a block of zeros.
  CommonYamlReader(Arena& arena, const ParseOptions& options, char* text)
      : tree_(arena, options), at_(text), line_(options.first_line) {}

  Value read() {
    find_content();
    if (indent_ == kEnd) return {};
    const Value root = read_block(kEnd);
    require(indent_ == kEnd && (root.is_map() || root.is_list()));
    return root;
  }

 private:
  static constexpr ptrdiff_t kEnd = -1;

  enum class Context : bool { kBlock, kFlow };

  struct Scalar {
    std::string_view text;
    bool is_plain;
  };

  static void require(bool is_common) {
    if (!is_common) [[unlikely]] {
      give_up();
    }
  }
  [[noreturn, gnu::noinline]] static void give_up() { throw UncommonYaml(); }
  static bool is_gap(char c) { return c == ' ' || c == '\n'; }
  static char* after_spaces(char* from) {
    return find_byte_in_padded(from, [](auto c) { return c != ' '; });
  }
  static char* line_end(char* from) {
    return find_byte_in_padded(from, [](auto c) { return c == '\n'; });
  }

  bool at_dash() const { return at_[0] == '-' && is_gap(at_[1]); }
  bool at_colon() const { return at_[0] == ':' && is_gap(at_[1]); }
  bool at_line_end() const { return at_[0] == '\n' || (at_[0] == '#' && at_[-1] == ' '); }
  void skip_spaces() {
    char* at = at_;  // Else each step is stored, in case it changes the text.
    while (*at == ' ') ++at;
    at_ = at;
  }

  // From the start of a line, past blank lines and comments.
  [[gnu::always_inline]] void find_content() {
    char* start = at_;
    char* content = after_spaces(start);
    for (; *content == '\n' || *content == '#'; ++line_) {
      start = line_end(content) + 1;
      content = after_spaces(start);
    }
    line_start_ = start;
    at_ = content;
    indent_ = *content == '\0' ? kEnd : content - start;
    if (content != start) return;
    const std::string_view marker(content, 3);
    require(marker != "---" && marker != "...");
  }

  void leave_line() {
    if (*at_ != '\n') {
      skip_spaces();
      require(at_line_end());
      at_ = line_end(at_);
    }
    ++at_;
    ++line_;
  }

  void next_line() {
    leave_line();
    find_content();
  }

  // A node where a block collection may start, within one at column `parent`. Like all that read in
  // block context, it stops at the content of a later line.
  [[gnu::noinline, gnu::flatten]] Value read_block(ptrdiff_t parent) {
    const ptrdiff_t column = at_ - line_start_;
    if (at_dash()) return read_block_list(column);
    if (*at_ == '[' || *at_ == '{' || *at_ == '|' || *at_ == '>') return read_inline(parent);
    const char* start = at_;
    const Scalar scalar = read_scalar<Context::kBlock>();
    if (at_colon()) return read_block_map(column, as_key(scalar, start));
    next_line();
    return as_value(scalar);
  }

  // A node that follows its key on one line.
  Value read_inline(ptrdiff_t parent) {
    if (*at_ == '|' || *at_ == '>') return read_block_scalar(parent);
    const Value value =
        *at_ == '[' || *at_ == '{' ? read_flow() : as_value(read_scalar<Context::kBlock>());
    next_line();
    return value;
  }

  [[gnu::noinline, gnu::flatten]] Value read_block_list(ptrdiff_t column) {
    const TreeBuilder::Open list = tree_.open_list(line_);
    do {
      int line = line_;
      ++at_;
      skip_spaces();
      bool has_item = !at_line_end();
      if (!has_item) {
        next_line();
        has_item = indent_ > column;
      }
      if (has_item) line = line_;
      tree_.add_item(has_item ? read_block(column) : Value(), line);
    } while (indent_ == column && at_dash());
    require(indent_ <= column);
    return tree_.close_list(list);
  }

  // Starts at the colon after the first key.
  Value read_block_map(ptrdiff_t column, std::string_view key) {
    const TreeBuilder::Open map = tree_.open_map(line_);
    while (true) {
      const int line = line_;
      tree_.add_entry(key, read_after_colon(column), line);
      if (indent_ != column) break;
      key = read_key<Context::kBlock>();
    }
    require(indent_ < column);
    return tree_.close_map(map);
  }

  Value read_after_colon(ptrdiff_t column) {
    ++at_;
    skip_spaces();
    if (!at_line_end()) return read_inline(column);
    next_line();
    if (indent_ > column) return read_block(column);
    return indent_ == column && at_dash() ? read_block_list(column) : Value();
  }

  void skip_flow_gap() {
    skip_spaces();
    if (at_line_end()) next_line();
  }

  [[gnu::always_inline]] Value read_flow() {
    if (*at_ == '[') return read_flow_list();
    return *at_ == '{' ? read_flow_map() : as_value(read_scalar<Context::kFlow>());
  }

  // Starts at the opening bracket, and stops after the closing one.
  template <typename ReadChild>
  void read_flow_children(char closing, ReadChild read_child) {
    do {
      ++at_;
      skip_flow_gap();
      if (*at_ == closing) break;
      read_child(line_);
      skip_flow_gap();
    } while (*at_ == ',');
    require(*at_ == closing);
    ++at_;
  }

  [[gnu::noinline, gnu::flatten]] Value read_flow_list() {
    const TreeBuilder::Open list = tree_.open_list(line_);
    read_flow_children(']', [this](int line) { tree_.add_item(read_flow(), line); });
    return tree_.close_list(list);
  }

  [[gnu::noinline, gnu::flatten]] Value read_flow_map() {
    const TreeBuilder::Open map = tree_.open_map(line_);
    read_flow_children('}', [this](int line) {
      const std::string_view key = read_key<Context::kFlow>();
      ++at_;
      skip_flow_gap();
      tree_.add_entry(key, read_flow(), line);
    });
    return tree_.close_map(map);
  }

  // Stops at its colon.
  template <Context kContext>
  std::string_view read_key() {
    // Most keys are one word, and need none of the general rules.
    char* end =
        find_byte_in_padded(at_, [](auto c) { return ((c | 0x20) < 'a') | ((c | 0x20) > 'z'); });
    const std::string_view word(at_, end);
    if (end[0] != ':' || !is_gap(end[1]) || !is_surely_text(word) ||
        end - at_ > kLongestCommonKey) {
      return read_any_key<kContext>();
    }
    at_ = end;
    return word;
  }

  template <Context kContext>
  [[gnu::noinline]] std::string_view read_any_key() {
    const char* start = at_;
    const Scalar scalar = read_scalar<kContext>();
    require(kContext == Context::kBlock ? at_colon() : *at_ == ':');
    return as_key(scalar, start);
  }

  // Stops after the spaces that follow it.
  template <Context kContext>
  [[gnu::always_inline]] Scalar read_scalar() {
    if (kIsYamlIndicator[static_cast<unsigned char>(*at_)]) {
      if (*at_ == '"' || *at_ == '\'') return {read_quoted(), false};
      require(*at_ == '-' && !is_gap(at_[1]));
    }
    const char* start = at_;
    do {
      at_ = find_byte_in_padded(at_ + 1, [](auto c) {
        const auto anywhere = (c == '\n') | (c == ':') | (c == '#');
        if constexpr (kContext == Context::kBlock) return anywhere;
        // A square bracket differs from its brace by that bit.
        return anywhere | (c == ',') | (c == '?') | ((c | 0x20) == '{') | ((c | 0x20) == '}');
      });
    } while (is_within_plain(kContext));
    const char* end = at_;
    while (end[-1] == ' ') --end;
    return {{start, end}, true};
  }

  bool is_within_plain(Context context) const {
    if (*at_ == '#') return at_[-1] != ' ';
    if (*at_ != ':' || is_gap(at_[1])) return false;
    // The readers of kubectl and libyaml differ on a colon before one of these.
    require(context == Context::kBlock || std::strchr(",?[]{}", at_[1]) == nullptr);
    return true;
  }

  [[gnu::noinline]] std::string_view read_quoted() {
    const char quote = *at_++;
    const char escape = quote == '"' ? '\\' : quote;
    char* const start = at_;
    char* end = start;
    while (true) {
      char* stop = find_byte_in_padded(
          at_, [=](auto c) { return (c == quote) | (c == escape) | (c == '\n'); });
      end = end == at_ ? stop : std::copy(at_, stop, end);
      require(*stop != '\n');
      at_ = stop + 1;
      if (*stop == quote && (quote == '"' || *at_ != quote)) break;
      require(*at_ == '"' || *at_ == '\'' || *at_ == '\\' || *at_ == 'n' || *at_ == 't');
      *end++ = *at_ == 'n' ? '\n' : *at_ == 't' ? '\t' : *at_;
      ++at_;
    }
    skip_spaces();
    return {start, end};
  }

  [[gnu::noinline]] Value read_block_scalar(ptrdiff_t parent) {
    char* const start = at_;
    const bool folds = *at_++ == '>';
    const char chomping = *at_ == '-' || *at_ == '+' ? *at_++ : ' ';
    leave_line();
    char* end = start;
    ptrdiff_t indent = 0;   // Known from the first line of text.
    size_t breaks = 0;      // Since the last text.
    bool may_fold = false;  // Whether that stood at the indent.
    for (; *at_ != '\0'; at_ = line_end(at_) + 1, ++line_, ++breaks) {
      const ptrdiff_t spaces = after_spaces(at_) - at_;
      if (at_[spaces] == '\n' && spaces <= indent) continue;
      if (indent == 0) {
        require(at_[spaces] != '\n' && parent != kEnd);
        if (spaces <= parent) break;
        indent = spaces;
      }
      if (spaces < indent) break;
      const bool is_folded = std::exchange(may_fold, folds && spaces == indent) && may_fold;
      if (is_folded && --breaks == 0) *end++ = ' ';
      end = std::fill_n(end, std::exchange(breaks, 0), '\n');
      char* const text = at_ + indent;
      at_ = line_end(text);
      end = std::copy(text, at_, end);
    }
    const size_t kept = chomping == '+' ? breaks : chomping == ' ' && indent > 0 ? 1 : 0;
    end = std::fill_n(end, kept, '\n');
    find_content();
    return Value::string({start, end});
  }

  // Called at its colon.
  [[gnu::always_inline]] std::string_view as_key(Scalar scalar, const char* start) const {
    require(at_ - start <= kLongestCommonKey);
    require(!scalar.is_plain || is_surely_text(scalar.text) ||
            (resolve_plain_scalar(scalar.text).is_string() && scalar.text != "<<"));
    return scalar.text;
  }

  [[gnu::always_inline]] Value as_value(Scalar scalar) const {
    if (!scalar.is_plain || is_surely_text(scalar.text)) return Value::string(scalar.text);
    const Value value = resolve_plain_scalar(scalar.text);
    require(value.kind() != ValueKind::kUint);
    if (!value.is_double()) return value;
    require(std::isfinite(value.as_double()));
    return tree_.number(value.as_double());
  }

  TreeBuilder tree_;
  char* at_;
  char* line_start_ = nullptr;
  int line_;
  ptrdiff_t indent_ = 0;  // Of the content that find_content() stopped at.
};

}  // namespace

std::optional<Value> parse_common_yaml(Arena& arena, std::string_view text, int first_line) {
  if (!text.ends_with('\n')) return std::nullopt;
  const Arena::Mark start = arena.mark();
  const ParseOptions options = {
      .first_line = first_line, .whole_doubles_as_ints = true, .refuse_duplicate_keys = true};
  char* copy = arena.allocate_array<char>(text.size() + sizeof(ByteBlock));
  try {
    char* end = copy_common_characters(text, copy);
    if (!end) throw UncommonYaml();
    std::memset(end, 0, sizeof(ByteBlock));
    return CommonYamlReader(arena, options, copy).read();
  } catch (const UncommonYaml&) {
    arena.rewind(start);
  } catch (const ParseFailure&) {
    arena.rewind(start);
  }
  return std::nullopt;
}

}  // namespace usher
