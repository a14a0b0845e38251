#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/utf8.h"
#include "document/builder.h"
#include "kube/equality.h"
#include "policy/reader.h"
#include "schema/definition/definition.h"
#include "schema/dotted_path.h"
#include "schema/go_form.h"
#include "validation/extensions/crd.h"
#include "validation/extensions/extensions.h"

namespace usher::validation::extensions {
namespace {

// What the checks of one version need to know of the others, and of the old CRD.
struct Versions {
  explicit Versions(const Field& spec);

  bool is_shared(std::string_view part) const { return contains(shared_parts, part); }
  Value old_version(const Field& version) const {
    const auto found = old_by_name.find(version["name"].text());
    return found == old_by_name.end() ? Value() : found->second;
  }

  std::vector<std::string_view> shared_parts;
  std::unordered_map<std::string_view, Value> old_by_name;
  schema::Precedents precedents;
  bool any_has_status = false;
  bool must_be_structural = true;
};

Versions::Versions(const Field& spec) : precedents(schema::Precedents::of(schemas_of(spec.old()))) {
  const std::span<const Value> all = spec.value()["versions"].items();
  for (const char* part :
       {"schema", "subresources", "additionalPrinterColumns", "selectableFields"}) {
    const kube::Schema& type = *spec["versions"].schema()->items->find(part)->schema;
    const auto has_first = [&](Value version) {
      return same_value(version[part], all[0][part]) ||
             kube::semantically_equal(spec.arena(), type, version[part], all[0][part]);
    };
    if (std::ranges::all_of(all, has_first)) shared_parts.emplace_back(part);
  }
  for (const Value old : spec.old()["versions"].items())
    old_by_name.emplace(old["name"].text(), old);
  any_has_status = std::ranges::any_of(
      all, [](Value version) { return version["subresources"]["status"].is_map(); });
  if (precedents.not_structural && spec["preserveUnknownFields"].is_true()) {
    must_be_structural = std::ranges::any_of(schemas_of(spec.value()), [](Value root) {
      return schema::has_defaults(root) || schema::has_kubernetes_extensions(root);
    });
  }
}

void deprecation_warning(const Field& warning) {
  const std::string_view text = warning.text();
  if (text.size() > 256) warning.invalid("must be <= 256 characters long");
  if (text.empty()) warning.invalid("must not be an empty string");
  for (size_t at = 0; at < text.size(); at += utf8::first(text.substr(at)).size) {
    if (utf8::is_printable(utf8::first(text.substr(at)).code)) continue;
    warning.invalid(fmt::format(
        "must only contain printable UTF-8 characters; non-printable character found at index {}",
        at));
    return;
  }
}

void version_schema(const Field& holder) {
  const Field root = holder["openAPIV3Schema"];
  if (!root.is_set()) return;
  const auto& versions = holder.context<Versions>();
  const Field& version = holder.parent();
  const policy::Libraries& libraries = holder.run().libraries;
  schema::check_definition(
      {.schema = root.value(),
       .written = root.written(),
       .place = root.path(),
       .has_status_subresource = versions.is_shared("schema")
                                     ? versions.any_has_status
                                     : version["subresources"]["status"].is_set(),
       .must_be_structural = versions.must_be_structural,
       .is_unchanged = same_value(holder.value(), versions.old_version(version)["schema"]),
       .precedents = versions.precedents,
       .version = libraries.version,
       .for_new = libraries.for_new,
       .for_stored = libraries.for_stored},
      holder.run().errors);
}

bool starts_with_dot(const Field& path) { return path.text().starts_with('.'); }
bool is_under_spec(const Field& path) { return path.text().starts_with(".spec."); }
bool is_under_status(const Field& path) { return path.text().starts_with(".status."); }
bool is_under_either(const Field& path) { return is_under_spec(path) || is_under_status(path); }

constexpr Step simple_json_path =
    must(starts_with_dot, "must be a simple json path starting with .");

constexpr Rule kScaleSubresource[] = {
    {"specReplicasPath", required, simple_json_path,
     must(is_under_spec, "should be a json path under .spec")},
    {"statusReplicasPath", required, simple_json_path,
     must(is_under_status, "should be a json path under .status")},
    {"labelSelectorPath", if_filled, simple_json_path,
     must(is_under_either, "should be a json path under either .spec or .status")},
};

constexpr Rule kSubresources[] = {{"scale", if_set, kScaleSubresource}};

constexpr char kColumnTypes[] = "must be one of boolean,date,integer,number,string";

constexpr Rule kPrinterColumn[] = {
    {"name", required},
    {"type", required(kColumnTypes), if_is_not("boolean date integer number string"),
     invalid(kColumnTypes)},
    {"format", if_filled, if_is_not("byte date date-time double float int32 int64 password"),
     invalid("must be one of byte,date,date-time,double,float,int32,int64,password")},
    {"jsonPath", shown_as("JSONPath"), required, simple_json_path},
};

// Adds the field to `seen`.
void selectable_field(const Field& path, Value root, std::set<std::string>& seen) {
  if (!path.check(required)) return;
  const Result<schema::PathTarget> target =
      schema::resolve_dotted_path(path.text(), root, schema::Brackets::kForbidden, path.arena());
  if (!target) {
    path.invalid("is an invalid path: " + target.error().message);
    return;
  }
  if (target->path.front() == PathStep("metadata")) {
    path.invalid("must not point to fields in metadata");
  }
  if (!Field::is_among(target->schema["type"].text(), "string boolean integer")) {
    path.invalid(
        "must point to a field of type string, boolean or integer. Enum string fields and strings "
        "with formats are allowed.");
  }
  if (!seen.insert(target->field).second) path.duplicate();
}

void selectable_fields(const Field& list) {
  constexpr size_t kMostFields = 8;
  const auto& versions = list.context<Versions>();
  const Value root = list.parent().value()["schema"]["openAPIV3Schema"];
  // A quirk: the schema must be shared if the list is, and only then.
  const bool is_shared = versions.is_shared("selectableFields");
  if (root.is_null() || is_shared != versions.is_shared("schema")) {
    list.with_value(Value::string(""))
        .invalid(is_shared
                     ? "may only be set when validations.schema is included"
                     : "may only be set when `version.schema.openAPIV3Schema` is not included");
    return;
  }
  if (!schema::unsupported_keyword(root).empty()) return;  // The schema's own check says so.
  std::set<std::string> seen;
  for (const Field& item : list.items()) selectable_field(item["jsonPath"], root, seen);
  const bool is_kept = list.release().minor() >= 35 &&
                       same_value(list.value(), versions.old_version(list.parent())[list.name()]);
  if (seen.size() > kMostFields && !is_kept) {
    list.run().errors.too_many(list.path(), seen.size(), kMostFields);
  }
}

bool is_shared_part(const Field& part) { return part.context<Versions>().is_shared(part.name()); }

constexpr Step version_name = format(in_one_message<formats::dns1035_label_faults>);

constexpr Rule kCrdVersion[] = {
    {"name", version_name},
    {"deprecationWarning", if_set, where_not("deprecated"),
     invalid("can only be set for deprecated versions")},
    {"deprecationWarning", if_set, where("deprecated"), deprecation_warning},
    {"schema", unless(is_shared_part), version_schema},
    {"subresources", unless(is_shared_part), kSubresources},
    {"additionalPrinterColumns", unless(is_shared_part), each, kPrinterColumn},
    {"selectableFields", if_filled, unless(is_shared_part), selectable_fields},
};

// Of the first version.
constexpr Rule kSharedParts[] = {
    {"schema", when(is_shared_part), shown_at("spec.validation"), version_schema},
    {"subresources", when(is_shared_part), shown_at("spec.subresources"), kSubresources},
    {"additionalPrinterColumns", when(is_shared_part), shown_at("spec.additionalPrinterColumns"),
     each, kPrinterColumn},
    {"selectableFields", if_filled, when(is_shared_part), shown_at("spec.selectableFields"),
     selectable_fields},
};

void require_schemas(const Field& spec) {
  const bool had_all = schemas_of(spec.old()).size() == spec.old()["versions"].size();
  const bool prunes = !spec["preserveUnknownFields"].is_true();
  for (const Field& version : spec["versions"].items()) {
    const Field root = version["schema"]["openAPIV3Schema"];
    if (had_all) {
      root.check(present);
    } else if (prunes && version["served"].is_true()) {
      root.check(present("because otherwise all fields are pruned"));
    }
  }
}

// The server prints its own form of the list.
void refuse_versions(const Field& list, std::string_view detail) {
  Arena& arena = list.arena();
  ListBuilder shown(arena, list.size());
  for (const Field& version : list.items()) {
    MapBuilder own(arena, version.value());
    for (const std::string_view part : list.context<Versions>().shared_parts) own.erase(part);
    const Field whole =
        version.with_value(own.build())
            .as_struct(
                "Name Served Storage Deprecated DeprecationWarning Schema "
                "Subresources{Status Scale{SpecReplicasPath StatusReplicasPath LabelSelectorPath}} "
                "AdditionalPrinterColumns{Name Type Format Description Priority JSONPath} "
                "SelectableFields{JSONPath}");
    const Value holder = own["schema"];
    const Value root = schema::schema_in_go_form(arena, holder["openAPIV3Schema"]);
    shown.push_back(
        with_field(arena, whole.value(), "Schema",
                   holder.is_map() ? make_map(arena, {{"OpenAPIV3Schema", root}}) : holder));
  }
  list.run().errors.invalid(list.path(), list.is_set() ? shown.build() : Value(), detail);
}

void version_list(const Field& list) {
  bool has_repeat = false;
  size_t storing = 0;
  for (const Field& version : list.items()) {
    version.check(kCrdVersion);
    has_repeat = has_repeat || version["name"].is_repeat();
    if (version["storage"].is_true()) ++storing;
  }
  if (has_repeat) refuse_versions(list, "must contain unique version names");
  if (storing != 1)
    refuse_versions(list, "must have exactly one version marked as storage version");
}

}  // namespace

void with_crd_versions(const Field& spec, const Step& rules) {
  const Versions versions(spec);
  spec.with(&versions).check(rules);
}

void crd_versions(const Field& spec) {
  require_schemas(spec);
  const Field preserves = spec["preserveUnknownFields"];
  if (preserves.is_true() && std::ranges::any_of(schemas_of(spec.value()), schema::has_defaults)) {
    preserves.invalid("must be false in order to use defaults in the schema");
  }
  const Field list = spec["versions"];
  version_list(list);
  if (!list.is_filled()) return;
  const Field first_name = list.item(0)["name"];
  if (first_name.is_filled()) first_name.shown_at("spec.version").check(version_name);
}

void crd_shared_parts(const Field& spec) {
  const Field list = spec["versions"];
  if (list.is_filled()) list.item(0).check(kSharedParts);
}

}  // namespace usher::validation::extensions
