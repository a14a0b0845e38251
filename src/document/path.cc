#include "document/path.h"

#include <charconv>

namespace usher {

std::string path_to_string(std::span<const PathStep> path) {
  size_t room = 0;
  for (const PathStep& step : path) room += room_for(step);
  std::string out(room, ' ');
  char* end = out.data();
  for (const PathStep& step : path) end = write_step(step, &step == path.data(), end);
  out.resize(static_cast<size_t>(end - out.data()));
  return out;
}

size_t room_for(const PathStep& step) {
  constexpr size_t kLongestIndex = 22;
  const auto* key = std::get_if<std::string_view>(&step);
  return key ? key->size() + 1 : kLongestIndex;
}

char* write_step(const PathStep& step, bool is_first, char* out) {
  if (const auto* key = std::get_if<std::string_view>(&step)) {
    if (!is_first) *out++ = '.';
    return out + key->copy(out, key->size());
  }
  *out = '[';
  out = std::to_chars(out + 1, out + room_for(step), std::get<size_t>(step)).ptr;
  *out++ = ']';
  return out;
}

Written Written::operator[](const PathStep& step) const {
  size_t index = 0;
  Value child;
  if (const auto* key = std::get_if<std::string_view>(&step)) {
    const Entry* entry = value.find_entry(*key);
    if (!entry) return {{}, line};
    index = static_cast<size_t>(entry - value.entries().data());
    child = entry->value;
  } else {
    index = std::get<size_t>(step);
    if (index >= value.items().size()) return {{}, line};
    child = value.items()[index];
  }
  const int own_line = value.line_of_child(index);
  return {child, own_line > 0 ? own_line : line};
}

int line_at(Value root, std::span<const PathStep> path) {
  Written written = {root};
  for (const PathStep& step : path) written = written[step];
  return written.line;
}

int line_of_key(Value map, Key key) {
  const PathStep step = key.text();
  return line_at(map, {&step, 1});
}

}  // namespace usher
