#pragma once

#include "base/arena.h"
#include "kube/api/schema.h"

namespace usher::schema {

// A CRD's schema as its rules see it: each resource has `apiVersion`, `kind`, and a `metadata` of
// `name` and `generateName` as ordinary properties. Borrows from `schema`.
const kube::Schema* schema_in_rules(Arena& arena, const kube::Schema& schema);

// Whether rules can see such a value. Takes null.
bool has_cel_type(const kube::Schema* schema);

// These take null, and give it if there is no such part.
inline const kube::Schema* property_of(const kube::Schema* schema, std::string_view name) {
  const kube::Property* property = schema ? schema->find(name) : nullptr;
  return property ? property->schema : nullptr;
}

inline const kube::Schema* items_of(const kube::Schema* schema) {
  return schema ? schema->items : nullptr;
}

// What the keyword `items` says, also on a type that is no list.
inline const kube::Schema* written_items_of(const kube::Schema* schema) {
  return schema && schema->idle_items ? schema->idle_items : items_of(schema);
}

// The same for `additionalProperties`.
inline const kube::Schema* written_values_of(const kube::Schema* schema) {
  return schema && schema->idle_values ? schema->idle_values : items_of(schema);
}

}  // namespace usher::schema
