// A structural schema gives every field a type, and says nothing of structure inside allOf, anyOf,
// oneOf and not.

#include <map>

#include "base/limit.h"
#include "formats/wording.h"
#include "schema/definition/parts.h"

namespace usher::schema {
namespace {

constexpr std::pair<std::string_view, std::string_view> kNotInBranches[] = {
    {"type", "empty"},           {"default", "undefined"},   {"title", "empty"},
    {"description", "empty"},    {"nullable", "false"},      {kPreservesKey, "false"},
    {kEmbeddedKey, "false"},     {kIntOrStringKey, "false"}, {kListKeysKey, "empty"},
    {kListTypeKey, "undefined"}, {kMapTypeKey, "undefined"}, {kRulesKey, "empty"},
};

// The server's structural form of a schema has no place for these.
bool is_mere_documentation(const Entry& keyword) {
  return keyword.key.text() == "example" || keyword.key.text() == "externalDocs";
}

// From 1.31, the structural form of a branch has no place for this either.
bool is_lost_in_branch(std::string_view keyword, Value value) {
  return keyword == "additionalProperties" && value.is_false() && formats::wording().minor > 30;
}

bool is_only_type(Value branch, std::string_view type) {
  return branch["type"].text() == type &&
         std::ranges::all_of(branch.entries(), [](const Entry& keyword) {
           return keyword.key.text() == "type" || is_mere_documentation(keyword) ||
                  is_lost_in_branch(keyword.key.text(), keyword.value);
         });
}

// The one use of `type` that a branch may make.
bool is_int_or_string_choice(Value any_of) {
  return any_of.size() == 2 && is_only_type(any_of.items()[0], "integer") &&
         is_only_type(any_of.items()[1], "string");
}

bool restricts_only_names(Value metadata) {
  const auto is_name = [](const Entry& property) {
    return property.key.text() == "name" || property.key.text() == "generateName";
  };
  return std::ranges::all_of(metadata.entries(), [&is_name](const Entry& entry) {
    const std::string_view keyword = entry.key.text();
    if (keyword == "properties") return std::ranges::all_of(entry.value.entries(), is_name);
    return keyword == "type" || keyword == "default" || is_mere_documentation(entry);
  });
}

class StructuralCheck {
 public:
  enum class Level : uint8_t { kRoot, kItem, kField };

  explicit StructuralCheck(FieldErrors& faults) : faults_(faults) {}

  void check_node(Value schema, Level level, const FieldPath& place) {
    if (schema["items"].is_map()) {
      check_node(schema["items"], Level::kItem, place / "items");
    } else if (schema["type"].text() == "array") {
      faults_.required(place / "items", "must be specified");
    }
    for (const auto& [name, property] : schema["properties"].entries()) {
      check_node(property, Level::kField, (place / "properties").key(name.text()));
    }
    if (const Value others = schema["additionalProperties"]; others.is_map()) {
      check_node(others, Level::kField, place / "additionalProperties");
    }
    check_type(schema, level, place);
    check_value_keywords(schema, place, true, true);
    if (level == Level::kRoot) check_root(schema, place);
    if (schema[kEmbeddedKey].is_true()) check_embedded(schema, place);
  }

  // That `schema` specifies each field that `branch` speaks of. The server asks only at the root.
  void check_is_specified(Value branch, const FieldPath& in_branch, Value schema,
                          const FieldPath& place) {
    if (!schema.is_map()) {
      faults_.required(place, "because it is defined in " + in_branch.to_string());
      return;
    }
    for_each_branch(branch, in_branch, [&](Value inner, const FieldPath& at) {
      check_is_specified(inner, at, schema, place);
    });
    if (branch["items"].is_map()) {
      check_is_specified(branch["items"], in_branch / "items", schema["items"], place / "items");
    }
    for (const auto& [key, property] : branch["properties"].entries()) {
      const std::string_view name = key.text();
      check_is_specified(property, (in_branch / "properties").key(name), schema["properties"][name],
                         (place / "properties").key(name));
    }
  }

 private:
  void check_type(Value schema, Level level, const FieldPath& place) {
    const Value type = schema["type"];
    const bool is_int_or_string = schema[kIntOrStringKey].is_true();
    for (const std::string_view keyword : {kPreservesKey, kEmbeddedKey}) {
      if (!is_int_or_string || !schema[keyword].is_true()) continue;
      faults_.invalid(place / keyword, schema[keyword],
                      "must be false if x-kubernetes-int-or-string is true");
    }
    if (schema[kEmbeddedKey].is_true() && type.text() != "object") {
      refuse_keyword(type, place / "type",
                     "must be object if x-kubernetes-embedded-resource is true", faults_);
    } else if (type.text().empty() && !is_int_or_string && !schema[kPreservesKey].is_true()) {
      constexpr std::string_view kByLevel[] = {"at the root", "for specified array items",
                                               "for specified object fields"};
      faults_.required(place / "type",
                       concatenate({"must not be empty ", kByLevel[static_cast<size_t>(level)]}));
    }
  }

