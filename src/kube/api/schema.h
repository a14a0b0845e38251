#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "document/value.h"

namespace usher {
class MapBuilder;
}

// The shape of a kind's objects. Built-in kinds have constant schemas and custom kinds get theirs
// from their CRD. Built-in schemas are shared by type and may be cyclic (a CRD's own schema is).
namespace usher::kube {

enum class SchemaType : uint8_t {
  kAny,  // No type is declared: raw JSON, or x-kubernetes-preserve-unknown-fields alone.
  kBoolean,
  kInteger,
  kNumber,
  kString,
  kIntOrString,
  kQuantity,  // Read from a string or a number, held as a string. Only built-in kinds have it.
  kArray,     // Of `items`.
  kMap,       // An OpenAPI object with additionalProperties, which are `items`.
  kObject,    // An OpenAPI object with `properties`, perhaps none.
};

enum class SchemaFormat : uint8_t {
  kNone,  // Also every format that changes neither the round trip nor the CEL type.
  kInt32,
  kByte,
  kDate,
  kDateTime,
  kMicroDateTime,  // date-time in OpenAPI, written with six decimals.
  kDuration,
};

enum class ListType : uint8_t { kAtomic, kSet, kMap };

struct Schema;

// When Go leaves a field of a built-in kind out.
enum class Omit : uint8_t {
  kNever,
  kIfEmpty,  // False, 0, "", or a list or map with nothing in it.
  kIfUnset,  // Absent or null.
};

// A Value that can be constexpr even if it is a number or a boolean.
class Constant {
 public:
  constexpr Constant(Value value = {}) : value_(value) {}
  static constexpr Constant integer(int32_t number) { return small(ValueKind::kInt, number); }
  static constexpr Constant boolean(bool holds) { return small(ValueKind::kBool, holds ? 1 : 0); }

  bool is_null() const { return value_.is_null(); }
  Value value() const {
    if (value_.is_string() || value_.tag() != kHoldsSmall) return value_;
    return value_.is_bool() ? Value::boolean(value_.size() != 0)
                            : Value::integer(static_cast<int32_t>(value_.size()));
  }

 private:
  static constexpr uint16_t kHoldsSmall = 1;
  static constexpr Constant small(ValueKind kind, int32_t number) {
    return Value::handle(kind, nullptr, static_cast<uint32_t>(number), kHoldsSmall);
  }

  Value value_;
};

struct Property {
  Key name;
  const Schema* schema;
  Constant default_value = {};  // Null if there is none.
  Omit omit = Omit::kIfUnset;
  bool pointer = false;  // Go tells its zero value from an unset one.
};

constexpr size_t slot_of_name(Key name) {
  return (name.value().tag() ^ name.value().tag() >> 5) % 32;
}

constexpr std::array<uint8_t, 32> index_fingerprints(std::span<const Property> properties) {
  std::array<uint8_t, 32> first = {};
  for (size_t i = std::min<size_t>(properties.size(), UINT8_MAX); i-- > 0;) {
    first[slot_of_name(properties[i].name)] = static_cast<uint8_t>(i);
  }
  return first;
}

struct Schema {
  SchemaType type = SchemaType::kAny;
  SchemaFormat format = SchemaFormat::kNone;
  ListType list_type = ListType::kAtomic;
  bool atomic = false;  // Of a map or an object: a merge replaces it whole.
  bool nullable = false;
  bool preserves_unknown_fields = false;
  // Has apiVersion, kind and metadata, whether or not `properties` lists them: the root of a custom
  // kind, or x-kubernetes-embedded-resource.
  bool embedded_resource = false;

  std::span<const Property> properties = {};  // Sorted by name.
  const Schema* items = nullptr;
  std::span<const std::string_view> list_map_keys = {};

  // Of a custom kind: this node of openAPIV3Schema, with its source lines.
  const Value* source = nullptr;
  // The `items` of a type that is no list, and the `additionalProperties` of one that is no map. No
  // value meets them, but the server checks their rules.
  const Schema* idle_items = nullptr;
  const Schema* idle_values = nullptr;

  // The rest is of built-in kinds alone.
  std::string_view go_type = {};  // As decoding errors name it: "v1.Container".
  uint64_t always_present = 0;    // A bit for each property that is there even if unset.
  void (*set_defaults)(MapBuilder& object) = nullptr;  // Those that depend on other fields.

  // By slot_of_name(), a property to try first. Only a guess, since `properties` may be set later.
  std::array<uint8_t, 32> likely_properties = index_fingerprints(properties);

  [[gnu::always_inline]] const Property* find(Key name) const {
    const size_t likely = likely_properties[slot_of_name(name)];
    const bool is_it = likely < properties.size() && name.matches(properties[likely].name.value());
    return is_it ? &properties[likely] : search(name);
  }
  const Property* search(Key name) const;
};

// The schema of every object's `metadata`.
const Schema& object_meta_schema();

}  // namespace usher::kube
