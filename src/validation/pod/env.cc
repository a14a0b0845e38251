#include <set>

#include "base/text.h"
#include "validation/paths.h"
#include "validation/pod/downward_api.h"
#include "validation/pod/parts.h"
#include "validation/unrolled.h"
#include "validation/values.h"

namespace usher::validation::pod {
namespace {

formats::NameFaults relaxed_variable_faults(std::string_view name) {
  if (std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~' && c != '='; })) return {};
  return {
      "a valid environment variable name must consist only of printable ASCII characters other "
      "than '='"};
}

formats::NameFaults strict_variable_faults(std::string_view name) {
  const auto is_allowed = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '.' || c == '_';
  };
  formats::NameFaults faults;
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_allowed)) {
    faults.emplace_back(
        "a valid environment variable name must consist of alphabetic characters, digits, '_', "
        "'-', or '.', and must not start with a digit (e.g. 'my.env-name',  or 'MY_ENV.NAME',  or "
        "'MyEnvName1', regex used for validation is '[-._a-zA-Z][-._a-zA-Z0-9]*')");
  }
  add_dot_name_fault(name, faults);
  return faults;
}

void check_variable_name(const Field& name) {
  const bool is_relaxed = scope_of(name).allows.any_variable_name;
  name.check(format(is_relaxed ? relaxed_variable_faults : strict_variable_faults));
}

// The names and prefixes that only the relaxed rule accepts.
std::set<std::string_view> relaxed_names_in(Value spec) {
  std::set<std::string_view> names;
  const auto note = [&](Value list, Key key) {
    for (const Value item : list.items()) {
      const std::string_view name = item[key].text();
      if (name.empty() || strict_variable_faults(name).empty()) continue;
      if (relaxed_variable_faults(name).empty()) names.insert(name);
    }
  };
  for (const Key list : kContainerLists) {
    for (const Value container : spec[list].items()) {
      note(container["env"], "name");
      note(container["envFrom"], "prefix");
    }
  }
  return names;
}

constexpr Rule kKeyRef[] = {
    {"name", dns_subdomain},
    {"key", required, format(config_key_faults)},
};

constexpr Rule kFileKeyRef[] = {
    {"key", required, format(relaxed_variable_faults)},
    {"volumeName", required, dns_label},
    {"path", required, no_backsteps},
};

void report_sources(const Field& field, std::string_view detail) {
  field.with_value(Value::string("")).invalid(detail);
}

constexpr std::string_view kSeveralSources = "may not have more than one field specified at a time";

// Every field of a `valueFrom` is a source.
void check_one_value_source(const Field& from) {
  if (from.size() == 0) {
    report_sources(from, from.release().has("EnvFiles")
                             ? "must specify one of: `fieldRef`, `resourceFieldRef`, "
                               "`configMapKeyRef`, `secretKeyRef` or `fileKeyRef`"
                             : "must specify one of: `fieldRef`, `resourceFieldRef`, "
                               "`configMapKeyRef` or `secretKeyRef`");
  } else if (from.parent()["value"].is_filled()) {
    report_sources(from, "may not be specified when `value` is not empty");
  } else if (from.size() > 1) {
    report_sources(from, kSeveralSources);
  }
}

constexpr Rule kValueFrom[] = {
    {"fieldRef", if_set, validate_env_field_ref},
    {"resourceFieldRef", if_set, validate_env_resource_ref},
    {"configMapKeyRef", if_set, kKeyRef},
    {"secretKeyRef", if_set, kKeyRef},
    {"fileKeyRef", if_set, kFileKeyRef},
    {"", check_one_value_source},
};

constexpr Rule kVariable[] = {
    {"name", required, check_variable_name},
    {"valueFrom", if_set, kValueFrom},
};

// The server checks it as if it were a prefix, so it may end in a dash.
formats::NameFaults source_name_faults(std::string_view name) {
  return name.ends_with('-') ? formats::dns1123_subdomain_faults(formats::mask_trailing_dash(name))
                             : formats::dns1123_subdomain_faults(name);
}

void check_one_env_source(const Field& from) {
  const bool has_config_map = from["configMapRef"].is_set();
  if (has_config_map != from["secretRef"].is_set()) return;
  report_sources(from.unnamed(), has_config_map
                                     ? kSeveralSources
                                     : "must specify one of: `configMapRef` or `secretRef`");
}

constexpr Rule kEnvFrom[] = {
    {"prefix", if_filled, check_variable_name},
    {"configMapRef", if_set, at("name"), required, format(source_name_faults)},
    {"secretRef", if_set, at("name"), required, format(source_name_faults)},
    {"", check_one_env_source},
};

constexpr Rule kEnvironment[] = {
    {"env", each, kVariable},
    {"envFrom", each, kEnvFrom},
};

void check_file_key_volume(const Field& name) {
  const Value volumes = scope_of(name).spec["volumes"];
  const Value volume = find_item(volumes, "name", name);
  if (volume.is_null()) return report_unknown_name(name, volumes);
  if (!volume.find("emptyDir")) name.invalid("referenced volume must be of type emptyDir");
}

constexpr Rule kFileKeyVolume[] = {{"fileKeyRef", if_set, at("volumeName"), check_file_key_volume}};

}  // namespace

void validate_environment(const Field& container) { unrolled<kEnvironment>(container); }

void validate_file_key_volumes(const Field& container) {
  const auto reads_file = [](Value variable) { return variable["valueFrom"].find("fileKeyRef"); };
  if (std::ranges::none_of(container.value()["env"].items(), reads_file)) return;
  for (const Field& variable : container["env"].items())
    variable["valueFrom"].check(kFileKeyVolume);
}

bool keeps_relaxed_variable_name(const Field& spec) {
  const std::set<std::string_view> old_names = relaxed_names_in(spec.old());
  return !old_names.empty() &&
         std::ranges::any_of(relaxed_names_in(spec.value()),
                             [&](std::string_view name) { return old_names.contains(name); });
}

}  // namespace usher::validation::pod
