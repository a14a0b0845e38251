#include "kube/api/crd.h"

#include <algorithm>
#include <optional>

#include "base/go_format.h"
#include "base/text.h"
#include "document/builder.h"
#include "document/path.h"
#include "kube/api/crd_schema.h"

namespace usher::kube {
namespace {

// Reads a CRD into its arena, and remembers the first fault.
class CrdReader {
 public:
  CrdReader(Arena& arena, Value document) : arena_(arena), document_(document) {}

  Result<std::span<const Kind>> read() {
    const Kind common = read_common();
    const Value versions = document_["spec"]["versions"];
    path_ = {"spec", "versions"};
    if (versions.items().empty()) fail("must list at least one version");
    ArenaVector<Kind> kinds(arena_, versions.items().size());
    for (size_t index = 0; index < versions.items().size(); ++index) {
      path_ = {"spec", "versions", index};
      const Value version = versions.items()[index];
      const Kind kind = read_version(common, version);
      if (version["served"].is_true()) kinds.push_back(kind);
    }
    if (fault_) return *fault_;

    ArenaVector<const Kind*> equivalents(arena_, kinds.size());
    for (const Kind& kind : kinds) equivalents.push_back(&kind);
    for (Kind& kind : kinds) kind.equivalents = equivalents.span();
    return std::span<const Kind>(kinds.span());
  }

  const Schema* read_root(const Value& root) {
    Schema* schema = read_schema("openAPIV3Schema", root);
    schema->embedded_resource = true;
    return schema;
  }

 private:
  void fail(std::string_view cause, std::string_view field = {}) {
    if (fault_) return;
    Path path = path_;
    if (!field.empty()) path.emplace_back(field);
    fault_ = failure("CustomResourceDefinition {}: {} {}",
                     go::quote(document_["metadata"]["name"].text()), path_to_string(path), cause);
    fault_->line = line_at(document_, path);
  }

  std::string_view required_text(Value parent, Key field) {
    if (parent[field].text().empty()) fail("must be a string that is not empty", field.text());
    return parent[field].text();
  }

  Kind read_common() {
    if (document_["apiVersion"].text() != "apiextensions.k8s.io/v1") {
      fail("must be apiextensions.k8s.io/v1", "apiVersion");
    }
    const Value spec = document_["spec"];
    Kind kind = {.origin = KindOrigin::kCustom};
    path_ = {"spec"};
    kind.group = required_text(spec, "group");
    kind.namespaced = spec["scope"].text() == "Namespaced";
    if (!kind.namespaced && spec["scope"].text() != "Cluster") {
      fail("must be Namespaced or Cluster", "scope");
    }
    path_ = {"spec", "names"};
    kind.kind = required_text(spec["names"], "kind");
    kind.plural = required_text(spec["names"], "plural");
    kind.singular = spec["names"]["singular"].text();
    if (kind.singular.empty()) kind.singular = arena_.copy(to_lower(kind.kind));
    path_ = {"metadata"};
    const std::string name = fmt::format("{}.{}", kind.plural, kind.group);
    if (document_["metadata"]["name"].text() != name) fail("must be " + go::quote(name), "name");
    return kind;
  }

  Kind read_version(Kind kind, Value version) {
    kind.version = required_text(version, "name");
    kind.api_version = arena_.copy(fmt::format("{}/{}", kind.group, kind.version));

    ArenaVector<Subresource> subresources(arena_);
    if (version["subresources"]["status"].is_map()) {
      subresources.push_back({"status", kind.group, kind.version, kind.kind});
    }
    if (const Value scale = version["subresources"]["scale"]; scale.is_map()) {
      subresources.push_back({"scale", "autoscaling", "v1", "Scale"});
      kind.scale = arena_.make<ScalePaths>(scale["specReplicasPath"].text(),
                                           scale["statusReplicasPath"].text(),
                                           scale["labelSelectorPath"].text());
    }
    kind.subresources = subresources.span();

    path_.emplace_back("schema");
    if (const Value* root = version["schema"].find("openAPIV3Schema")) {
      kind.schema = read_root(*root);
    } else {
      fail("is required", "openAPIV3Schema");
    }
    return kind;
  }

