// YAML through libyaml's events; kubectl's reader descends from the same code. An alias shares
// its anchor's value, but is counted as the copy that kubectl would make.

#include <yaml.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "base/text.h"
#include "base/utf8.h"
#include "document/tree_builder.h"
#include "document/yaml/common_yaml.h"
#include "document/yaml/yaml_dialect.h"
#include "document/yaml/yaml_scalar.h"

namespace usher {
namespace {

std::string_view text_of(const yaml_char_t* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

// The size of a value with its aliases written out.
struct Extent {
  size_t nodes = 0;
  size_t text_bytes = 0;
};

struct Anchor {
  std::optional<Value> value;  // Empty while the anchored node is being read.
  Extent extent;
  int height = 0;
};

// The share of nodes that kubectl lets aliases supply; it falls as the document grows.
double allowed_alias_share(size_t nodes) {
  const double growth = std::clamp((static_cast<double>(nodes) - 400'000) / 3'600'000, 0.0, 1.0);
  return 0.99 - 0.89 * growth;
}

// Bounds libyaml's time for one document, however often that is read. For each node it looks
// through all the brackets that are open, which is the unit here.
class Effort {
 public:
  static constexpr size_t kOfNode = 40;
  static constexpr size_t kOfAnchor = 200;

  void spend(size_t units) {
    spent_ += units;
    if (spent_ <= kAllowed) return;
    throw LimitExceeded(
        "has too many values, anchors or levels of brackets to be read as YAML; write it as JSON");
  }

 private:
  static constexpr size_t kAllowed = 160'000'000;

  size_t spent_ = 0;
};

// libyaml compares each such directive with all before it, before it gives any event.
void refuse_many_tag_directives(std::string_view text) {
  constexpr size_t kMostDirectives = 100;
  size_t count = 0;
  for (size_t at = 1; (at = text.find("%TAG", at)) != std::string_view::npos; ++at) {
    const auto before = static_cast<unsigned char>(text[at - 1]);
    const bool may_start_line = before == '\n' || before == '\r' || before >= 0x80;
    if (may_start_line && ++count > kMostDirectives) {
      throw LimitExceeded("has more than 100 %TAG directives");
    }
  }
}

class YamlReader {
 public:
  YamlReader(Arena& arena, const ParseOptions& options, std::string_view text, Effort& effort)
      : tree_(arena, options), text_(text), first_line_(options.first_line), effort_(effort) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Value read() {
    refuse_many_tag_directives(text_);
    advance();
    if (advance() == YAML_STREAM_END_EVENT) return {};
    advance();
    const Value root = read_value();
    advance();
    warn_of_rest();
    return root;
  }

  YamlStop stop() const {
    return {parser_.problem ? parser_.problem : "", parser_.context_mark.index,
            parser_.problem_mark.index};
  }

 private:
  int line() const { return first_line_ + static_cast<int>(event_.start_mark.line); }

  bool try_advance() {
    yaml_event_delete(&event_);
    return yaml_parser_parse(&parser_, &event_) != 0;
  }

  yaml_event_type_t advance() {
    if (try_advance()) return event_.type;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    std::string message = fmt::format("invalid YAML: {}", parser_.problem ? parser_.problem : "");
    if (parser_.context) {
      message += fmt::format(" ({} from line {})", parser_.context,
                             first_line_ + static_cast<int>(parser_.context_mark.line));
    }
    TreeBuilder::fail(problem_line(), message.append(unseen_cause()));
  }

  // What an editor does not show, on the line of the problem or the one before it.
  std::string_view unseen_cause() const {
    if (parser_.error == YAML_READER_ERROR) return "";
    const size_t at = utf8::offset_of(text_, parser_.problem_mark.index);
    if (text_.substr(at).starts_with('\t')) return "; indent with spaces, not tabs";
    constexpr size_t kTwoLines = 200;
    const std::string_view near = text_.substr(at - std::min(at, kTwoLines), kTwoLines + 2);
    return near.find(":\u00A0") == near.npos ? "" : "; a colon is followed by a no-break space";
  }

  int problem_line() const {
    if (parser_.error != YAML_READER_ERROR) {
      return first_line_ + static_cast<int>(parser_.problem_mark.line);
    }
    const std::string_view before = text_.substr(0, parser_.problem_offset);
    return first_line_ + static_cast<int>(std::ranges::count(before, '\n'));
  }

  // kubectl stops at the end of the first document, whatever follows it.
  void warn_of_rest() {
    const bool parsed = try_advance();
    if (parsed && event_.type == YAML_STREAM_END_EVENT) return;
    const bool has_hidden_separator = text_.find("\r---") != std::string_view::npos;
    tree_.warn(parsed ? line() : problem_line(),
               has_hidden_separator
                   ? "kubectl ignores everything from here on, since it finds no \"---\" after a "
                     "lone carriage return; save the file with LF or CRLF"
                   : "kubectl ignores everything from here to the next \"---\", since the document "
                     "above has ended");
  }

  // A node as JSON can hold it.
  Value read_value() {
    const int start = line();
    const Value value = read_node();
    if (value.kind() == ValueKind::kUint) return Value::real(static_cast<double>(value.as_uint()));
    if (!value.is_double()) return value;
    if (!std::isfinite(value.as_double())) {
      TreeBuilder::fail(start, "JSON has no infinity or NaN; quote it if it is meant as text");
    }
    return tree_.number(value.as_double());
  }

  // Reads the node that starts at the current event, and stops on its last.
  Value read_node() {
    effort_.spend(Effort::kOfNode + (in_brackets_ ? tree_.depth() : 0));
    if (event_.type == YAML_ALIAS_EVENT) return read_alias();
    const yaml_char_t* name = event_.type == YAML_SCALAR_EVENT ? event_.data.scalar.anchor
                              : event_.type == YAML_MAPPING_START_EVENT
                                  ? event_.data.mapping_start.anchor
                                  : event_.data.sequence_start.anchor;
    if (!name) return read_content();

    effort_.spend(Effort::kOfAnchor);
    Anchor* anchor = anchors_[std::string(text_of(name))] = tree_.arena().make<Anchor>();
    const Extent before = extent_;
    const int outer_deepest = std::exchange(deepest_, tree_.depth());
    const Value value = read_content();
    *anchor = {value,
               {extent_.nodes - before.nodes, extent_.text_bytes - before.text_bytes},
               deepest_ - tree_.depth()};
    deepest_ = std::max(deepest_, outer_deepest);
    return value;
  }

  Value read_content() {
    ++extent_.nodes;
    if (event_.type == YAML_SCALAR_EVENT) return read_scalar();
    deepest_ = std::max(deepest_, tree_.depth() + 1);
    const bool is_map = event_.type == YAML_MAPPING_START_EVENT;
    const bool was_in_brackets = std::exchange(
        in_brackets_, is_map ? event_.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                             : event_.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    const Value value = is_map ? read_map() : read_list();
    in_brackets_ = was_in_brackets;
    return value;
  }

  Value read_alias() {
    const std::string_view name = text_of(event_.data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      // The name is left out, since it may be a password that starts with a star.
      TreeBuilder::fail(line(),
                        "no anchor of this alias's name comes earlier in this document; quote it "
                        "if it is meant as text");
    }
    const Anchor& anchor = *found->second;
    if (!anchor.value) TreeBuilder::fail(line(), fmt::format("anchor &{} contains itself", name));

    deepest_ = std::max(deepest_, tree_.depth() + anchor.height);
    if (deepest_ > kMaxNesting) TreeBuilder::fail_too_deep(line());
    extent_.nodes += anchor.extent.nodes + 1;
    extent_.text_bytes += anchor.extent.text_bytes;
    aliased_nodes_ += anchor.extent.nodes;
    const double share = static_cast<double>(aliased_nodes_) / static_cast<double>(extent_.nodes);
    if ((extent_.nodes > 1000 && share > allowed_alias_share(extent_.nodes)) ||
        extent_.text_bytes > kMaxDocumentBytes) {
      TreeBuilder::fail(line(), "the document contains excessive aliasing");
    }
    return *anchor.value;
  }

  std::string_view scalar_text() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }

  Value read_scalar() {
    const std::string_view text = tree_.arena().copy(scalar_text());
    extent_.text_bytes += text.size();
    if (in_brackets_ && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        contains(text, '?')) {
      TreeBuilder::fail(
          line(),
          "invalid YAML: inside brackets or braces, kubectl needs quotes round text with a '?'");
    }
    if (const yaml_char_t* tag = event_.data.scalar.tag) {
      return or_fail(resolve_tagged_scalar(tree_.arena(), text_of(tag), text), line());
    }
    return event_.data.scalar.plain_implicit ? resolve_plain_scalar(text) : Value::string(text);
  }

  Value read_list() {
    const TreeBuilder::Open list = tree_.open_list(line());
    while (advance() != YAML_SEQUENCE_END_EVENT) {
      const int start = line();
      tree_.add_item(read_value(), start);
    }
    return tree_.close_list(list);
  }

  Value read_map() {
    const TreeBuilder::Open map = tree_.open_map(line());
    while (advance() != YAML_MAPPING_END_EVENT) {
      const int start = line();
      const bool merges = at_merge_key();
      const std::string_view key = or_fail(scalar_as_key(tree_.arena(), read_node()), start);
      advance();
      if (merges) {
        read_merged(start);
      } else {
        tree_.add_entry(key, read_value(), start);
      }
    }
    return tree_.close_map(map);
  }

  bool at_merge_key() const {
    return event_.type == YAML_SCALAR_EVENT && scalar_text() == "<<" &&
           (event_.data.scalar.plain_implicit ||
            text_of(event_.data.scalar.tag) == "tag:yaml.org,2002:merge");
  }

  // Of several maps the first wins. Against YAML's rule, they also replace keys written earlier.
  void read_merged(int start) {
    const bool is_sequence = event_.type == YAML_SEQUENCE_START_EVENT;
    const Value merged = read_value();
    for (const Value source :
         std::views::reverse(is_sequence ? merged.items() : std::span(&merged, 1))) {
      if (!source.is_map()) TreeBuilder::fail(start, "\"<<\" needs a map or a list of maps");
      for (size_t i = 0; i < source.size(); ++i) {
        tree_.add_merged_entry(source.entries()[i], source.line_of_child(i));
      }
    }
  }

  template <typename T>
  static T or_fail(Result<T> result, int at_line) {
    if (!result) TreeBuilder::fail(at_line, result.error().message);
    return *result;
  }

  TreeBuilder tree_;
  std::string_view text_;
  int first_line_;
  Effort& effort_;
  yaml_parser_t parser_ = {};
  yaml_event_t event_ = {};
  StringMap<Anchor*> anchors_;
  Extent extent_;
  size_t aliased_nodes_ = 0;
  int deepest_ = 0;
  bool in_brackets_ = false;
};

}  // namespace

Result<Value> parse_yaml(Arena& arena, std::string_view text, const ParseOptions& options) {
  std::optional<Result<Value>> common = try_common_yaml(arena, text, options);
  return common ? *std::move(common) : parse_any_yaml(arena, text, options);
}

std::optional<Result<Value>> try_common_yaml(Arena& arena, std::string_view text,
                                             const ParseOptions& options) {
  std::optional<Value> common;
  Result<Value> tried = run_parser(options, [&] {
    common = parse_common_yaml(arena, text, options.first_line);
    return common.value_or(Value());
  });
  if (tried && !common) return std::nullopt;
  return tried;
}

Result<Value> parse_any_yaml(Arena& arena, std::string_view text, const ParseOptions& options) {
  // kubectl passes YAML on as JSON text, where a whole number has lost its fraction.
  ParseOptions as_json = options;
  as_json.whole_doubles_as_ints = true;
  if (text.empty()) return Value();
  const size_t earlier_warnings = options.warnings ? options.warnings->size() : 0;
  const Arena::Mark start = arena.mark();
  std::string rewritten;
  Effort effort;
  // Each rewrite means reading the document again, so their number is bounded by its size.
  for (size_t bytes_read = 0;; bytes_read += text.size()) {
    YamlReader reader(arena, as_json, text, effort);
    Result<Value> value = run_parser(options, [&reader] { return reader.read(); });
    std::optional<std::string> next =
        value ? std::nullopt : rewrite_for_libyaml(text, reader.stop());
    if (!next) return value;
    if (bytes_read > kMaxDocumentBytes / 2) {
      return Diagnostic{
          "the document has, for its size, too many strings with \\' or a bare ':' at the end to "
          "be read as YAML; write it as JSON",
          "", options.first_line};
    }
    text = rewritten = *std::move(next);
    arena.rewind(start);
    if (options.warnings) options.warnings->resize(earlier_warnings);
  }
}

}  // namespace usher
