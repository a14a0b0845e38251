#include "kubecel/version.h"

#include <vector>

#include "base/text.h"
#include "kubecel/libraries.h"
#include "kubecel/patch_types.h"

namespace usher::kubecel {
namespace {

struct VersionedLibrary {
  const cel::Library& (*library)();
  int since;  // The minor version that added it.
};

// In the server's order, which decides between overloads at run time.
constexpr VersionedLibrary kVersionTable[] = {
    {url_library, 0},
    {regex_library, 0},
    {list_library, 0},
    {authorizer_library, 27},
    {cel::optional_library, 28},
    {quantity_library, 28},
    {cel::strings_library_v2, 29},
    {cel::sets_library, 29},
    {ip_library, 30},
    {cidr_library, 30},
    {format_library, 31},
    {authorizer_selector_library, 31},
    {cel::two_variable_library, 32},
    {semver_library, 33},
    {cel::lists_library_v3, 34},
    {includes_library, 37},
};

// The server pins no version of the optional library, so these functions came with its upgrade of
// cel-go, for new and stored expressions at once.
constexpr Version kFirstWithOptionalLists{33};
constexpr std::string_view kOptionalListFunctions[] = {"first", "last", "unwrapOpt",
                                                       "optional.unwrap"};

// So did object.metadata.labels.`app.kubernetes.io/name`.
constexpr Version kFirstWithQuotedNames{37};
constexpr cel::Library kQuotedNames = {.features = {.quoted_names = true}};

const cel::Library& early_optional_library() {
  static const std::vector<cel::Overload> overloads = [] {
    std::vector<cel::Overload> kept;
    for (const cel::Overload& overload : cel::optional_library().overloads) {
      if (!contains(kOptionalListFunctions, overload.function)) kept.push_back(overload);
    }
    return kept;
  }();
  const cel::Library& whole = cel::optional_library();
  static const cel::Library library = {overloads, whole.rules, whole.types, whole.features};
  return library;
}

std::vector<const cel::Library*> libraries_of(Version version, ExpressionAge age) {
  const int newest = age == ExpressionAge::kNew ? version.minor - 1 : version.minor;
  std::vector<const cel::Library*> libraries;
  for (const VersionedLibrary& row : kVersionTable) {
    if (row.since > newest) continue;
    const bool is_early = row.library == cel::optional_library && version < kFirstWithOptionalLists;
    libraries.push_back(is_early ? &early_optional_library() : &row.library());
  }
  if (version >= kFirstWithQuotedNames) libraries.push_back(&kQuotedNames);
  return libraries;
}

}  // namespace

Result<Version> Version::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text.substr(text.starts_with('v')), '.');
  const bool is_well_formed = parts.size() == 2 || (parts.size() == 3 && !parts[2].empty() &&
                                                    std::ranges::all_of(parts[2], is_digit));
  for (Version known = kOldestVersion; is_well_formed && known.minor < 100; ++known.minor) {
    if (parts[0] == "1" && parts[1] == std::to_string(known.minor)) return known;
  }
  return failure("unknown Kubernetes version \"{}\": write {} or a later one", printable(text),
                 kOldestVersion.to_string());
}

std::string Version::to_string() const { return fmt::format("1.{}", minor); }

cel::Environment library_environment(Version version, ExpressionAge age,
                                     const cel::Library* further) {
  std::vector<const cel::Library*> libraries = libraries_of(version, age);
  if (further) libraries.push_back(further);
  return cel::Environment(libraries);
}

cel::Environment mutation_environment(Version version, ExpressionAge age) {
  return library_environment(version, age, &json_patch_library()).declare_types(find_patch_type);
}

}  // namespace usher::kubecel
