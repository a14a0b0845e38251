#pragma once

#include <cstdint>
#include <string_view>

#include "kube/api/schema.h"

namespace usher::kube {

// What holds of one place in every valid object, by the time that a policy sees it.
struct Shape {
  enum class Presence : uint8_t {
    kOptional,
    kAlways,
    kNever,
    kUnlessZero,  // Go leaves out false, 0, "", [] and {}.
  };

  const Schema* schema = nullptr;  // Null if it may hold anything.
  Presence presence = Presence::kOptional;
  bool may_be_null = false;
  bool is_filled = false;  // A string or a list that is never empty.
};

Shape shape_of_field(const Schema* parent, std::string_view name);
// Of any item of a list, or any value of a map.
Shape shape_of_item(const Schema* parent);

// Whether the schema's properties are all the keys that such a map can have.
bool has_fixed_fields(const Schema* schema);

// Of an object that has metadata, and is otherwise unknown.
extern const Schema kAnyObjectSchema;
extern const Schema kUserSchema;
extern const Schema kTextSchema;
extern const Schema kSwitchSchema;

// Of the kinds that only a subresource takes, such as Scale.
const Schema& schema_of_subresource(std::string_view kind);

}  // namespace usher::kube
