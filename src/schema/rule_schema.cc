#include "schema/rule_schema.h"

#include "document/builder.h"

namespace usher::schema {
namespace {

constexpr kube::Schema kText = {.type = kube::SchemaType::kString};
constexpr kube::Property kNames[] = {{"generateName", &kText}, {"name", &kText}};
constexpr kube::Schema kNamesOnly = {.type = kube::SchemaType::kObject, .properties = kNames};
constexpr kube::Property kResourceFields[] = {
    {"apiVersion", &kText}, {"kind", &kText}, {"metadata", &kNamesOnly}};

bool declares_all(const kube::Schema& schema, std::span<const kube::Property> wanted) {
  return std::ranges::all_of(wanted, [&schema](const kube::Property& each) {
    const kube::Property* own = schema.find(each.name);
    return own && own->schema->type == each.schema->type &&
           declares_all(*own->schema, each.schema->properties);
  });
}

}  // namespace

const kube::Schema* schema_in_rules(Arena& arena, const kube::Schema& schema) {
  if (!schema.embedded_resource && !written_items_of(&schema) && schema.properties.empty()) {
    return &schema;
  }
  auto* seen = arena.make<kube::Schema>(schema);
  seen->embedded_resource = false;
  if (schema.items) seen->items = schema_in_rules(arena, *schema.items);
  if (schema.idle_items) seen->idle_items = schema_in_rules(arena, *schema.idle_items);
  if (schema.idle_values) seen->idle_values = schema_in_rules(arena, *schema.idle_values);

  // A quirk: a resource that declares them all keeps whatever other metadata it declares.
  const bool adds_fields = schema.embedded_resource && !declares_all(schema, kResourceFields);
  ArenaVector<kube::Property> properties(arena, schema.properties.size() + 3);
  if (adds_fields) properties.append(kResourceFields);
  for (const kube::Property& property : schema.properties) {
    const auto is_it = [&](const kube::Property& added) {
      return added.name.text() == property.name.text();
    };
    if (adds_fields && std::ranges::any_of(kResourceFields, is_it)) continue;
    properties.push_back({property.name, schema_in_rules(arena, *property.schema)});
  }
  std::ranges::sort(properties, {}, [](const kube::Property& each) { return each.name.text(); });
  seen->properties = properties.span();
  return seen;
}

bool has_cel_type(const kube::Schema* schema) {
  while (schema &&
         (schema->type == kube::SchemaType::kArray || schema->type == kube::SchemaType::kMap)) {
    schema = schema->items;
  }
  return schema && schema->type != kube::SchemaType::kAny;
}

}  // namespace usher::schema
