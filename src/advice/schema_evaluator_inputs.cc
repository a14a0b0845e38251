// The part of SchemaEvaluator that looks up inputs, such as `object`, and their fields.

#include "advice/presence.h"
#include "advice/schema_evaluator.h"
#include "base/text.h"

namespace usher::advice {
namespace {

Fact about_request(Value constant, RequestField field = RequestField::kNone) {
  return {.constant = constant, .is_about_request = true, .request_field = field};
}

// The schema of a field; null if it may hold anything, and none if there is no such field.
std::optional<const kube::Schema*> field_schema(const InputPart& parent, std::string_view name) {
  const kube::Schema* schema = parent.schema;
  const bool is_resource =
      schema ? schema->embedded_resource : parent.path.find('.') == std::string::npos;
  if (is_resource && name == "metadata") return &kube::object_meta_schema();
  if (!schema || schema->type == kube::SchemaType::kAny) return nullptr;
  if (is_resource && (name == "apiVersion" || name == "kind")) return nullptr;
  if (const kube::Property* property = schema->find(name)) return property->schema;
  if (schema->type == kube::SchemaType::kMap) return schema->items;
  if (schema->preserves_unknown_fields) return nullptr;
  return std::nullopt;
}

// The result of a selection, or of an `in`, that finds nothing.
Fact not_found(const cel::Expr& expr, const FailedRead& fault) {
  if (expr.kind == cel::ExprKind::kHas || expr.kind == cel::ExprKind::kCall) {
    return Fact::of(Value::boolean(false));
  }
  if (expr.type->kind == cel::TypeKind::kOptional) return {.is_none = true};
  return {.always_fails = true, .failed_read = fault};
}

}  // namespace

Fact SchemaEvaluator::input(const cel::Expr& identifier) {
  if (identifier.binding != cel::Binding::kVariable) return Fact::unknown();
  const auto of_kind = [&](const kube::Kind* kind) {
    return Fact{.parts = {{std::string(identifier.name), kind ? kind->schema : nullptr}}};
  };
  const kube::Verb verb = scenario_.verb;
  switch (identifier.slot) {
    case kubecel::kObjectSlot:
    case kubecel::kOldObjectSlot: {
      const bool is_null = identifier.slot == kubecel::kObjectSlot
                               ? verb == kube::Verb::kDelete
                               : verb == kube::Verb::kCreate || verb == kube::Verb::kConnect;
      return is_null ? about_request({})
                     : Fact{.parts = {{std::string(identifier.name), scenario_.schema()}}};
    }
    case kubecel::kParamsSlot:
      return of_kind(catalog_.find(policy_.param_kind->api_version, policy_.param_kind->kind));
    case kubecel::kNamespaceObjectSlot:
      return of_kind(kube::find_built_in_kind("v1", "Namespace"));
    case kubecel::kRequestSlot:
      return of_kind(nullptr);
    default:
      return Fact::unknown();
  }
}

std::optional<Fact> SchemaEvaluator::known_of_request(std::string_view path) const {
  if (path == "request.operation") {
    return about_request(Value::string(name_of(scenario_.verb)), RequestField::kOperation);
  }
  const kube::Kind* resource = scenario_.resource;
  const bool is_own_kind = scenario_.schema() != nullptr;
  const auto known_if = [](bool is_known, std::string_view text) {
    return is_known ? about_request(Value::string(text))
                    : Fact{.may_be_other = true, .is_about_request = true};
  };
  const auto is_among = [path](std::initializer_list<std::string_view> paths) {
    return contains(paths, path);
  };
  // The name of an unknown kind differs from that of every known kind.
  if (is_among(
          {"object.kind", "oldObject.kind", "request.kind.kind", "request.requestKind.kind"})) {
    return about_request(Value::string(scenario_.kind()), RequestField::kKind);
  }
  if (is_among({"request.resource.resource", "request.requestResource.resource"})) {
    return about_request(Value::string(resource ? resource->plural : ""), RequestField::kResource);
  }
  if (is_among({"object.apiVersion", "oldObject.apiVersion"})) {
    return known_if(is_own_kind, is_own_kind ? resource->api_version : "");
  }
  if (is_among({"request.kind.group", "request.resource.group"})) {
    return known_if(is_own_kind, is_own_kind ? resource->group : "");
  }
  if (is_among({"request.kind.version", "request.resource.version"})) {
    return known_if(is_own_kind, is_own_kind ? resource->version : "");
  }
  if (is_among({"request.subResource", "request.requestSubResource"})) {
    return scenario_.subresource ? known_if(true, scenario_.subresource->name)
                                 : Fact{.is_none = true};
  }
  return std::nullopt;
}

Fact SchemaEvaluator::select(const cel::Expr& expr, const Fact& operand, std::string_view name) {
  if (operand.always_fails) return operand;
  const bool tests_presence = expr.kind == cel::ExprKind::kHas;
  if (operand.is_none) return tests_presence ? Fact::of(Value::boolean(false)) : operand;
  if (operand.constant && operand.constant->is_null() && operand.is_about_request) {
    const bool is_delete = scenario_.verb == kube::Verb::kDelete;
    return not_found(
        expr, {is_delete ? FailedRead::Cause::kNullObject : FailedRead::Cause::kNullOldObject,
               {expression_, &expr}});
  }
  if (std::optional<Fact> supposed = select_supposed(expr, operand, name)) return *supposed;
  Fact result = select_from_parts(expr, operand, name);
  if (operand.failed_read && !result.always_fails) result.failed_read = operand.failed_read;
  return result;
}

bool SchemaEvaluator::holds_absent_part(const Fact& fact, bool directly) const {
  return std::ranges::any_of(supposition_.absent, [&](const InputPart& absent) {
    return std::ranges::any_of(fact.parts, [&](const InputPart& part) {
      if (!absent.path.starts_with(part.path + ".")) return false;
      const bool is_map = part.schema && part.schema->type == kube::SchemaType::kMap;
      return !directly || is_map ||
             absent.path.find('.', part.path.size() + 1) == std::string::npos;
    });
  });
}

std::optional<Fact> SchemaEvaluator::select_supposed(const cel::Expr& expr, const Fact& operand,
                                                     std::string_view name) {
  if (supposition_.absent.empty()) return std::nullopt;
  const bool is_test = expr.kind == cel::ExprKind::kHas || expr.kind == cel::ExprKind::kCall ||
                       expr.type->kind == cel::TypeKind::kOptional;
  const auto absent = std::ranges::count_if(operand.parts, [&](const InputPart& part) {
    return std::ranges::count(supposition_.absent, concatenate({part.path, ".", name}),
                              &InputPart::path) > 0;
  });
  if (absent == 0) {
    // The server demands some fields of one type of thing, or in place of others.
    supposition_.may_be_implied |= name == "type" || name == "operator" ||
                                   (holds_absent_part(operand, true) &&
                                    std::ranges::any_of(operand.parts, has_linked_fields) &&
                                    (is_test || name == "kind" ||
                                     (operand.parts[0].schema && operand.parts[0].schema->source)));
    return std::nullopt;
  }
  supposition_.is_tested |= is_test;
  if (absent == std::ssize(operand.parts) && !operand.may_be_other) {
    return not_found(expr, {FailedRead::Cause::kSupposedAbsent, {expression_, &expr}});
  }
  supposition_.may_be_implied = true;
  return std::nullopt;
}

Fact SchemaEvaluator::select_from_parts(const cel::Expr& expr, const Fact& operand,
                                        std::string_view name) {
  const bool tests_presence = expr.kind == cel::ExprKind::kHas;
  Fact result = {.may_be_other = operand.may_be_other || operand.parts.empty()};
  bool is_optional = !result.may_be_other;
  for (const InputPart& part : operand.parts) {
    const std::optional<const kube::Schema*> schema = field_schema(part, name);
    if (!schema) continue;
    is_optional = is_optional && may_be_absent(part, name, scenario_);
    result.parts.push_back(
        {concatenate({part.path, ".", name}), *schema, part.schema ? part.schema->go_type : ""});
    paths_read_.insert(result.parts.back().path);
  }
  const Site site = {expression_, &expr};
  FieldRead& field_read = field_reads_[site];
  if (result.parts.empty() && !result.may_be_other) {
    const InputPart& parent = operand.parts[0];
    const bool is_of_params = parent.path.starts_with("params");
    field_read.lacking_kinds.insert(is_of_params ? policy_.param_kind->kind
                                    : parent.path.starts_with("namespaceObject")
                                        ? "Namespace"
                                        : scenario_.kind());
    field_read.lacking_parent = parent;
    field_read.name = name;
    return not_found(expr, {FailedRead::Cause::kMissingField, site});
  }
  field_read.may_exist = true;
  parts_read_[site] = result.parts;
  if (is_optional && !tests_presence && expr.type->kind != cel::TypeKind::kOptional) {
    optional_reads_.insert(site);
  }
  if (result.parts.size() == 1 && !result.may_be_other) {
    if (const std::optional<Fact> known = known_of_request(result.parts[0].path)) {
      if (tests_presence) return Fact::of(Value::boolean(!known->is_none));
      // Without `?`, reading an absent subresource is an error, so this guard cannot be resolved.
      const bool fails = known->is_none && expr.type->kind != cel::TypeKind::kOptional;
      return fails ? Fact{.may_be_other = true, .is_about_request = true} : *known;
    }
  }
  return tests_presence ? Fact::unknown() : result;
}

}  // namespace usher::advice
