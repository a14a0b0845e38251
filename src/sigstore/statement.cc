#include "sigstore/statement.h"

#include "base/go_format.h"
#include "base/text.h"

namespace usher::sigstore {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPredicateNames[] = {
    {"custom", "https://cosign.sigstore.dev/attestation/v1"},
    {"cyclonedx", "https://cyclonedx.org/bom"},
    {"link", "https://in-toto.io/Link/v1"},
    {"openvex", "https://openvex.dev/ns"},
    {"slsaprovenance", "https://slsa.dev/provenance/v0.2"},
    {"slsaprovenance02", "https://slsa.dev/provenance/v0.2"},
    {"slsaprovenance1", "https://slsa.dev/provenance/v1"},
    {"spdx", "https://spdx.dev/Document"},
    {"spdxjson", "https://spdx.dev/Document"},
    {"vuln", "https://cosign.sigstore.dev/attestation/vuln/v1"},
};

constexpr std::string_view kProvenanceFields[] = {
    "predicate.builder.id",
    "predicate.invocation.configSource.uri",
    "predicate.invocation.configSource.entryPoint",
    "predicate.runDetails.builder.id",
    "predicate.buildDefinition.externalParameters.workflow.repository",
    "predicate.buildDefinition.externalParameters.workflow.ref",
    "predicate.buildDefinition.externalParameters.workflow.path",
    "predicate.buildDefinition.externalParameters.buildConfigSource.repository",
    "predicate.buildDefinition.externalParameters.buildConfigSource.ref",
    "predicate.buildDefinition.externalParameters.buildConfigSource.path",
};

Result<> check_annotations(Value signed_ones, const Annotations& wanted) {
  for (const auto& [key, value] : wanted) {
    if (same_value(signed_ones[key], Value::string(value))) continue;
    return failure("it lacks the annotation {}={}", printable(key), printable(value));
  }
  return {};
}

Result<> check_simple_signing(Value payload, const Claim& claim) {
  const auto digest = payload["critical"]["image"]["docker-manifest-digest"].text();
  if (digest != claim.artifact.text()) {
    return failure("it signs another digest, {}", go::quote(digest));
  }
  return check_annotations(payload["optional"], claim.annotations);
}

Result<> check_subjects(Value statement, const Claim& claim) {
  const std::string hex = claim.artifact.hex();
  std::string_view other;
  for (const Value subject : statement["subject"].items()) {
    other = subject["digest"][claim.artifact.algorithm].text();
    if (other == hex) return check_annotations(subject["annotations"], claim.annotations);
  }
  return failure("the statement is about another digest{}{}", other.empty() ? "" : ", ",
                 printable(other));
}

}  // namespace

std::string_view predicate_type_named(std::string_view name) {
  for (const auto& [short_name, type] : kPredicateNames) {
    if (name == short_name) return type;
  }
  return name;
}

Result<std::string> check_claim(const Signature& signature, const Claim& claim) {
  const bool is_envelope = signature.form == Signature::Form::kOfEnvelope;
  if (!is_envelope && !claim.predicate_type.empty()) {
    return failure("it is a plain signature, not a statement of type {}", claim.predicate_type);
  }
  if (signature.form == Signature::Form::kOfDigest) {
    if (const Result<> has = check_annotations({}, claim.annotations); !has) return has.error();
    return std::string();
  }
  if (is_envelope && signature.payload_type != "application/vnd.in-toto+json") {
    return failure("the envelope holds {}, not an in-toto statement",
                   go::quote(signature.payload_type));
  }
  Arena arena;
  const Result<Value> payload = parse_strictly(arena, signature.payload, "the signed payload");
  if (!payload) return payload.error();
  const Result<> is_about_it =
      is_envelope ? check_subjects(*payload, claim) : check_simple_signing(*payload, claim);
  if (!is_about_it) return is_about_it.error();
  const std::string_view type = is_envelope ? (*payload)["predicateType"].text() : "";
  if (!claim.predicate_type.empty() && type != claim.predicate_type) {
    return failure("the statement is of type {}, not {}", go::quote(type), claim.predicate_type);
  }
  return std::string(type);
}

std::vector<std::string> subjects_of(const Signature& signature) {
  Arena arena;
  const Result<Value> statement = parse_strictly(arena, signature.payload, "");
  std::vector<std::string> digests;
  for (const Value subject : (statement ? *statement : Value())["subject"].items()) {
    for (const auto& [algorithm, hex] : subject["digest"].entries()) {
      digests.push_back(concatenate({algorithm.text(), ":", hex.text()}));
    }
  }
  return digests;
}

std::vector<std::string> describe_provenance(Value statement) {
  std::vector<std::string> lines;
  for (const std::string_view path : kProvenanceFields) {
    Value value = statement;
    for (const std::string_view step : split(path, '.')) value = value[step];
    if (value.is_string()) lines.push_back(concatenate({path, ": ", printable(value.text())}));
  }
  return lines;
}

}  // namespace usher::sigstore
