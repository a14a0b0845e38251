#include "document/path.h"

namespace usher {

std::string path_to_string(std::span<const PathStep> path) {
  std::string out;
  out.reserve(path.size() * 12);
  for (const PathStep& step : path) {
    if (const auto* key = std::get_if<std::string_view>(&step)) {
      if (&step != path.data()) out += '.';
      out += *key;
    } else {
      out.append("[").append(std::to_string(std::get<size_t>(step))).append("]");
    }
  }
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
