#include "document/splitter.h"

#include <algorithm>
#include <array>

#include "base/byte_scan.h"
#include "base/text.h"
#include "base/utf8.h"
#include "document/yaml/common_yaml.h"

namespace usher {
namespace {

constexpr std::string_view kSeparator = "---";
constexpr std::string_view kJsonSpace = " \t\r\n";

constexpr auto kIsJsonOutsideStrings = [] {
  std::array<bool, 256> legal{};
  for (const char c : std::string_view(" \t\r\n,:0123456789+-.Etruefalsn")) {
    legal[static_cast<unsigned char>(c)] = true;
  }
  return legal;
}();

// Finds where a JSON object or array ends, over text that arrives in pieces.
class JsonExtent {
 public:
  enum class Outcome : uint8_t { kNeedsMore, kEnded, kNotJson };

  Outcome scan(std::string_view text) {
    while (size_ < text.size() && outcome_ == Outcome::kNeedsMore) {
      if (!scan_block(text)) scan_token(text);
    }
    return outcome_;
  }

  size_t size() const { return size_; }

 private:
  // Takes sixteen bytes at once, if they lie within the value and have no escape.
  bool scan_block(std::string_view text) {
    if (depth_ == 0 || size_ + sizeof(ByteBlock) > text.size()) return false;
    const auto block = load_bytes<ByteBlock>(&text[size_]);
    if (marked_bits(block == '\\') != 0) return false;
    const unsigned quotes = marked_bits(block == '"');
    // Each bit becomes the parity of the quotes up to it.
    unsigned quoted = quotes ^ (in_string_ ? 1 : 0);
    for (const int shift : {1, 2, 4, 8}) quoted ^= quoted << shift;
    const unsigned idle =
        marked_bits((block == ' ') | (block == '\n') | (block == ',') | (block == ':'));
    for (unsigned rest = ~(quoted | quotes | idle) & 0xFFFF; rest != 0; rest &= rest - 1) {
      const size_t at = size_ + std::countr_zero(rest);
      take_unquoted(text[at]);
      if (outcome_ != Outcome::kNeedsMore) {
        size_ = at + 1;
        return true;
      }
    }
    in_string_ = (quoted & 0x8000) != 0;
    size_ += sizeof(ByteBlock);
    return true;
  }

  void scan_token(std::string_view text) {
    if (in_string_) {
      size_ += find_byte_where(text.substr(size_), [](auto c) { return (c == '"') | (c == '\\'); });
      if (size_ == text.size()) return;
      in_string_ = text[size_] == '\\';
      size_ += in_string_ ? 2 : 1;
    } else if (const char c = text[size_++]; c == '"' && depth_ > 0) {
      in_string_ = true;
    } else {
      take_unquoted(c);
    }
  }

  void take_unquoted(char c) {
    if (c == '{' || c == '[') {
      ++depth_;
    } else if ((c == '}' || c == ']') && depth_ > 0) {
      if (--depth_ == 0) outcome_ = Outcome::kEnded;
    } else if (depth_ == 0 || !kIsJsonOutsideStrings[static_cast<unsigned char>(c)]) {
      outcome_ = Outcome::kNotJson;
    }
  }

