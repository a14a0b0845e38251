#include "policy/reader.h"

#include "base/text.h"
#include "kube/strategy/stored.h"
#include "kube/validation/metadata_validation.h"

namespace usher::policy {
namespace {

constexpr std::string_view kV1 = "admissionregistration.k8s.io/v1";

bool has_kind(const Manifest& manifest, std::string_view kind) {
  const auto [group, version] = kube::split_api_version(manifest.api_version());
  return manifest.kind() == kind && group == kApiGroup &&
         (version == "v1" || version == "v1beta1" || version == "v1alpha1");
}

// v1alpha1 gave parameterNotFoundAction a default, which v1 does not.
Value with_alpha_defaults(Arena& arena, Value object) {
  const Value reference = object["spec"]["paramRef"];
  if (!reference.is_map() || !reference["parameterNotFoundAction"].is_null()) return object;
  const Value defaulted =
      with_field(arena, reference, "parameterNotFoundAction", Value::string("Deny"));
  return with_field(arena, object, "spec",
                    with_field(arena, object["spec"], "paramRef", defaulted));
}

Value as_v1(const Manifest& manifest, Arena& arena, std::vector<Diagnostic>& notices) {
  notices.push_back(manifest.diagnostic(
      fmt::format("{} is read as v1; a default cluster serves only that", manifest.api_version()),
      Path{"apiVersion"}));
  const Value object = with_field(arena, manifest.value(), "apiVersion", Value::string(kV1));
  return manifest.api_version().ends_with("alpha1") ? with_alpha_defaults(arena, object) : object;
}

std::string with_hint(std::string message, std::string_view hint) {
  return hint.empty() ? message : message.append("\n").append(hint);
}

}  // namespace

bool is_policy(const Manifest& manifest) { return has_kind(manifest, kPolicyKind); }
bool is_binding(const Manifest& manifest) { return has_kind(manifest, kBindingKind); }
bool is_mutating_policy(const Manifest& manifest) {
  return has_kind(manifest, kMutatingPolicyKind);
}
bool is_mutating_binding(const Manifest& manifest) {
  return has_kind(manifest, kMutatingBindingKind);
}

Rejection reject(const Manifest& manifest, std::string_view name, const kube::FieldErrors& errors) {
  Rejection rejection = {
      errors.as_refusal(*kube::find_built_in_kind(kV1, manifest.kind()), name).message};
  for (const kube::FieldError& error : errors.all()) {
    const TextRange place =
        error.offset ? manifest.range_within(error.path, *error.offset, *error.offset).range
                     : TextRange();
    rejection.faults.push_back({with_hint(error.to_string(), error.hint), manifest.file(),
                                place.line > 0 ? place.line : manifest.line_of(error.path),
                                place.column});
    if (error.offset) rejection.of_expressions.push_back(error);
  }
  return rejection;
}

Libraries::Libraries(kubecel::Version release)
    : version(release),
      for_new(kubecel::library_environment(release, kubecel::ExpressionAge::kNew)),
      for_stored(kubecel::library_environment(release, kubecel::ExpressionAge::kStored)) {}

const cel::Environment& Libraries::for_mutations(kubecel::ExpressionAge age) const {
  using enum kubecel::ExpressionAge;
  std::call_once(made_for_mutations_, [this] {
    for_mutations_ = {kubecel::mutation_environment(version, kNew),
                      kubecel::mutation_environment(version, kStored)};
  });
  return for_mutations_[age == kNew ? 0 : 1];
}

Value prepare_for_reading(const Manifest& manifest, Arena& arena, kube::FieldErrors& errors,
                          Rejection& rejection, std::vector<Diagnostic>& notices) {
  const kube::Kind* kind = kube::find_built_in_kind(manifest.api_version(), manifest.kind());
  Value object = kind ? manifest.value() : as_v1(manifest, arena, notices);
  if (!kind) kind = kube::find_built_in_kind(kV1, manifest.kind());
  // A missing name is only the first of the server's complaints, so one stands in for a moment.
  const Value metadata = object["metadata"];
  const auto is_unset = [](Value name) {
    return name.is_null() || (name.is_string() && name.size() == 0);
  };
  const bool is_nameless = (metadata.is_map() || metadata.is_null()) &&
                           is_unset(metadata["name"]) && is_unset(metadata["generateName"]);
  const auto named = [&arena](Value whole, std::string_view name) {
    return with_field(arena, whole, "metadata",
                      with_field(arena, whole["metadata"], "name", Value::string(name)));
  };
  if (is_nameless) object = named(object, "unnamed");

  const kube::Decoded prepared = kube::as_stored(arena, *kind, object, {});
  if (const auto& refusal = prepared.refusal) {
    rejection = {refusal->message,
                 {manifest.diagnostic(with_hint(refusal->message, refusal->hint), refusal->path)}};
    return {};
  }
  object = is_nameless ? named(prepared.object, "") : prepared.object;
  kube::validate_metadata(object["metadata"], errors);
  return object;
}

}  // namespace usher::policy
