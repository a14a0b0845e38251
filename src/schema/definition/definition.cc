#include "base/limit.h"
#include "document/builder.h"
#include "kube/api/crd_schema.h"
#include "schema/definition/parts.h"
#include "schema/go_form.h"

namespace usher::schema {
namespace {

// Whether `holds` for the schema or one within it. Parents are asked first.
template <typename Test>
bool any_schema(Value schema, const Test& holds) {
  if (!schema.is_map()) return false;
  if (holds(schema)) return true;
  const auto within = [&holds](Value inner) { return any_schema(inner, holds); };
  for (const char* keyword : {"items", "allOf", "anyOf", "oneOf"}) {
    if (std::ranges::any_of(schema[keyword].items(), within)) return true;
  }
  for (const char* keyword : {"items", "not", "additionalProperties", "additionalItems"}) {
    if (within(schema[keyword])) return true;
  }
  return std::ranges::any_of(
      std::array{"properties", "patternProperties", "definitions", "dependencies"},
      [&](const char* keyword) {
        return std::ranges::any_of(schema[keyword].entries(), within, &Entry::value);
      });
}

template <typename Visit>
void for_each_schema(Value root, const Visit& visit) {
  any_schema(root, [&visit](Value schema) {
    visit(schema);
    return false;
  });
}

std::string_view own_unsupported_keyword(Value schema) {
  constexpr std::pair<std::string_view, std::string_view> kUnsupported[] = {
      {"id", "OpenAPIV3Schema 'id' is not supported"},
      {"$schema", "OpenAPIV3Schema 'schema' is not supported"},
      {"$ref", "OpenAPIV3Schema '$ref' is not supported"},
      {"patternProperties", "OpenAPIV3Schema 'patternProperties' is not supported"},
      {"dependencies", "OpenAPIV3Schema 'dependencies' is not supported"},
      {"definitions", "OpenAPIV3Schema 'definitions' is not supported"},
  };
  for (const auto& [keyword, complaint] : kUnsupported) {
    if (schema[keyword].size() > 0) return complaint;
  }
  if (!schema["additionalItems"].is_null()) {
    return "OpenAPIV3Schema 'additionalItems' is not supported";
  }
  if (schema[kPreservesKey].is_false()) {
    return "internal error: 'x-kubernetes-preserve-unknown-fields' must be true or undefined";
  }
  const bool has_several_items = !schema["items"].items().empty();
  return has_several_items ? "OpenAPIV3Schema 'items' must be a schema, but is an array" : "";
}

Value with_empty_keywords(Arena& arena, const Definition& definition) {
  MapBuilder root(arena, definition.schema);
  for (const Entry& keyword : definition.written.entries()) {
    const Value value = keyword.value;
    if ((value.is_list() || value.is_map()) && value.size() == 0) root.set(Key::of(keyword), value);
  }
  return root.build();
}

// The status is validated alone, so the root may say nothing that bears on it.
void check_root_with_status(const Definition& definition, FieldErrors& faults) {
  Arena arena;
  const Value root = with_empty_keywords(arena, definition);
  const FieldPath& place = definition.place;
  constexpr std::string_view kAllowed =
      "Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength "
      "MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties "
      "ExternalDocs Example XPreserveUnknownFields XValidations";
  const std::vector<std::string_view> allowed = split(kAllowed, ' ');
  for (const GoField& field : schema_go_fields()) {
    const Value value = root[field.keyword];
    if (value.is_null()) continue;
    if (field.keyword == "type" && value.text() != "object") {
      faults.invalid(place / "type", value,
                     "only \"object\" is allowed as the type at the root of the schema if the "
                     "status subresource is enabled");
      return;
    }
    if (contains(allowed, field.go_name)) continue;
    faults.invalid(place.hidden(field.keyword), schema_in_go_form(arena, root),
                   fmt::format("only [{}] fields are allowed at the root of the schema if the "
                               "status subresource is enabled",
                               kAllowed));
    return;
  }
}

// Null if it has a fault.
const kube::Schema* structure_of(Value root, const FieldPath& place, Arena& arena,
                                 FieldErrors& faults) {
  const size_t faults_before = faults.size();
  check_structural(root, place, faults);
  if (faults.size() > faults_before) return nullptr;
  return &kube::read_structural_schema(arena, *arena.make<Value>(root));
}

}  // namespace

Precedents Precedents::of(std::span<const Value> old_schemas) {
  const TimeLimit limit;
  Precedents old;
  for (const Value root : old_schemas) {
    Arena arena;
    FieldErrors faults;
    const kube::Schema* structural =
        unsupported_keyword(root).empty() ? structure_of(root, {}, arena, faults) : nullptr;
    old.not_structural |= !structural;
    old.unpruned_default |= structural && has_unpruned_default(*structural);
    for_each_schema(root, [&old](Value schema) {
      const std::string_view type = schema["type"].text();
      old.unknown_type |= !type.empty() && !contains(kSchemaTypes, type);
      old.set_of_granular_items |= is_set_of_granular_items(schema);
      FieldErrors of_keys;
      check_list_identity(schema, {}, of_keys);
      old.optional_list_key |= !of_keys.empty();
      for (const Value rule : schema[kRulesKey].items()) {
        old.rules.insert(rule["rule"].text());
        old.messages.insert(rule["messageExpression"].text());
      }
    });
  }
  return old;
}

void check_definition(const Definition& definition, FieldErrors& faults) {
  const TimeLimit limit;
  const Value root = definition.schema;
  const FieldPath& place = definition.place;
  const size_t faults_before = faults.size();
  if (definition.has_status_subresource) check_root_with_status(definition, faults);
  if (root["nullable"].is_true()) {
    faults.forbidden(place / "nullable", "nullable cannot be true at the root");
  }

  Arena arena;
  const std::string_view unsupported =
      definition.must_be_structural ? unsupported_keyword(root) : "";
  const kube::Schema* structural = definition.must_be_structural && unsupported.empty()
                                       ? structure_of(root, place, arena, faults)
                                       : nullptr;
  if (structural && has_defaults(root)) {
    const size_t before_defaults = faults.size();
    check_defaults(*structural, definition, faults);
    if (faults.size() > before_defaults) structural = nullptr;
  }
  check_keywords(definition, structural, faults);
  if (!unsupported.empty() && faults.size() == faults_before) {
    faults.invalid(place, Value::string(""), unsupported);
  }
}

std::string_view unsupported_keyword(Value schema) {
  std::string_view complaint;
  any_schema(schema, [&complaint](Value inner) {
    complaint = own_unsupported_keyword(inner);
    return !complaint.empty();
  });
  return complaint;
}

bool has_defaults(Value schema) {
  return any_schema(schema, [](Value inner) { return !inner["default"].is_null(); });
}

bool has_kubernetes_extensions(Value schema) {
  return any_schema(schema, [](Value inner) {
    return std::ranges::any_of(inner.entries(), [](const Entry& entry) {
      return entry.key.text().starts_with("x-kubernetes-") && entry.key.text() != kMapTypeKey;
    });
  });
}

bool has_validation_rules(Value schema) {
  return any_schema(schema, [](Value inner) { return inner[kRulesKey].size() > 0; });
}

std::vector<std::string_view> unrecognized_formats(Value schema, kubecel::Version version) {
  std::vector<std::string_view> formats;
  for_each_schema(schema, [&](Value inner) {
    const std::string_view format = inner["format"].text();
    if (inner["type"].text() == "string" && !format.empty() && !find_format(format, version)) {
      formats.push_back(format);
    }
  });
  return formats;
}

void refuse_keyword(Value text, const FieldPath& place, std::string_view detail,
                    FieldErrors& faults) {
  if (text.text().empty()) {
    faults.required(place, detail);
  } else {
    faults.invalid(place, text, detail);
  }
}

}  // namespace usher::schema
