#pragma once

#include <cstdint>
#include <string_view>

#include "kube/api/schema.h"

namespace usher::prove {

// What holds of one place in every valid object, by the time that a policy sees it.
struct Shape {
  enum class Presence : uint8_t {
    kOptional,
    kAlways,
    kNever,
    kUnlessZero,  // Go leaves out false, 0, "", [] and {}.
  };

  const kube::Schema* schema = nullptr;  // Null if it may hold anything.
  Presence presence = Presence::kOptional;
  bool may_be_null = false;
  bool is_filled = false;  // A string or a list that is never empty.
};

Shape shape_of_field(const kube::Schema* parent, std::string_view name);
// Of any item of a list, or any value of a map.
Shape shape_of_item(const kube::Schema* parent);

// Whether the schema's properties are all the keys that such a map can have.
bool has_fixed_fields(const kube::Schema* schema);

// Of an object that has metadata, and is otherwise unknown.
extern const kube::Schema kAnyObjectSchema;
extern const kube::Schema kUserSchema;
extern const kube::Schema kTextSchema;
extern const kube::Schema kSwitchSchema;

// Of the kinds that only a subresource takes, such as Scale.
const kube::Schema& schema_of_subresource(std::string_view kind);

}  // namespace usher::prove
