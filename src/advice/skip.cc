#include "advice/skip.h"

#include "base/go_format.h"
#include "base/text.h"

namespace usher::advice {
namespace {

constexpr std::string_view kSkipAnnotation = "usher/skip-advice";

// Of all that lint reports on. A test holds this against the manual.
constexpr std::string_view kAdviceIds =
    "apply-on-scale atomic-field attestor-without-keys can-err containers-only costly "
    "ctlog-without-url escaped-name has-with-key identity-unanchored identity-wildcard "
    "impossible-constant look-around lost-warning missing-policy misspelt-name needs-typed "
    "never-fails never-matches never-passes never-runs no-param-ref not-idempotent not-proved "
    "null-namespace-object null-object-on-delete null-old-object-on-create object-in-patch-value "
    "param-namespace pattern-digests-only pattern-matches-nothing pattern-open-ended "
    "pattern-whole-registry pattern-without-version policy-without-name quantity-as-text "
    "sets-unknown-field type-checking unbound-policy undeclared-name unguarded-field "
    "unguarded-subresource unknown-advice unknown-algorithm unknown-field unknown-resource "
    "unreadable-attestation unserved-param-kind unused-param-ref warn-can-deny wrong-type "
    "wrong-type-name";

std::vector<std::string_view> each_id(std::span<const std::string> lists) {
  std::vector<std::string_view> ids;
  for (const std::string& list : lists) {
    for (const std::string_view id : split(list, ',')) {
      if (!trim_space(id).empty()) ids.push_back(trim_space(id));
    }
  }
  return ids;
}

}  // namespace

Result<> check_ids(std::span<const std::string> ids) {
  const std::vector<std::string_view> known = split(kAdviceIds, ' ');
  for (const std::string_view id : each_id(ids)) {
    if (contains(known, id)) continue;
    const std::string_view nearest = closest_spelling(id, known);
    return failure("there is no advice {}{}", go::quote(id),
                   nearest.empty() ? "" : fmt::format("; did you mean {}?", go::quote(nearest)));
  }
  return {};
}

void skip(std::span<const std::string> ids, LintReport& report) {
  const std::vector<std::string_view> skipped = each_id(ids);
  std::erase_if(report.advice, [&](const Advice& one) { return contains(skipped, one.id); });
  if (report.type_warnings && contains(skipped, "type-checking")) {
    for (TypeWarning& warning : *report.type_warnings) warning.mistaken = true;
  }
}

void skip_annotated(const Manifest& manifest, LintReport& report) {
  const Path path = {"metadata", "annotations", kSkipAnnotation};
  const std::string ids[] = {std::string(manifest.at(path).text())};
  skip(ids, report);
  const Result<> known = check_ids(ids);
  if (known || std::ranges::count(report.advice, "unknown-advice", &Advice::id) > 0) return;
  report.advice.push_back({"unknown-advice", known.error().message, manifest.line_of(path)});
}

}  // namespace usher::advice
