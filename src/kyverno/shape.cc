#include "kyverno/shape.h"

#include "base/go_format.h"
#include "base/text.h"
#include "document/builder.h"
#include "document/parse.h"

namespace usher::kyverno {
namespace {

// A text other than a type's name says what to do in place of a field that usher does not support.
constexpr std::string_view kSpecShape = R"(
auditAnnotations: shared
failurePolicy: shared
matchConditions: shared
matchConstraints: shared
validations: shared
variables: shared
validationActions: [string]
validationConfigurations: {mutateDigest: boolean, required: boolean, verifyDigest: boolean}
matchImageReferences: [{glob: string, expression: string}]
images: [{name: string, expression: string}]
autogen: {podControllers: {controllers: [string]}}
evaluation: {admission: {enabled: boolean}, background: {enabled: boolean}, mode: string}
webhookConfiguration: {timeoutSeconds: integer}
credentials:
  allowInsecureRegistry: boolean
  providers: [string]
  secrets: &secrets usher reads no Secret for this, but takes credentials as Docker does
attestations:
  - name: string
    intoto: {type: string}
    referrer: only intoto attestations are verified
attestors:
  - name: string
    notary: only cosign attestors are verified
    cosign:
      annotations: strings
      certificate: give its key as key.data, or its authority as keyless.roots
      tuf: give the trusted root that it serves, as a file or in trustedRoot.value
      trustedRoot: {value: string, expression: give the root in `value`}
      source: {repository: string, tagPrefix: string, PullSecrets: *secrets}
      key:
        data: string
        hashAlgorithm: string
        kms: give the public key in `data`
        expression: give the public key in `data`
      keyless:
        roots: string
        additionalExtensions: check the provenance in a validation
        identities:
          - {issuer: string, issuerRegExp: string, subject: string, subjectRegExp: string,
             subjectExpression: use subject or subjectRegExp}
      ctlog:
        {url: string, rekorPubKey: string, ctLogPubKey: string, tsaCertChain: string,
         insecureIgnoreTlog: boolean, insecureIgnoreSCT: boolean}
)";

Value spec_shape() {
  static Arena arena;
  static const Value shape = *parse_yaml(arena, kSpecShape);
  return shape;
}

void check(Value value, Value shape, const Path& path, Faults& faults);

void check_fields(Value map, Value shape, const Path& path, Faults& faults) {
  for (const auto& [key, value] : map.entries()) {
    if (const Value* own = shape.find(key.text())) {
      check(value, *own, path / key.text(), faults);
      continue;
    }
    std::vector<std::string_view> known;
    for (const Entry& entry : shape.entries()) known.push_back(entry.key.text());
    const std::string_view nearest = closest_spelling(key.text(), known);
    faults.add(path / key.text(), nearest.empty() ? "unknown field"
                                                  : fmt::format("unknown field; did you mean {}?",
                                                                go::quote(nearest)));
  }
}

void check(Value value, Value shape, const Path& path, Faults& faults) {
  const auto expect = [&](bool fits, std::string_view type) {
    if (!fits) faults.add(path, fmt::format("must be {}", type));
  };
  const std::string_view type = shape.text();
  if (value.is_null() || type == "shared") return;
  if (shape.is_map()) {
    expect(value.is_map(), "a map");
    check_fields(value, shape, path, faults);
  } else if (shape.is_list()) {
    expect(value.is_list(), "a list");
    for (size_t i = 0; const Value item : value.items()) {
      check(item, shape.items()[0], path / i++, faults);
    }
  } else if (type == "strings") {
    expect(value.is_map() && std::ranges::all_of(value.entries(), &Value::is_string, &Entry::value),
           "a map of strings");
  } else if (type == "string") {
    expect(value.is_string(), "a string");
  } else if (type == "boolean") {
    expect(value.is_bool(), "true or false");
  } else if (type == "integer") {
    expect(value.is_int(), "an integer");
  } else {
    faults.add(path, fmt::format("not supported: {}", type));
  }
}

}  // namespace

void check_shape(Value spec, Faults& faults) { check(spec, spec_shape(), {"spec"}, faults); }

Value shared_fields(Value spec, Arena& arena) {
  MapBuilder shared(arena);
  for (const auto& [key, value] : spec.entries()) {
    if (spec_shape()[key.text()].text() == "shared") shared.add(key.text(), value);
  }
  return shared.build();
}

}  // namespace usher::kyverno
