#include "schema/definition/parts.h"
#include "schema/definition/rules.h"
#include "schema/rule_schema.h"

namespace usher::schema {
namespace {

// What a node inherits from those above it.
struct Surroundings {
  std::string_view forbids_defaults = {};  // Says where, if they are forbidden.
  bool is_in_resource_meta = false;
  // Null where rules are not compiled: in a branch, or if the schema has graver faults.
  const kube::Schema* schema = nullptr;
  // As the rules of a node above see this one, if there are any and they can.
  const kube::Schema* in_rules = nullptr;
  const FieldPath* unpaired = nullptr;
  std::optional<uint64_t> occurrences = 1;
  // Under the idle items or values of a node that rules see, and whose type has no elements.
  bool lacks_type = false;

  Surroundings of_branch() const { return {forbids_defaults, is_in_resource_meta}; }
};

// How often a child of the node can occur in one object; nothing if no keyword bounds that.
std::optional<uint64_t> occurrences_below(Value schema, std::optional<uint64_t> own) {
  const std::string_view type = schema["type"].text();
  const bool is_map = type == "object" && !schema["additionalProperties"].is_null();
  if (!own || (type != "array" && !is_map)) return own;
  const std::optional<uint64_t> most = bound_in(schema[is_map ? "maxProperties" : "maxItems"]);
  return most ? std::optional(cel::saturated_product(*own, *most)) : std::nullopt;
}

class KeywordCheck {
 public:
  KeywordCheck(const Definition& definition, FieldErrors& faults)
      : definition_(definition), faults_(faults), rules_(definition) {}

  void visit(Value schema, const FieldPath& place, Surroundings around) {
    if (!schema.is_map()) return;
    const bool has_rules = schema[kRulesKey].size() > 0;
    if (has_rules && around.schema && !around.in_rules) {
      around.in_rules = schema_in_rules(arena_, *around.schema);
    }
    const size_t faults_before = faults_.size();
    check_own(schema, place, around);
    visit_children(schema, place, around);
    if (schema[kPreservesKey].is_false()) {
      faults_.invalid(place / kPreservesKey, schema[kPreservesKey], "must be true or undefined");
    }
    check_collection_type(schema, place, definition_.precedents, faults_);
    if (!has_rules) return;
    check_rule_forms(schema, place / kRulesKey, faults_);
    if (!around.in_rules || faults_.size() != faults_before) return;
    if (around.lacks_type) {
      rules_.refuse_untyped(place / kRulesKey);
    } else {
      rules_.check({schema[kRulesKey], *around.in_rules, around.unpaired, around.occurrences},
                   place / kRulesKey);
    }
  }

  void finish() { rules_.finish(faults_); }

 private:
  void check_own(Value schema, const FieldPath& place, const Surroundings& around) {
    const Value type = schema["type"];
    if (!type.text().empty() && !definition_.precedents.unknown_type &&
        !contains(kSchemaTypes, type.text())) {
      faults_.unsupported(place / "type", type, kSchemaTypes);
    }
    if (!schema["default"].is_null() && !around.forbids_defaults.empty()) {
      faults_.forbidden(place / "default",
                        concatenate({"must not be set ", around.forbids_defaults}));
    }
    for (const char* keyword :
         {"id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref"}) {
      if (schema[keyword].is_null()) continue;
      faults_.forbidden(place / keyword, concatenate({keyword, " is not supported"}));
    }
    const auto forbid_if = [&](bool is_wrong, std::string_view keyword, std::string_view detail) {
      if (is_wrong) faults_.forbidden(place / keyword, detail);
    };
    forbid_if(type.text() == "null", "type",
              "type cannot be set to null, use nullable as an alternative");
    forbid_if(!schema["items"].items().empty(), "items",
              "items must be a schema object and not an array");
    forbid_if(around.is_in_resource_meta && schema[kEmbeddedKey].is_true(), kEmbeddedKey,
              "must not be used inside of resource meta");
    forbid_if(schema["uniqueItems"].is_true(), "uniqueItems",
              "uniqueItems cannot be set to true since the runtime complexity becomes quadratic");
    const Value others = schema["additionalProperties"];
    forbid_if(schema["properties"].size() > 0 && (others.is_map() || others.is_false()),
              "additionalProperties", "additionalProperties and properties are mutual exclusive");
  }

  void visit_children(Value schema, const FieldPath& place, Surroundings around) {
    around.occurrences = occurrences_below(schema, around.occurrences);
    Surroundings of_items = around;
    of_items.schema = written_items_of(around.schema);
    of_items.in_rules = items_of(around.in_rules);
    of_items.lacks_type |= around.in_rules && !of_items.in_rules;

    Surroundings of_values = of_items;
    of_values.schema = written_values_of(around.schema);
    if (around.is_in_resource_meta) {
      of_values.forbids_defaults = "inside additionalProperties applying to object metadata";
    }
    visit(schema["additionalProperties"], place / "additionalProperties", of_values);
    for (const auto& [name, property] : schema["properties"].entries()) {
      visit(property, (place / "properties").key(name.text()),
            of_property(schema, place, name.text(), around));
    }
    for_each_branch(schema, place, [&](Value branch, const FieldPath& at) {
      visit(branch, at, around.of_branch());
    });
    visit_map(schema["definitions"], place / "definitions", around.of_branch());

    if (!around.unpaired && schema[kListTypeKey].text() != "map") of_items.unpaired = &place;
    visit(schema["items"], place / "items", of_items);
    for (size_t i = 0; const Value item : schema["items"].items()) {
      visit(item, place / "items" / i++, around.of_branch());
    }
    visit_map(schema["dependencies"], place / "dependencies", around.of_branch());
  }

  void visit_map(Value schemas, const FieldPath& place, const Surroundings& around) {
    for (const auto& [name, schema] : schemas.entries()) {
      visit(schema, place.key(name.text()), around);
    }
  }

  Surroundings of_property(Value parent, const FieldPath& place, std::string_view name,
                           Surroundings around) {
    around.schema = property_of(around.schema, name);
    around.in_rules = property_of(around.in_rules, name);
    if (!contains(kResourceMetaFields, name)) return around;
    const bool is_at_root = &place == &definition_.place;
    around.is_in_resource_meta |= is_at_root || parent[kEmbeddedKey].is_true();
    if (is_at_root) around.forbids_defaults = arena_.copy(concatenate({"in top-level ", name}));
    return around;
  }

  const Definition& definition_;
  FieldErrors& faults_;
  Arena arena_;
  RuleCheck rules_;
};

}  // namespace

void check_keywords(const Definition& definition, const kube::Schema* structural,
                    FieldErrors& faults) {
  KeywordCheck check(definition, faults);
  check.visit(definition.schema, definition.place, {.schema = structural});
  check.finish();
}

}  // namespace usher::schema