  // The depth is bounded by that of the document.
  Schema* read_schema(std::string_view field, const Value& node) {
    path_.emplace_back(field);
    if (!node.is_map() && !node.is_null()) fail("must be a schema object");
    auto* schema = arena_.make<Schema>();
    schema->source = &node;
    schema->type = read_type(node);
    schema->format = read_format(node["format"].text());
    schema->atomic = node["x-kubernetes-map-type"].text() == "atomic";
    schema->nullable = node["nullable"].is_true();
    schema->preserves_unknown_fields = node["x-kubernetes-preserve-unknown-fields"].is_true();
    schema->embedded_resource = node["x-kubernetes-embedded-resource"].is_true();
    schema->properties = read_properties(node["properties"]);
    if (schema->type == SchemaType::kArray) {
      read_list(*schema, node);
    } else if (node["items"].is_map()) {
      (schema->type == SchemaType::kAny ? schema->items : schema->idle_items) =
          read_schema("items", *node.find("items"));
    }

    const Value* additional = node.find("additionalProperties");
    const bool can_be_map = schema->type == SchemaType::kObject || schema->type == SchemaType::kAny;
    if (can_be_map && additional && additional->is_map()) {
      schema->items = read_schema("additionalProperties", *additional);
      if (schema->properties.empty()) schema->type = SchemaType::kMap;
    } else if (additional && additional->is_map()) {
      schema->idle_values = read_schema("additionalProperties", *additional);
    }
    path_.pop_back();
    return schema;
  }

  SchemaType read_type(Value node) {
    if (node["x-kubernetes-int-or-string"].is_true()) return SchemaType::kIntOrString;
    const std::string_view type = node["type"].text();
    if (type == "object") return SchemaType::kObject;
    if (type == "array") return SchemaType::kArray;
    if (type == "string") return SchemaType::kString;
    if (type == "integer") return SchemaType::kInteger;
    if (type == "number") return SchemaType::kNumber;
    if (type == "boolean") return SchemaType::kBoolean;
    if (!type.empty() || !node["x-kubernetes-preserve-unknown-fields"].is_true()) {
      fail("must be array, boolean, integer, number, object or string", "type");
    }
    return SchemaType::kAny;
  }

  static SchemaFormat read_format(std::string_view format) {
    if (format == "int32") return SchemaFormat::kInt32;
    if (format == "byte") return SchemaFormat::kByte;
    if (format == "date") return SchemaFormat::kDate;
    if (format == "date-time") return SchemaFormat::kDateTime;
    return format == "duration" ? SchemaFormat::kDuration : SchemaFormat::kNone;
  }

  std::span<const Property> read_properties(Value properties) {
    if (!properties.is_map() && !properties.is_null()) fail("must be an object", "properties");
    path_.emplace_back("properties");
    ArenaVector<Property> read(arena_, properties.entries().size());
    for (const Entry& entry : properties.entries()) {
      const std::string_view name = entry.key.text();
      read.push_back({name, read_schema(name, entry.value), entry.value["default"]});
    }
    path_.pop_back();
    std::ranges::sort(read, {}, [](const Property& property) { return property.name.text(); });
    return read.span();
  }

  void read_list(Schema& schema, Value node) {
    const Value* items = node.find("items");
    if (!items) return fail("is required for an array", "items");
    schema.items = read_schema("items", *items);
    const std::string_view list_type = node["x-kubernetes-list-type"].text();
    if (list_type == "set") schema.list_type = ListType::kSet;
    if (list_type == "map") schema.list_type = ListType::kMap;
    ArenaVector<std::string_view> keys(arena_);
    for (Value key : node["x-kubernetes-list-map-keys"].items()) keys.push_back(key.text());
    schema.list_map_keys = keys.span();
  }

  Arena& arena_;
  Value document_;
  Path path_;
  std::optional<Diagnostic> fault_;
};

}  // namespace

const Schema& read_structural_schema(Arena& arena, const Value& root) {
  return *CrdReader(arena, root).read_root(root);
}

Result<std::shared_ptr<const Crd>> Crd::read(Value manifest) {
  auto crd = std::make_shared<Crd>();
  crd->document_ = deep_copy(crd->arena_, manifest);
  auto kinds = CrdReader(crd->arena_, crd->document_).read();
  if (!kinds) return kinds.error();
  crd->kinds_ = *kinds;
  return std::shared_ptr<const Crd>(std::move(crd));
}

}  // namespace usher::kube
