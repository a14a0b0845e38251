#pragma once

#include <string_view>
#include <vector>

#include "kube/api/schema.h"

// Ordinary values, for the parts of an example that no policy cares about. They are only guesses:
// each example is validated afterwards.
namespace usher::prove {

// For a field of that name in a map of the type `parent`, the most usual first. Either schema may
// be null. For a list's item, name the list; for a map's key, give no schema and the name "key".
std::vector<Value> usual_values(const kube::Schema* parent, std::string_view name,
                                const kube::Schema* schema, Arena& arena);

// Values of many formats and enumerations, of which validation may accept one.
std::vector<Value> other_values(const kube::Schema* schema);

}  // namespace usher::prove
