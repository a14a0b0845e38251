#include "schema/node.h"

#include "schema/dotted_path.h"
#include "schema/rule_compiler.h"
#include "schema/rule_schema.h"

namespace usher::schema {
namespace {

std::optional<double> number_in(Value value) {
  if (value.is_int()) return static_cast<double>(value.as_int());
  return value.is_double() ? std::optional(value.as_double()) : std::nullopt;
}

SchemaNode::Sizes sizes_in(Value least, Value most) {
  return {least.is_int() ? least.as_int() : 0, most.is_int() ? most.as_int() : INT64_MAX};
}

}  // namespace

// The depth of its recursion is bounded by that of the document.
class CompiledSchema::Builder {
 public:
  Builder(CompiledSchema& owner, const Server& server) : owner_(owner), server_(server) {}

  const SchemaNode* build(Value source, const kube::Schema* schema, const kube::Schema* in_rules,
                          const FieldPath& place) {
    SchemaNode& node = owner_.nodes_.emplace_back(SchemaNode{source, schema, in_rules});
    read_constraints(node, place);
    node.has_keyed_lists = schema && schema->list_type != kube::ListType::kAtomic;
    node.has_embedded_resources = source["x-kubernetes-embedded-resource"].is_true();
    build_children(node, place);
    build_combinators(node, place);

    if (source[kRulesKey].items().empty()) return &node;
    node.has_rules = true;
    build_rules(node, place / kRulesKey);
    return &node;
  }

 private:
  void build_rules(SchemaNode& node, const FieldPath& list) {
    FieldErrors& faults = owner_.faults_;
    if (!node.schema) {
      faults.forbidden(list, "must be empty to be structural");
      return;
    }
    // The server accepts rules on an embedded resource's other metadata, and never runs them.
    if (!node.in_rules) return;
    const std::optional<RuleCompiler> compiler =
        RuleCompiler::make(*node.in_rules, owner_.types_, owner_.arena_, list, faults);
    if (!compiler) return;
    for (size_t i = 0; const Value source : node.source[kRulesKey].items()) {
      build_rule(node, source, *compiler, list / i++);
    }
  }

  void build_rule(SchemaNode& node, Value source, const RuleCompiler& compiler,
                  const FieldPath& place) {
    const auto part = [&](std::string_view field) {
      Result<cel::Program> program = compiler.compile(source, field, server_.libraries);
      if (!program) add_compile_fault(source, program.error(), place / field, owner_.faults_);
      return program;
    };
    const Result<cel::Program> test = part("rule");
    if (!test) {
      if (!trim_space(source["rule"].text()).empty()) {
        node.compile_errors.push_back(test.error().message);
      }
      return;
    }
    ValidationRule& rule = node.rules.emplace_back(ValidationRule{source, *test});
    if (!source["messageExpression"].text().empty()) {
      if (const Result<cel::Program> message = part("messageExpression")) rule.message = *message;
    }
    if (auto target = resolve_dotted_path(source["fieldPath"].text(), node.source,
                                          Brackets::kAllowed, owner_.arena_)) {
      rule.target = std::move(target->path);
      rule.target_field = std::move(target->field);
    }
  }

  void read_constraints(SchemaNode& node, const FieldPath& place) {
    const Value source = node.source;
    const bool is_int_or_string =
        source["x-kubernetes-int-or-string"].is_true() && !server_.checks_defaults;
    node.type = is_int_or_string ? "integer,string" : source["type"].text();
    node.format_name = source["format"].text();
    node.format = find_format(node.format_name, server_.version);
    node.has_format = server_.checks_defaults ? !node.format_name.empty() : node.format != nullptr;
    node.choices = source["enum"].items();
    node.required = source["required"].items();
    node.length = sizes_in(source["minLength"], source["maxLength"]);
    node.item_count = sizes_in(source["minItems"], source["maxItems"]);
    node.property_count = sizes_in(source["minProperties"], source["maxProperties"]);
    node.minimum = number_in(source["minimum"]);
    node.maximum = number_in(source["maximum"]);
    node.multiple_of = number_in(source["multipleOf"]);
    if (const Value pattern = source["pattern"]; !pattern.text().empty()) {
      node.pattern = compile_pattern(pattern, place / "pattern");
    }
  }

  std::shared_ptr<const cel::Regex> compile_pattern(Value pattern, const FieldPath& place) {
    std::shared_ptr<const cel::Regex>& known = patterns_[std::string(pattern.text())];
    if (known) return known;
    std::string fault;
    try {
      const auto regex = cel::Regex::compile(pattern.text());
      if (regex) return known = *regex;
      fault = "must be a valid regular expression, but isn't: " + regex.error().message;
    } catch (const LimitExceeded& problem) {
      fault = std::string("in usher, this schema ") + problem.what();
    }
    owner_.faults_.invalid(place, pattern, fault);
    return nullptr;
  }

  void build_children(SchemaNode& node, const FieldPath& place) {
    const auto adopt = [&node](const SchemaNode* child) {
      node.has_rules = node.has_rules || child->has_rules;
      node.has_keyed_lists = node.has_keyed_lists || child->has_keyed_lists;
      node.has_embedded_resources = node.has_embedded_resources || child->has_embedded_resources;
      return child;
    };
    if (const Value others = node.source["additionalProperties"]; others.is_map()) {
      node.other_properties =
          adopt(build(others, written_values_of(node.schema), written_values_of(node.in_rules),
                      place / "additionalProperties"));
    }
    const FieldPath properties = place / "properties";
    for (const auto& [key, source] : node.source["properties"].entries()) {
      const std::string_view name = key.text();
      node.properties.emplace(name,
                              adopt(build(source, property_of(node.schema, name),
                                          property_of(node.in_rules, name), properties.key(name))));
    }
    if (const Value items = node.source["items"]; items.is_map()) {
      node.items = adopt(build(items, written_items_of(node.schema),
                               written_items_of(node.in_rules), place / "items"));
    }
  }

  void build_combinators(SchemaNode& node, const FieldPath& place) {
    const auto build_all = [&](std::string_view keyword) {
      const FieldPath list = place / keyword;
      std::vector<const SchemaNode*> branches;
      for (const Value source : node.source[keyword].items()) {
        branches.push_back(build(source, nullptr, nullptr, list / branches.size()));
      }
      return branches;
    };
    node.all_of = build_all("allOf");
    node.one_of = build_all("oneOf");
    node.any_of = build_all("anyOf");
    if (const Value negated = node.source["not"]; negated.is_map()) {
      node.negated = build(negated, nullptr, nullptr, place / "not");
    }
  }

  CompiledSchema& owner_;
  const Server& server_;
  StringMap<std::shared_ptr<const cel::Regex>> patterns_;
};

CompiledSchema::CompiledSchema(const kube::Schema& schema, const Server& server) {
  Builder(*this, server).build(*schema.source, &schema, schema_in_rules(arena_, schema), {});
}

}  // namespace usher::schema
