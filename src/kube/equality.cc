#include "kube/equality.h"

#include <algorithm>

#include "formats/quantity.h"
#include "kube/edit.h"

namespace usher::kube {

bool semantically_equal(Arena& arena, const Schema& schema, Value a, Value b) {
  if (schema.type == SchemaType::kQuantity && a.is_string() && b.is_string()) {
    const Result<formats::Quantity> left = formats::Quantity::parse(arena, a.text());
    const Result<formats::Quantity> right = formats::Quantity::parse(arena, b.text());
    return left && right && left->compare(*right) == 0;
  }
  if (schema.type == SchemaType::kArray) {
    return std::ranges::equal(a.items(), b.items(), [&](Value left, Value right) {
      return semantically_equal(arena, *schema.items, left, right);
    });
  }
  if (schema.type == SchemaType::kMap) {
    return a.size() == b.size() && std::ranges::all_of(a.entries(), [&](const Entry& entry) {
             const Value* other = b.find(entry.key.text());
             return other && semantically_equal(arena, *schema.items, entry.value, *other);
           });
  }
  if (schema.type == SchemaType::kObject && a.is_map() && b.is_map()) {
    return std::ranges::all_of(schema.properties, [&](const Property& each) {
      return semantically_equal(arena, *each.schema, a[each.name], b[each.name]);
    });
  }
  // A CRD's `items` and `additionalProperties`, where they hold a schema.
  if (schema.type == SchemaType::kAny && schema.items && a.is_map() && b.is_map()) {
    return semantically_equal(arena, *schema.items, a, b);
  }
  return same_value(a, b);
}

}  // namespace usher::kube
