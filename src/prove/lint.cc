#include "prove/lint.h"

#include "admission/inspect.h"
#include "advice/skip.h"
#include "prove/validations.h"

namespace usher::prove {

void add_proved_advice(const std::vector<Document>& documents, const StateInput& cluster,
                       std::chrono::seconds limit, LintResults& results) {
  const auto report_on = [&](const Manifest& manifest) {
    return std::ranges::find_if(results.reports, [&](const LintReport& report) {
      return report.file == manifest.file() && report.line == manifest.line() &&
             report.kind == manifest.kind() && report.name == manifest.name();
    });
  };
  StateInput input = cluster;
  input.bind_all = input.plain_namespaces = true;
  for (const Document& document : documents) {
    const auto report = report_on(*manifest_of(document));
    if (report != results.reports.end() && !report->valid) continue;
    std::erase_if(input.documents, [&](const Document& stored) {
      return stored.kind() == document.kind() && stored.name() == document.name() &&
             stored.namespace_name() == document.namespace_name();
    });
    input.documents.push_back(document);
  }
  const State::Built built = State::build(input);
  if (!built.state) {
    if (results.errors.empty()) results.errors = built.errors;
    return;
  }
  for (const policy::BoundPolicy& bound : admission::policies_of(*built.state).all()) {
    const auto report = report_on(*bound.policy->manifest);
    if (report == results.reports.end() || bound.bindings.empty()) continue;
    std::ranges::move(prove_advice(*built.state, bound, limit), std::back_inserter(report->advice));
    advice::skip_annotated(*bound.policy->manifest, *report);
    std::ranges::sort(report->advice, {},
                      [](const Advice& one) { return std::tie(one.line, one.id, one.message); });
  }
}

}  // namespace usher::prove
