// A default must survive pruning, and be valid by its own schema and rules.

#include "base/limit.h"
#include "document/builder.h"
#include "kube/decode/round_trip.h"
#include "schema/checks.h"
#include "schema/definition/parts.h"
#include "schema/rule_schema.h"

namespace usher::schema {
namespace {

bool is_resource_meta(const kube::Schema* schema, std::string_view name) {
  return schema && schema->embedded_resource && contains(kResourceMetaFields, name);
}

// `schema` is null where the CRD describes nothing. The items of a list that preserves unknown
// fields do so too.
bool would_be_pruned(const kube::Schema* schema, Value value, bool preserves = false) {
  preserves = preserves || (schema && schema->preserves_unknown_fields);
  if (!schema && preserves) return false;
  const bool is_list = schema && schema->type == kube::SchemaType::kArray;
  for (const Value item : value.items()) {
    if (would_be_pruned(is_list ? schema->items : nullptr, item, preserves)) return true;
  }
  return std::ranges::any_of(value.entries(), [&](const Entry& entry) {
    const std::string_view name = entry.key.text();
    if (is_resource_meta(schema, name)) return false;
    if (const kube::Schema* field = property_of(schema, name)) {
      return would_be_pruned(field, entry.value);
    }
    if (!schema || (*schema->source)["additionalProperties"].is_null()) return !preserves;
    return would_be_pruned(is_list ? nullptr : schema->items, entry.value);
  });
}

// That Go can read a resource's type and metadata.
bool check_is_readable(Value resource, const FieldPath& place, FieldErrors& faults) {
  const auto refuse = [&](std::string_view name, std::string_view detail) {
    faults.add(ErrorType::kInvalid, place / name,
               fmt::format("Invalid value: {}: {}", shown_value(resource[name]), detail));
    return false;
  };
  for (const std::string_view name : {"apiVersion", "kind"}) {
    if (resource.find(name) && !resource[name].is_string()) return refuse(name, "must be a string");
  }
  Arena arena;
  kube::DecodeFaults decoding;
  kube::round_trip(arena, kube::object_meta_schema(), resource["metadata"], kube::Reading::kLenient,
                   decoding);
  return decoding.empty() || refuse("metadata", decoding.malformed_message());
}

void check_resources_in(const SchemaNode& node, Value value, const FieldPath& place,
                        FieldErrors& faults) {
  if (node.schema->embedded_resource && value.is_map() && check_is_readable(value, place, faults)) {
    check_embedded_resource(value, place, faults);
  }
  for_each_child(node, value, place,
                 [&faults](const SchemaNode& inner, Value child, const FieldPath& at) {
                   if (inner.schema) check_resources_in(inner, child, at, faults);
                 });
}

void refuse_default(Value value, const FieldPath& place, std::string_view detail,
                    FieldErrors& faults) {
  faults.add(ErrorType::kInvalid, place,
             fmt::format("Invalid value: {}: {}", shown_value(value), detail));
}

class DefaultsCheck {
 public:
  DefaultsCheck(const Precedents& precedents, FieldErrors& faults)
      : precedents_(precedents), faults_(faults) {}

  // `in_meta` is the way from the nearest resource, if it leads into its type or metadata. A quirk:
  // the server does not look under additionalProperties.
  void visit(const SchemaNode& node, const FieldPath& place, const FieldPath* in_meta) {
    if (!node.schema || budget_ == 0) return;
    if (node.schema->embedded_resource) in_meta = nullptr;
    if (const Value value = node.source["default"]; !value.is_null()) {
      check(node, value, place / "default", in_meta);
    }
    const FieldPath resource;
    if (node.items) {
      const FieldPath way = (in_meta ? *in_meta : resource) / size_t{0};
      visit(*node.items, place / "items", in_meta ? &way : nullptr);
    }
    for (const Entry& property : node.source["properties"].entries()) {
      const std::string_view name = property.key.text();
      const FieldPath way = (in_meta ? *in_meta : resource) / name;
      visit(*node.find_property(name), (place / "properties").key(name),
            in_meta || is_resource_meta(node.schema, name) ? &way : nullptr);
    }
  }

 private:
  void check(const SchemaNode& node, Value value, const FieldPath& place,
             const FieldPath* in_meta) {
    TimeLimit::check();
    if (!in_meta && !precedents_.unpruned_default && would_be_pruned(node.schema, value)) {
      refuse_default(value, place, "must not have unknown fields", faults_);
    }
    const size_t faults_before = faults_.size();
    if (in_meta) {
      check_as_metadata(value, *in_meta, place);
    } else {
      check_resources_in(node, value, place, faults_);
    }
    if (faults_.size() == faults_before) check_constraints(node, value, place, {}, faults_);
    if (faults_.size() == faults_before && node.has_rules) {
      check_rules_on_default(node, value, place, budget_, faults_);
    }
  }

  // Checks a resource that has nothing but this default.
  void check_as_metadata(Value value, const FieldPath& way, const FieldPath& place) {
    Arena arena;
    Value inner = value;
    const FieldPath* at = &way;
    for (; !at->parent()->is_root(); at = at->parent()) {
      inner = at->is_index() ? make_list(arena, {inner}) : make_map(arena, {{at->name(), inner}});
    }
    const Value bare = make_map(arena, {{"apiVersion", Value::string("validation/v1")},
                                        {"kind", Value::string("Validation")}});
    const Value resource = with_field(arena, bare, std::get<std::string_view>(at->step()), inner);

    FieldErrors found;
    if (check_is_readable(resource, {}, found)) check_embedded_resource(resource, {}, found);
    if (found.empty()) return;
    std::vector<std::string> messages;
    for (const FieldError& fault : found.all()) messages.push_back(fault.to_string());
    refuse_default(value, place,
                   "must result in valid metadata: " + kube::aggregate_messages(messages), faults_);
  }

  const Precedents& precedents_;
  FieldErrors& faults_;
  uint64_t budget_ = kRulesBudget;
};

}  // namespace

void check_defaults(const kube::Schema& root, const Definition& definition, FieldErrors& faults) {
  const CompiledSchema compiled(
      root,
      {.version = definition.version, .libraries = definition.for_stored, .checks_defaults = true});
  DefaultsCheck(definition.precedents, faults).visit(compiled.root(), definition.place, nullptr);
}

bool has_unpruned_default(const kube::Schema& schema) {
  return would_be_pruned(&schema, (*schema.source)["default"]) ||
         (schema.items && has_unpruned_default(*schema.items)) ||
         (schema.idle_items && has_unpruned_default(*schema.idle_items)) ||
         std::ranges::any_of(schema.properties, [&schema](const kube::Property& property) {
           return !is_resource_meta(&schema, property.name.text()) &&
                  has_unpruned_default(*property.schema);
         });
}

}  // namespace usher::schema