  void check_root(Value schema, const FieldPath& place) {
    if (!schema["additionalProperties"].is_null()) {
      faults_.forbidden(place / "additionalProperties", "must not be used at the root");
    }
    if (const Value type = schema["type"]; !type.text().empty() && type.text() != "object") {
      faults_.invalid(place / "type", type, "must be object at the root");
    }
    check_resource_fields(schema, place);
    if (!restricts_only_names(schema["properties"]["metadata"])) {
      faults_.forbidden((place / "properties").key("metadata"),
                        "must not specify anything other than name and generateName, but metadata "
                        "is implicitly specified");
    }
  }

  void check_embedded(Value schema, const FieldPath& place) {
    if (!schema["additionalProperties"].is_null()) {
      faults_.forbidden(place / "additionalProperties",
                        "must not be used if x-kubernetes-embedded-resource is set");
    }
    check_resource_fields(schema, place);
    if (!schema[kPreservesKey].is_true() && schema["properties"].size() == 0) {
      faults_.required(place / "properties",
                       "must not be empty if x-kubernetes-embedded-resource is true without "
                       "x-kubernetes-preserve-unknown-fields");
    }
  }

  void check_resource_fields(Value schema, const FieldPath& place) {
    for (const std::string_view name : kResourceMetaFields) {
      const Value property = schema["properties"][name];
      const std::string_view wanted = name == "metadata" ? "object" : "string";
      if (property.is_null() || property["type"].text() == wanted) continue;
      faults_.invalid((place / "properties").key(name) / "type",
                      Value::string(property["type"].text()), concatenate({"must be ", wanted}));
    }
  }

  // An int-or-string choice may stand in a node's anyOf, or in that of its first allOf.
  void check_value_keywords(Value schema, const FieldPath& place, bool may_choose, bool is_node) {
    const bool chooses = may_choose && is_int_or_string_choice(schema["anyOf"]);
    for_each_branch(schema, place, [&](Value branch, const FieldPath& at) {
      const PathStep list = at.parent()->step();
      const bool is_listed = at.is_index();
      if (chooses && is_listed && list == PathStep("anyOf")) return;
      check_branch(branch, at,
                   is_node && list == PathStep("allOf") && at.step() == PathStep(size_t{0}));
    });
    check_pattern(schema["pattern"], place / "pattern");
  }

  void check_branch(Value branch, const FieldPath& place, bool may_choose = false) {
    check_value_keywords(branch, place, may_choose, false);
    if (branch["items"].is_map()) check_branch(branch["items"], place / "items");
    const FieldPath properties = place / "properties";
    for (const auto& [name, property] : branch["properties"].entries()) {
      check_branch(property, properties.key(name.text()));
      if (name.text() != "metadata") continue;
      faults_.forbidden(properties.key("metadata"), "must not be specified in a nested context");
    }
    for (const auto& [keyword, wanted] : kNotInBranches) {
      if (branch[keyword].is_null()) continue;
      faults_.forbidden(place / keyword, concatenate({"must be ", wanted, " to be structural"}));
    }
    const Value others = branch["additionalProperties"];
    if (!others.is_null() && !is_lost_in_branch("additionalProperties", others)) {
      faults_.forbidden(place / "additionalProperties", "must be undefined to be structural");
    }
  }

  void check_pattern(Value pattern, const FieldPath& place) {
    if (pattern.text().empty() || valid_patterns_.contains(pattern.text())) return;
    TimeLimit::check();
    if (const auto regex = cel::Regex::compile(pattern.text())) {
      valid_patterns_.insert(pattern.text());
    } else {
      faults_.invalid(place, pattern,
                      "must be a valid regular expression, but isn't: " + regex.error().message);
    }
  }

  FieldErrors& faults_;
  std::unordered_set<std::string_view> valid_patterns_;
};

}  // namespace

void check_structural(Value root, const FieldPath& place, FieldErrors& faults) {
  FieldErrors found;
  StructuralCheck check(found);
  check.check_node(root, StructuralCheck::Level::kRoot, place);
  for_each_branch(root, place, [&](Value branch, const FieldPath& at) {
    check.check_is_specified(branch, at, root, place);
  });

  // The server sorts these by their text.
  std::map<std::string, const FieldError*> sorted;
  for (const FieldError& fault : found.all()) sorted.emplace(fault.to_string(), &fault);
  for (const auto& [text, fault] : sorted) faults.add(fault->type, {}, fault->body) = *fault;
}

}  // namespace usher::schema
