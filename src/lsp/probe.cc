#include "lsp/probe.h"

#include "admission/inspect.h"
#include "advice/schema_evaluator.h"
#include "base/text.h"
#include "document/builder.h"

namespace usher::lsp {
namespace {

// A policy on "*" has hundreds of scenarios.
constexpr size_t kMostScenarios = 60;

bool maps_optional(const Cursor::Loop& loop) { return loop.macro.starts_with("opt"); }

// The piece within loops that bind the same names, and keep each value.
std::string within_loops(const Cursor& cursor, std::string_view source) {
  std::string whole;
  for (const Cursor::Loop& loop : cursor.loops) {
    const char* macro = maps_optional(loop)         ? "optMap"
                        : loop.variables.size() > 1 ? "transformList"
                                                    : "map";
    whole += fmt::format("{}.{}({}, ", loop.range, macro, join(loop.variables, ", "));
  }
  return concatenate({whole, source, std::string(cursor.loops.size(), ')')});
}

// A policy whose last variable is the piece. Variables that do not compile get a stand-in.
std::shared_ptr<const policy::Policy> policy_with(const Cursor& cursor, std::string_view source,
                                                  const policy::Libraries& libraries) {
  Arena arena;
  const auto text = [&](std::string_view string) { return Value::string(arena, string); };
  const Value spec = cursor.policy->value()["spec"];
  ListBuilder variables(arena);
  variables.append(variables_at(cursor));
  variables.push_back(make_map(arena, {{"name", text("probe")}, {"expression", text(source)}}));
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Value own = make_map(
        arena,
        {{"matchConstraints", spec["matchConstraints"]},
         {"paramKind", spec["paramKind"]},
         {"variables", variables.build()},
         {"validations", make_list(arena, {make_map(arena, {{"expression", text("true")}})})}});
    const Value whole = make_map(arena, {{"apiVersion", text("admissionregistration.k8s.io/v1")},
                                         {"kind", text(policy::kPolicyKind)},
                                         {"metadata", make_map(arena, {{"name", text("probe")}})},
                                         {"spec", own}});
    const auto reading = policy::read_policy(make_manifest(whole, "", 0), libraries,
                                             kubecel::ExpressionAge::kStored);
    if (reading.value) return reading.value;
    for (const kube::FieldError& error : reading.rejection.of_expressions) {
      const size_t index = std::get<size_t>(error.path[2]);
      if (index + 1 == variables.size()) return nullptr;
      variables[index] = with_field(arena, variables[index], "expression", text("dyn(null)"));
    }
  }
  return nullptr;
}

}  // namespace

std::span<const Value> variables_at(const Cursor& cursor) {
  if (!cursor.policy) return {};
  const auto index_in = [&](const char* list) {
    size_t i = 0;
    const size_t size = cursor.policy->value()["spec"][list].items().size();
    while (i < size &&
           cursor.policy->line_of(Path{"spec", list, i, "expression"}) != cursor.key_line)
      ++i;
    return std::pair(i, i < size);
  };
  if (index_in("matchConditions").second) return {};
  return cursor.policy->value()["spec"]["variables"].items().first(index_in("variables").first);
}

Probe::Probe(const Cursor& cursor, std::string_view source, const State& state) {
  if (!cursor.policy) return;
  policy = policy_with(cursor, within_loops(cursor, source), admission::libraries_of(state));
  if (!policy) return;
  const policy::Expression& expression = *policy->variables.back().expression;
  const cel::Expr* piece = expression.ast().root;
  for (size_t i = 0; i < cursor.loops.size() && !piece->children.empty(); ++i)
    piece = piece->children.back();
  type = piece->type;

  const kube::Catalog& catalog = admission::catalog_of(state);
  const advice::PolicyReach none;
  std::vector<advice::Scenario> scenarios =
      advice::scenarios_of(*policy, {catalog, {}, true, none});
  scenarios.resize(std::min(scenarios.size(), kMostScenarios));
  for (const advice::Scenario& scenario : scenarios) {
    advice::FieldReads unused;
    advice::SchemaEvaluator evaluator(*policy, scenario, catalog, unused);
    advice::Fact fact = evaluator.evaluate(expression);
    for (const Cursor::Loop& loop : cursor.loops) {
      if (!maps_optional(loop)) fact = fact.element ? advice::Fact(*fact.element) : advice::Fact();
    }
    is_list = is_list || fact.element != nullptr;
    may_be_absent = may_be_absent || evaluator.optional_reads().contains({&expression, piece});
    if (fact.constant && fact.constant->is_string()) type = &cel::kString;
    for (const advice::InputPart& part : fact.element ? fact.element->parts : fact.parts) {
      if (!contains(schemas, part.schema)) schemas.push_back(part.schema);
      if (!contains(paths, part.path)) paths.push_back(part.path);
    }
  }
}

std::vector<std::string> Probe::type_names() const {
  std::vector<std::string> names;
  for (const kube::Schema* schema : schemas) {
    const std::string name =
        is_list ? fmt::format("list({})", name_of_type(schema)) : name_of_type(schema);
    if (schema && !contains(names, name)) names.push_back(name);
  }
  if (names.empty()) names.push_back(type->to_string());
  return names;
}

std::string name_of_type(const kube::Schema* schema) {
  switch (schema ? schema->type : kube::SchemaType::kAny) {
    using enum kube::SchemaType;
    case kAny:
      return "dyn";
    case kBoolean:
      return "bool";
    case kInteger:
      return "int";
    case kNumber:
      return "double";
    case kString:
      return "string";
    case kIntOrString:
      return "int or string";
    case kQuantity:
      return "string, for quantity()";
    case kArray:
      return fmt::format("list({})", name_of_type(schema->items));
    case kMap:
      return fmt::format("map(string, {})", name_of_type(schema->items));
    case kObject:
      break;
  }
  return schema->go_type.empty()
             ? "object"
             : std::string(schema->go_type.substr(schema->go_type.find('.') + 1));
}

}  // namespace usher::lsp
