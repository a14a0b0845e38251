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

// The source line of the last step of `path` that `root` has, or 0 if it has not even the first.
int line_at(Value root, std::span<const PathStep> path);

// The source line of a map's key, or 0.
int line_of_key(Value map, Key key);

}  // namespace usher
