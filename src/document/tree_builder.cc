#include "document/tree_builder.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "base/go_format.h"

namespace usher {

constexpr size_t kMostWarnings = 100;

[[gnu::noinline, gnu::flatten]] Value TreeBuilder::close_list(Open list) {
  const Value value =
      Value::list(arena_, items_.from(list.first_child), lines_.from(list.first_line));
  items_.cut_to(list.first_child);
  lines_.cut_to(list.first_line);
  --depth_;
  return value;
}

void TreeBuilder::add_merged_entry(const Entry& entry, int line) {
  merged_.push_back(entries_.size());
  add_entry(entry.key.as_string(), entry.value, line);
}

[[gnu::noinline, gnu::flatten]] Value TreeBuilder::close_map(Open map) {
  const auto entries = entries_.from(map.first_child);
  const Value value = Value::map_of_keys(arena_, entries, lines_.from(map.first_line));
  if (value.size() < entries.size()) report_duplicates(map);
  while (!merged_.empty() && merged_.back() >= map.first_child) merged_.pop_back();
  entries_.cut_to(map.first_child);
  lines_.cut_to(map.first_line);
  --depth_;
  return value;
}

[[gnu::noinline]] void TreeBuilder::report_duplicates(Open map) {
  std::unordered_map<std::string_view, int> written_at;
  for (size_t at = map.first_child; at < entries_.size(); ++at) {
    const std::string_view key = entries_[at].key.as_string();
    const auto line = static_cast<int>(lines_[map.first_line + at - map.first_child]);
    const auto earlier = written_at.find(key);
    if (std::ranges::binary_search(merged_, at)) {
      if (earlier == written_at.end()) continue;
      warn(earlier->second, fmt::format("the merge key below overrides {}, as it does for kubectl; "
                                        "put \"<<\" first to keep this value",
                                        go::quote(key)));
      written_at.erase(earlier);
      continue;
    }
    if (earlier != written_at.end()) {
      const std::string what = fmt::format("duplicate key {}", go::quote(key));
      if (options_.refuse_duplicate_keys) {
        fail(line, fmt::format("{}, first given on line {}", what, earlier->second));
      }
      if (options_.duplicate_keys && options_.duplicate_keys->size() < kMostWarnings) {
        options_.duplicate_keys->push_back({what, "", line});
      }
      warn(line, fmt::format("{}: kubectl drops the value on line {}", what, earlier->second));
    }
    written_at[key] = line;
  }
}

[[gnu::noinline]] Value TreeBuilder::number(double value) const {
  if (!options_.whole_doubles_as_ints || value != std::trunc(value)) return Value::real(value);
  // kubectl prints the shortest digits, which past 2^53 are not the double's exact value.
  std::string digits;
  go::append_json_number(digits, value);
  int64_t whole = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, whole);
  return error == std::errc() && stop == end ? Value::integer(whole) : Value::real(value);
}

void TreeBuilder::warn(int line, std::string message) const {
  if (options_.warnings && options_.warnings->size() < kMostWarnings) {
    options_.warnings->push_back({std::move(message), "", line});
  }
}

void TreeBuilder::fail(int line, std::string message) {
  throw ParseFailure{{std::move(message), "", line}};
}

[[gnu::noinline]] void TreeBuilder::fail_too_many() {
  throw LimitExceeded(
      fmt::format("has more than {} million values", kMaxDocumentValues / 1'000'000));
}

[[gnu::noinline]] void TreeBuilder::fail_too_deep(int line) {
  fail(line, fmt::format("lists and maps are nested more than {} deep", kMaxNesting));
}

}  // namespace usher
