#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/result.h"
#include "document/parse.h"
#include "document/value.h"

namespace usher {

// Unwinds a parser's recursion. It never leaves parse_json() or parse_yaml().
struct ParseFailure {
  Diagnostic diagnostic;
};

// What the parsers share: the children of all open containers wait on one stack, and each
// container is copied to the arena at its exact size when it closes.
class TreeBuilder {
 public:
  struct Open {
    size_t first_child;
    size_t first_line;
  };

  TreeBuilder(Arena& arena, const ParseOptions& options);

  Arena& arena() const { return arena_; }
  int depth() const { return depth_; }

  Open open_list(int line) { return open(items_.size(), line); }
  void add_item(Value item, int line) {
    items_.push_back(item);
    lines_.push_back(static_cast<uint32_t>(line));
  }
  Value close_list(Open list);

  Open open_map(int line) { return open(entries_.size(), line); }
  void add_entry(std::string_view key, Value value, int line) {
    entries_.push_back({Value::string(key), value});
    lines_.push_back(static_cast<uint32_t>(line));
  }
  // An entry from a YAML merge key, which is meant to meet others of its name.
  void add_merged_entry(const Entry& entry, int line);
  Value close_map(Open map);

  Value number(double value) const;

  void warn(int line, std::string message) const;
  [[noreturn]] static void fail(int line, std::string message);
  [[noreturn]] static void fail_too_deep(int line);

 private:
  Open open(size_t first_child, int line) {
    if (++depth_ > kMaxNesting) fail_too_deep(line);
    return {first_child, lines_.size()};
  }
  void report_duplicates(Open map);

  Arena& arena_;
  const ParseOptions& options_;
  std::vector<Value> items_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> lines_;
  std::vector<size_t> merged_;  // Places in entries_, ascending.
  int depth_ = 0;
};

// Runs a parser, turning the ways in which it gives up into a Diagnostic.
template <typename Parse>
Result<Value> run_parser(const ParseOptions& options, Parse parse) {
  try {
    return parse();
  } catch (ParseFailure& failed) {
    return std::move(failed.diagnostic);
  } catch (const ArenaExhausted& exhausted) {
    return Diagnostic{std::string("the document ") + exhausted.what(), "", options.first_line};
  }
}

}  // namespace usher
