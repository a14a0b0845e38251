#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "document/value.h"

namespace usher {

// The way from a document's root to one of its values: keys, which are borrowed, and indexes.
using PathStep = std::variant<std::string_view, size_t>;
using Path = std::vector<PathStep>;

// "spec.containers[0].image"
std::string path_to_string(std::span<const PathStep> path);

// The same a step at a time: writes at most room_for(step) bytes, and gives their end.
size_t room_for(const PathStep& step);
char* write_step(const PathStep& step, bool is_first, char* out);

// A value of a document, null if that lacks it, and the line of it or else of its nearest parent.
struct Written {
  Value value;
  int line = 0;

  Written operator[](const PathStep& step) const;
};

// The source line of the last step of `path` that `root` has, or 0 if it has not even the first.
int line_at(Value root, std::span<const PathStep> path);

// The source line of a map's key, or 0.
int line_of_key(Value map, Key key);

}  // namespace usher
