#include "policy/mutating/shape.h"

#include <algorithm>

#include "base/go_format.h"
#include "base/text.h"
#include "document/builder.h"
#include "policy/mutating/patch_value.h"

namespace usher::policy {
namespace {

// In the server's OpenAPI, a field that Go always writes has its zero value as its default.
Value default_of_key(const kube::Property* key) {
  if (!key) return {};
  if (!key->default_value.is_null() || key->omit != kube::Omit::kNever || key->pointer) {
    return key->default_value.value();
  }
  return key->schema->type == kube::SchemaType::kInteger ? Value::integer(0) : Value::string("");
}

// 80.0 is the same key as 80.
Value as_key(Value value) {
  if (!value.is_double() || std::abs(value.as_double()) >= 0x1p63) return value;
  const auto whole = static_cast<int64_t>(value.as_double());
  return static_cast<double>(whole) == value.as_double() ? Value::integer(whole) : value;
}

std::string describe_key(Value value) {
  if (is_foreign(value)) return "{{undefined}}";
  if (value.is_null()) return "null";
  if (value.is_map()) {
    std::string fields;
    for (const auto& [key, field] : value.entries()) {
      fields += concatenate({key.text(), "=", describe_key(field)});
    }
    return fields;
  }
  if (!value.is_list()) return value.is_string() ? go::quote(value.as_string()) : go_text_of(value);
  std::vector<std::string> items;
  items.reserve(value.size());
  for (const Value item : value.items()) items.push_back(describe_key(item));
  return "[" + join(items, ",") + "]";
}

}  // namespace

Shape::Form Shape::form() const {
  using enum kube::SchemaType;
  if (!schema_) return Form::kFree;
  switch (schema_->type) {
    case kAny:
      return Form::kFree;
    case kBoolean:
      return Form::kBoolean;
    case kInteger:
    case kNumber:
      return Form::kNumber;
    case kString: {
      const bool has_format = schema_->format != kube::SchemaFormat::kNone ||
                              (schema_->source && schema_->source->find("format"));
      return has_format && schema_->format != kube::SchemaFormat::kByte ? Form::kAnyScalar
                                                                        : Form::kString;
    }
    case kIntOrString:
      return schema_->source ? Form::kFree : Form::kAnyScalar;
    case kQuantity:
      return Form::kAnyScalar;
    case kArray:
      return Form::kList;
    default:
      return Form::kMap;
  }
}

bool Shape::is_atomic(Value value) const {
  if (value.is_list())
    return form() != Form::kList || schema_->list_type == kube::ListType::kAtomic;
  return value.is_map() && schema_ && schema_->atomic;
}

const kube::Schema* Shape::standard_field(std::string_view name) const {
  static constexpr kube::Schema kText = {.type = kube::SchemaType::kString};
  if (!schema_ || !schema_->embedded_resource) return nullptr;
  if (name == "metadata") return &kube::object_meta_schema();
  return name == "apiVersion" || name == "kind" ? &kText : nullptr;
}

bool Shape::declares(std::string_view field) const {
  return standard_field(field) || (schema_ && schema_->find(field));
}

std::optional<Shape> Shape::field(std::string_view name) const {
  if (const kube::Schema* standard = standard_field(name)) return Shape(standard, false);
  if (form() == Form::kFree) return Shape(nullptr, true);
  if (const kube::Property* property = schema_->find(name))
    return Shape(property->schema, keeps_unknown_);
  if (schema_->items || keeps_unknown_ || schema_->properties.empty()) {
    return Shape(schema_->items, keeps_unknown_);
  }
  return std::nullopt;
}

Result<Value> Shape::identify(Value item, Arena& arena) const {
  if (schema_->list_type == kube::ListType::kSet) {
    if (item.is_map())
      return failure("associative list without keys has an element that's a map type");
    if (item.is_list()) return failure("not supported: associative list with lists as elements");
    if (item.is_null())
      return failure("associative list without keys has an element that's an explicit null");
    return as_key(item);
  }
  if (item.is_null()) return failure("associative list with keys may not have a null element");
  if (!item.is_map()) return failure("associative list with keys may not have non-map elements");
  MapBuilder keys(arena, schema_->list_map_keys.size());
  for (const std::string_view name : schema_->list_map_keys) {
    const Value* given = item.find(name);
    const Value value = given ? *given : default_of_key(schema_->items->find(name));
    if (given || !value.is_null()) keys.add(name, as_key(value));
  }
  if (!keys.entries().empty()) return keys.build();
  std::vector<std::string> names;
  for (const std::string_view name : schema_->list_map_keys) names.push_back(go::quote(name));
  return failure(
      "associative list with keys has an element that omits all key fields [{}] (and doesn't have "
      "default values for any key fields)",
      join(names, " "));
}

std::string Shape::describe_identity(Value identity) const {
  if (schema_->list_type == kube::ListType::kSet) return "[=" + describe_key(identity) + "]";
  std::vector<std::string> keys;
  for (const auto& [name, value] : identity.entries()) {
    keys.push_back(concatenate({name.text(), "=", describe_key(value)}));
  }
  std::ranges::sort(keys);
  return "[" + join(keys, ",") + "]";
}

}  // namespace usher::policy
