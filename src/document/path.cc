#include "document/path.h"

#include <charconv>

namespace usher {

std::string path_to_string(std::span<const PathStep> path) {
  constexpr size_t kLongestIndex = 22;
  size_t most = 0;
  for (const PathStep& step : path) {
    const auto* key = std::get_if<std::string_view>(&step);
    most += key ? key->size() + 1 : kLongestIndex;
  }
  std::string out(most, ' ');
  char* end = out.data();
  for (const PathStep& step : path) {
    if (const auto* key = std::get_if<std::string_view>(&step)) {
      if (&step != path.data()) *end++ = '.';
      end += key->copy(end, key->size());
    } else {
      *end = '[';
      end = std::to_chars(end + 1, end + kLongestIndex, std::get<size_t>(step)).ptr;
      *end++ = ']';
    }
  }
  out.resize(static_cast<size_t>(end - out.data()));
  return out;
}

int line_at(Value root, std::span<const PathStep> path) {
  int line = 0;
  for (const PathStep& step : path) {
    size_t index = 0;
    Value child;
    if (const auto* key = std::get_if<std::string_view>(&step)) {
      const Entry* entry = root.find_entry(*key);
      if (!entry) break;
      index = static_cast<size_t>(entry - root.entries().data());
      child = entry->value;
    } else {
      index = std::get<size_t>(step);
      if (index >= root.items().size()) break;
      child = root.items()[index];
    }
    if (const int found = root.line_of_child(index)) line = found;
    root = child;
  }
  return line;
}

int line_of_key(Value map, Key key) {
  const PathStep step = key.text();
  return line_at(map, {&step, 1});
}

}  // namespace usher
