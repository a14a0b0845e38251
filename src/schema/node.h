#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "cel/program.h"
#include "cel/regex/regex.h"
#include "kube/api/schema.h"
#include "kube/validation/field_error.h"
#include "kubecel/schema_types.h"
#include "schema/formats.h"

// A CRD's openAPIV3Schema, compiled for validation.
namespace usher::schema {

using kube::ErrorType;
using kube::FieldError;
using kube::FieldErrors;
using kube::FieldPath;
using kube::shown_value;

enum RuleSlot : size_t { kSelfSlot, kOldSelfSlot };

// An entry of x-kubernetes-validations.
struct ValidationRule {
  Value source;
  cel::Program test;
  std::optional<cel::Program> message = {};
  Path target = {};  // Its fieldPath, and the server's spelling of that.
  std::string target_field = {};
};

struct SchemaNode {
  Value source;
  // Both are null inside allOf, anyOf, oneOf and not. `in_rules` is the schema as rules see it,
  // and null also for what they cannot.
  const kube::Schema* schema = nullptr;
  const kube::Schema* in_rules = nullptr;

  std::string_view type;  // "integer,string" for int-or-string.
  std::string_view format_name;
  FormatCheck format = nullptr;
  bool has_format = false;  // It bears on the check of the type, even if `format` is null.
  std::shared_ptr<const cel::Regex> pattern;
  std::span<const Value> choices;
  std::span<const Value> required;
  // Of a string's length, a list's items or an object's properties.
  struct Sizes {
    int64_t least = 0;
    int64_t most = INT64_MAX;
  } length, item_count, property_count;
  std::optional<double> minimum, maximum, multiple_of;

  StringMap<const SchemaNode*> properties;
  const SchemaNode* other_properties = nullptr;
  const SchemaNode* items = nullptr;
  std::vector<const SchemaNode*> all_of, any_of, one_of;
  const SchemaNode* negated = nullptr;

  std::vector<ValidationRule> rules;
  std::vector<std::string> compile_errors;  // Of the rules that are left out.
  // Each says whether this node or one below it has any.
  bool has_rules = false;
  bool has_keyed_lists = false;
  bool has_embedded_resources = false;

  const SchemaNode* find_property(std::string_view name) const {
    const auto found = properties.find(name);
    return found == properties.end() ? nullptr : found->second;
  }
};

// What compiling needs to know of the server.
struct Server {
  kubecel::Version version;
  const cel::Environment& libraries;  // Those for stored expressions.
  // A quirk: a CRD's defaults meet the type and the format as written, even an unknown format.
  bool checks_defaults = false;
};

// Immutable once made. Borrows the schema.
class CompiledSchema {
 public:
  CompiledSchema(const kube::Schema& schema, const Server& server);

  const SchemaNode& root() const { return nodes_.front(); }
  // The rules and patterns that do not compile, and which the nodes therefore lack.
  const FieldErrors& faults() const { return faults_; }

 private:
  class Builder;

  Arena arena_;
  kubecel::SchemaTypes types_{kubecel::SchemaView::kTypeChecking};
  std::deque<SchemaNode> nodes_;
  FieldErrors faults_;
};

// Calls `visit(node, value, place)` for each child of `value` that the node describes.
template <typename Visit>
void for_each_child(const SchemaNode& node, Value value, const FieldPath& place,
                    const Visit& visit) {
  for (const auto& [key, child] : value.entries()) {
    if (const SchemaNode* property = node.find_property(key.text())) {
      visit(*property, child, place / key.text());
    } else if (node.other_properties) {
      visit(*node.other_properties, child, place.key(key.text()));
    }
  }
  for (size_t i = 0; node.items && i < value.items().size(); ++i) {
    visit(*node.items, value.items()[i], place / i);
  }
}

}  // namespace usher::schema
