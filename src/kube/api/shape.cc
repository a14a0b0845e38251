#include "kube/api/shape.h"

#include <algorithm>

#include "base/text.h"

namespace usher::kube {

constexpr Schema kAnyObjectSchema = {
    .type = SchemaType::kObject, .preserves_unknown_fields = true, .embedded_resource = true};
constexpr Schema kTextSchema = {.type = SchemaType::kString};
constexpr Schema kSwitchSchema = {.type = SchemaType::kBoolean};

namespace {

// Fields that validation or defaulting never leaves empty. A wrong row makes false proofs.
constexpr std::pair<std::string_view, std::string_view> kFilledFields[] = {
    {"v1.Container", "image"},
    {"v1.Container", "imagePullPolicy"},
    {"v1.Container", "name"},
    {"v1.ContainerPort", "containerPort"},
    {"v1.EnvVar", "name"},
    {"v1.EphemeralContainer", "image"},
    {"v1.EphemeralContainer", "imagePullPolicy"},
    {"v1.EphemeralContainer", "name"},
    {"v1.HostPathVolumeSource", "path"},
    {"v1.PodSpec", "containers"},
    {"v1.PolicyRule", "verbs"},
    {"v1.Volume", "name"},
    {"v1.VolumeMount", "mountPath"},
    {"v1.VolumeMount", "name"},
};

// A strategy or a closed gate takes these types' defaults away again.
bool loses_defaults(std::string_view go_type) {
  return go_type.ends_with("Status") || go_type == "v1.CSIDriverSpec";
}

bool is_go_nullable(const Schema& schema) {
  return schema.type == SchemaType::kAny || schema.format == SchemaFormat::kByte ||
         schema.format == SchemaFormat::kDateTime || schema.format == SchemaFormat::kMicroDateTime;
}

Shape shape_of_go_field(const Schema& parent, const Property& property) {
  using enum Shape::Presence;
  const Schema& schema = *property.schema;
  if (contains(kFilledFields, std::pair(parent.go_type, property.name.text()))) {
    return {&schema, kAlways, false, true};
  }
  if (!property.default_value.is_null() && !loses_defaults(parent.go_type)) {
    return {&schema, kAlways};
  }
  if (property.omit == Omit::kNever) {
    const bool is_container = schema.type == SchemaType::kArray || schema.type == SchemaType::kMap;
    return {&schema, kAlways, property.pointer || is_container || is_go_nullable(schema)};
  }
  const bool omits_zero =
      property.omit == Omit::kIfEmpty && !property.pointer && !is_go_nullable(schema);
  return {&schema, omits_zero ? kUnlessZero : kOptional, is_go_nullable(schema)};
}

Shape shape_of_custom_field(const Schema& parent, const Property& property) {
  const auto is_it = [&](Value name) { return name.text() == property.name.text(); };
  const bool is_always_there = !property.default_value.is_null() ||
                               std::ranges::any_of((*parent.source)["required"].items(), is_it);
  return {property.schema, is_always_there ? Shape::Presence::kAlways : Shape::Presence::kOptional,
          property.schema->nullable};
}

constexpr Schema kNumber = {.type = SchemaType::kInteger, .format = SchemaFormat::kInt32};
constexpr Schema kNumbers = {.type = SchemaType::kArray, .items = &kNumber};
constexpr Schema kTexts = {.type = SchemaType::kArray, .items = &kTextSchema};
constexpr Schema kExtra = {.type = SchemaType::kMap, .items = &kTexts};

constexpr Property unless_zero(Key name, const Schema& schema) {
  return {name, &schema, {}, Omit::kIfEmpty};
}
constexpr Property always(Key name, const Schema& schema) {
  return {name, &schema, {}, Omit::kNever};
}
constexpr Schema struct_of(std::span<const Property> fields, bool has_metadata = false) {
  return {.type = SchemaType::kObject, .embedded_resource = has_metadata, .properties = fields};
}

constexpr Property kUserFields[] = {unless_zero("extra", kExtra), unless_zero("groups", kTexts),
                                    unless_zero("uid", kTextSchema),
                                    always("username", kTextSchema)};

constexpr Property kScaleSpecFields[] = {unless_zero("replicas", kNumber)};
constexpr Property kScaleStatusFields[] = {always("replicas", kNumber),
                                           unless_zero("selector", kTextSchema)};
constexpr Schema kScaleSpec = struct_of(kScaleSpecFields);
constexpr Schema kScaleStatus = struct_of(kScaleStatusFields);
constexpr Property kScaleFields[] = {always("spec", kScaleSpec), always("status", kScaleStatus)};

// Attaching has all but the first.
constexpr Property kExecFields[] = {always("command", kTexts),
                                    unless_zero("container", kTextSchema),
                                    unless_zero("stderr", kSwitchSchema),
                                    unless_zero("stdin", kSwitchSchema),
                                    unless_zero("stdout", kSwitchSchema),
                                    unless_zero("tty", kSwitchSchema)};
constexpr Property kPortForwardFields[] = {unless_zero("ports", kNumbers)};
constexpr Property kProxyFields[] = {unless_zero("path", kTextSchema)};

}  // namespace

constexpr Schema kUserSchema = struct_of(kUserFields);

bool has_fixed_fields(const Schema* schema) {
  return schema && schema->type == SchemaType::kObject && !schema->preserves_unknown_fields &&
         !(schema->source && schema->source->find("additionalProperties"));
}

Shape shape_of_field(const Schema* parent, std::string_view name) {
  using enum Shape::Presence;
  if (!parent) return {};
  if (parent->embedded_resource) {
    if (name == "metadata") return {&object_meta_schema()};
    if (name == "kind" || name == "apiVersion") return {&kTextSchema};
  }
  if (const Property* property = parent->find(name)) {
    return parent->source ? shape_of_custom_field(*parent, *property)
                          : shape_of_go_field(*parent, *property);
  }
  return has_fixed_fields(parent) ? Shape{nullptr, kNever} : shape_of_item(parent);
}

Shape shape_of_item(const Schema* parent) {
  if (!parent || (parent->type != SchemaType::kArray && parent->type != SchemaType::kMap) ||
      !parent->items) {
    return {};
  }
  const Schema& item = *parent->items;
  return {.schema = &item, .may_be_null = item.source ? item.nullable : is_go_nullable(item)};
}

const Schema& schema_of_subresource(std::string_view kind) {
  static constexpr Schema kScale = struct_of(kScaleFields, true);
  static constexpr Schema kExec = struct_of(kExecFields);
  static constexpr Schema kAttach = struct_of(std::span(kExecFields).subspan(1));
  static constexpr Schema kPortForward = struct_of(kPortForwardFields);
  static constexpr Schema kProxy = struct_of(kProxyFields);
  if (kind == "Scale") return kScale;
  if (kind == "PodExecOptions") return kExec;
  if (kind == "PodAttachOptions") return kAttach;
  if (kind == "PodPortForwardOptions") return kPortForward;
  return kind.ends_with("ProxyOptions") ? kProxy : kAnyObjectSchema;
}

}  // namespace usher::kube
