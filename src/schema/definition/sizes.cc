#include "schema/definition/sizes.h"

#include <algorithm>
#include <set>

#include "cel/estimate/estimate.h"
#include "kubecel/property_names.h"
#include "schema/rule_schema.h"

namespace usher::schema {
namespace {

using kube::SchemaFormat;
using kube::SchemaType;

constexpr uint64_t kLargestRequest = 3 << 20;
constexpr uint64_t kLargestContent = kLargestRequest - 2;  // Between its quotes or brackets.

// Null also for the fields that the server adds to a resource.
Value keyword_of(const kube::Schema& schema, Key keyword) {
  return schema.source ? (*schema.source)[keyword] : Value();
}

// In bytes, of which a character may take four.
uint64_t longest_text(const kube::Schema& schema) {
  if (const auto length = bound_in(keyword_of(schema, "maxLength"))) return *length * 4;
  const std::span<const Value> choices = keyword_of(schema, "enum").items();
  if (choices.empty() || schema.type == SchemaType::kIntOrString) return kLargestContent;
  size_t longest = 0;
  for (const Value choice : choices) longest = std::max(longest, choice.text().size());
  return longest;
}

uint64_t longest_string(const kube::Schema& schema) {
  switch (schema.format) {
    case SchemaFormat::kByte:
      return bound_in(keyword_of(schema, "maxLength")).value_or(kLargestContent);
    case SchemaFormat::kDate:
      return 12;
    case SchemaFormat::kDateTime:
    case SchemaFormat::kDuration:
      return 32;
    default:
      return longest_text(schema);
  }
}

uint64_t shortest_string(SchemaFormat format) {
  if (format == SchemaFormat::kDate) return 12;
  if (format == SchemaFormat::kDateTime) return 21;
  return format == SchemaFormat::kDuration ? 3 : 2;
}

const kube::Schema* step_into(const kube::Schema& schema, std::string_view step) {
  // A quirk: the keys of a map count as empty, as do numbers and objects.
  static constexpr kube::Schema kSizeless = {};
  if (step == cel::kKeysStep) return schema.type == SchemaType::kMap ? &kSizeless : nullptr;
  if (step == cel::kItemsStep || step == cel::kValuesStep) return schema.items;
  // A quirk: a reserved word is a field to the checker, but here only if it is escaped.
  if (kubecel::is_reserved_word(step)) return nullptr;
  const std::optional<std::string> name = kubecel::unescape_property_name(step);
  return name ? property_of(&schema, *name) : nullptr;
}

}  // namespace

std::optional<uint64_t> bound_in(Value keyword) {
  if (!keyword.is_int()) return std::nullopt;
  return static_cast<uint64_t>(std::max<int64_t>(keyword.as_int(), 0));
}

std::optional<uint64_t> SchemaSizes::most_at(const kube::Schema& self,
                                             std::span<const std::string_view> path) {
  // A quirk: whatever a path starts with is taken for `self`.
  const kube::Schema* schema = &self;
  for (const std::string_view step : path.subspan(1)) {
    schema = step_into(*schema, step);
    if (!schema) return std::nullopt;
  }
  return most_of(*schema);
}

uint64_t SchemaSizes::most_in_a_request(const kube::Schema& schema) {
  return kLargestRequest / (shortest_json(schema) + 1);
}

uint64_t SchemaSizes::most_of(const kube::Schema& schema) {
  switch (schema.type) {
    case SchemaType::kString:
      return longest_string(schema);
    case SchemaType::kIntOrString:
      return minor_ >= 34 ? longest_text(schema) : kLargestContent;
    case SchemaType::kArray:
      return bound_in(keyword_of(schema, "maxItems"))
          .value_or(kLargestContent / (shortest_json(*schema.items) + 1));
    case SchemaType::kMap:
      return bound_in(keyword_of(schema, "maxProperties"))
          .value_or(kLargestContent / (shortest_json(*schema.items) + 6));
    default:
      return 0;
  }
}

uint64_t SchemaSizes::shortest_json(const kube::Schema& schema) {
  switch (schema.type) {
    case SchemaType::kBoolean:
      return 4;
    case SchemaType::kString:
      return shortest_string(schema.format);
    case SchemaType::kArray:
    case SchemaType::kMap:
      return 2;
    case SchemaType::kObject:
      return shortest_object(schema);
    default:
      return 1;
  }
}

uint64_t SchemaSizes::shortest_object(const kube::Schema& schema) {
  if (const auto known = shortest_objects_.find(&schema); known != shortest_objects_.end()) {
    return known->second;
  }
  std::set<std::string_view> required;
  for (const Value name : keyword_of(schema, "required").items()) required.insert(name.text());
  uint64_t size = 2;
  for (const std::string_view name : required) {
    const kube::Schema* field = property_of(&schema, name);
    if (has_cel_type(field) && keyword_of(*field, "default").is_null()) {
      size += name.size() + shortest_json(*field) + 4;  // With quotes, a colon and a comma.
    }
  }
  return shortest_objects_[&schema] = size;
}

}  // namespace usher::schema