  Outcome outcome_ = Outcome::kNeedsMore;
  size_t size_ = 0;
  size_t depth_ = 0;
  bool in_string_ = false;
};

Diagnostic too_large_at(int line) {
  return {fmt::format("the document is larger than {} MiB", kMaxDocumentBytes >> 20), "", line};
}

int count_lines(std::string_view text) { return static_cast<int>(count_line_breaks(text)); }

// From the start of one line to that of a later one, passing none that starts with a dash.
size_t skip_lines_without_dash(std::string_view text, size_t at) {
  if (text[at] == '-') return at;
  const auto breaks_before_dash = [text](size_t from) {
    return (load_bytes<ByteBlock>(&text[from]) == '\n') &
           (load_bytes<ByteBlock>(&text[from + 1]) == '-');
  };
  at = skip_unmarked_blocks(at, text.size() - 1, breaks_before_dash);
  for (; at + sizeof(ByteBlock) < text.size(); at += sizeof(ByteBlock)) {
    const unsigned found = marked_bits(breaks_before_dash(at));
    if (found != 0) return at + std::countr_zero(found) + 1;
  }
  return text.substr(0, at).rfind('\n') + 1;
}

}  // namespace

ReadBytes read_from(std::string_view text) {
  return [text](std::span<char> buffer) mutable -> Result<size_t> {
    const size_t size = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(size);
    return size;
  };
}

Result<std::optional<RawDocument>> DocumentSplitter::next() {
  Result<std::optional<RawDocument>> document = split();
  // A document cut short by a failure must not pass for a whole one.
  if (failure_) document = *std::exchange(failure_, std::nullopt);
  if (!document) {
    drained_ = true;
    taken_ = buffer_.size();
  }
  return document;
}

Result<std::optional<RawDocument>> DocumentSplitter::split() {
  if (!std::exchange(started_, true)) start();
  if (in_json_) {
    std::optional<RawDocument> document = next_json();
    if (in_json_) return document;
  }
  return next_yaml();
}

void DocumentSplitter::start() {
  constexpr size_t kSniffedBytes = 4096;
  read_ = decode_by_byte_order_mark(std::move(read_));
  size_t first = 0;
  while (first < kSniffedBytes && has(first + 1) && contains(kJsonSpace, pending()[first])) ++first;
  in_json_ = first < kSniffedBytes && has(first + 1) && pending()[first] == '{';
}

std::optional<RawDocument> DocumentSplitter::next_json() {
  size_t space = 0;
  while (has(space + 1) && contains(kJsonSpace, pending()[space])) ++space;
  if (!has(space + 1)) return std::nullopt;

  JsonExtent extent;
  JsonExtent::Outcome outcome = JsonExtent::Outcome::kNeedsMore;
  while (outcome == JsonExtent::Outcome::kNeedsMore && has(space + extent.size() + 1)) {
    outcome = extent.scan(pending().substr(space));
  }
  const bool may_be_yaml = json_values_ < 2;
  if (outcome != JsonExtent::Outcome::kEnded && may_be_yaml) {
    in_json_ = false;
    return std::nullopt;
  }
  skip(space);
  if (outcome != JsonExtent::Outcome::kEnded) {
    const int line = line_ + count_lines(pending().substr(0, extent.size()));
    if (!failure_) failure_ = {"invalid JSON, in a stream that began with JSON values", "", line};
    return std::nullopt;
  }
  json_values_ += may_be_yaml ? 1 : 0;
  return take(extent.size(), may_be_yaml ? Syntax::kJsonOrYaml : Syntax::kJson);
}

Result<std::optional<RawDocument>> DocumentSplitter::next_yaml() {
  size_t size = 0;
  while (has(size + 1)) {
    size = skip_lines_without_dash(pending(), size);
    const size_t line_end = find_line_end(size);
    const std::string_view line = pending().substr(size, line_end - size);
    if (!line.starts_with(kSeparator)) {
      size = line_end;
      continue;
    }
    if (size > 0) break;
    const std::string_view rest = trim_space(line.substr(kSeparator.size()));
    if (!rest.empty() && rest[0] != '#') {
      return Diagnostic{"kubectl allows only a comment after \"---\"", "", line_};
    }
    skip(line_end);
  }
  if (size == 0) return std::optional<RawDocument>();
  RawDocument document = take(size, Syntax::kYaml);
  // kubectl ends the last line, which a block scalar there then keeps.
  if (!document.text.ends_with('\n')) document.text += '\n';
  return std::optional(std::move(document));
}

bool DocumentSplitter::fill(size_t size) {
  while (!drained_ && pending().size() < size) {
    if (pending().size() > kMaxDocumentBytes) {
      failure_ = too_large_at(line_);
      drained_ = true;
      break;
    }
    char piece[64 * 1024];
    const Result<size_t> count = read_(piece);
    if (!count) failure_ = count.error();
    drained_ = !count || *count == 0;
    if (!drained_) buffer_.erase(0, std::exchange(taken_, 0)).append(piece, *count);
  }
  return pending().size() >= size;
}

// The offset after the line's break, or that of the stream's end.
size_t DocumentSplitter::find_line_end(size_t from) {
  for (; has(from + 1); from = pending().size()) {
    if (const size_t at = pending().find('\n', from); at != std::string_view::npos) return at + 1;
  }
  return pending().size();
}

void DocumentSplitter::skip(size_t size) {
  line_ += count_lines(pending().substr(0, size));
  taken_ += size;
}

RawDocument DocumentSplitter::take(size_t size, Syntax syntax) {
  // Most files hold one document.
  if (drained_ && size == buffer_.size()) return {std::exchange(buffer_, {}), line_, syntax};
  RawDocument document = {std::string(pending().substr(0, size)), line_, syntax};
  skip(size);
  return document;
}

Result<Value> parse_document(Arena& arena, RawDocument& document, ParseOptions options) {
  options.first_line = document.first_line;
  if (document.syntax == Syntax::kYaml) {
    // It takes only UTF-8.
    if (auto common = try_common_yaml(arena, document.text, options)) return *std::move(common);
  }
  if (const size_t valid = utf8::valid_prefix(document.text); valid < document.text.size()) {
    if (options.warnings) {
      options.warnings->push_back(
          {"bytes that are not UTF-8 are read as U+FFFD, as kubectl does; save the file as UTF-8",
           "", document.first_line + count_lines({document.text.data(), valid})});
    }
    document.text = replace_ill_formed_utf8(document.text, kMaxDocumentBytes);
    if (document.text.size() > kMaxDocumentBytes) return too_large_at(document.first_line);
  }
  if (document.syntax == Syntax::kYaml) return parse_any_yaml(arena, document.text, options);

  const size_t earlier_warnings = options.warnings ? options.warnings->size() : 0;
  bool is_invalid_json = false;
  options.is_invalid_json = &is_invalid_json;
  Result<Value> json = parse_json(arena, document.text, options);
  // A document that is past a limit is so as YAML too.
  if (!is_invalid_json || document.syntax == Syntax::kJson) return json;
  if (options.warnings) options.warnings->resize(earlier_warnings);
  Result<Value> yaml = parse_yaml(arena, document.text, options);
  return yaml ? yaml : json;
}

}  // namespace usher
