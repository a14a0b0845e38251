#include "cli/commands/manifest_judge.h"

#include <algorithm>

#include "admission/inspect.h"
#include "admission/judge.h"
#include "base/text.h"

namespace usher::cli {
namespace {

// The server would refuse "${N}" as a number, but Flux fills it in first. Nobody knows with what.
void doubt_placeholders(const Manifest& manifest, Verdict& verdict) {
  bool has_placeholder = false;
  bool has_other_cause = std::ranges::any_of(verdict.violations, [](const Violation& one) {
    return contains(one.actions, Action::kDeny);
  });
  for (Fault& fault : verdict.faults) {
    if (fault.is_warning) continue;
    std::string_view name = repository::find_placeholder(fault.message);
    if (name.empty()) name = repository::find_placeholder(manifest.source_line(fault.line));
    (name.empty() ? has_other_cause : has_placeholder) = true;
    if (name.empty()) continue;
    fault.hint =
        fmt::format("${{{0}}} is a placeholder: give it a value with --var {0}=VALUE", name);
  }
  verdict.undecided |= has_placeholder && !has_other_cause;
}

std::function<bool(const Verdict&)> acceptance_by_baseline(GateOptions& options,
                                                           const Manifest& manifest) {
  const report::Gate gate = options.gate();
  if (!gate.has_baseline()) return {};
  const report::Subject subject = {manifest, {Action::kDeny, gate.baseline, gate.accepts_all}};
  return [&options, subject](const Verdict& verdict) {
    options.note(subject, verdict);
    return subject.status_of(verdict) == report::Status::kPassed;
  };
}

}  // namespace

std::vector<Result<Verdict>> ManifestJudge::admit(std::span<const Job> jobs, const State& state,
                                                  std::span<const Request> requests) {
  std::vector<const policy::Binding*> matched;
  std::vector<admission::Case> cases;
  cases.reserve(jobs.size());
  for (size_t i = 0; i < jobs.size(); ++i) {
    const Manifest& manifest = *manifest_of(jobs[i].object.document);
    cases.push_back({manifest,
                     requests[i],
                     {.matched_bindings = has_summary_ ? &matched : nullptr,
                      .notices_missing_crd = false,
                      .accepts_denial = acceptance_by_baseline(gate_, manifest)}});
  }
  std::vector<Result<Verdict>> verdicts = admission::judge_together(state, cases);
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (verdicts[i] && !verdicts[i]->allowed) doubt_placeholders(cases[i].manifest, *verdicts[i]);
  }
  if (matched.empty()) return verdicts;
  const std::lock_guard lock(mutex_);
  matched_.insert(matched.begin(), matched.end());
  return verdicts;
}

report::Subject ManifestJudge::subject_of(const InputObject& object, const Verdict& verdict) const {
  const Manifest& manifest = *manifest_of(object.document);
  const auto has_findings = [](const Verdict& one) {
    return !one.faults.empty() || !one.violations.empty();
  };
  const bool needs_lines = has_findings(verdict) || (verdict.pods && has_findings(*verdict.pods));
  return {manifest, gate_.gate(), sources_.find(manifest, needs_lines), object.is_streamed};
}

void ManifestJudge::count(const InputObject& object, const report::Subject& subject,
                          const Verdict& verdict, ObjectOutput& output) {
  gate_.note(subject, verdict);
  output.tally.add(subject, verdict);
  if (verdict.lacks_crd) overview_.add_kind_without_crd(verdict);
  if (object.had_ciphertext) overview_.add_unjudged(report::Unjudged::kCiphertext);
  if (has_summary_) overview_.add(subject, verdict);
  output.notices = verdict.notices;
}

void ManifestJudge::notice_missing_crds(Console& console) const {
  const std::vector<std::string> kinds = overview_.kinds_without_crd();
  if (kinds.empty()) return;
  console.notice({report::Remark{
      fmt::format("there is no CRD for {}, so {} judged as written: taken to be namespaced, with a "
                  "guessed resource name and no defaults",
                  counted(kinds.size(), "kind"), kinds.size() == 1 ? "it is" : "they are"),
      kinds}
                      .to_string()});
}

void ManifestJudge::complete(report::Summary& summary, std::span<const State> states,
                             size_t unbuilt_kustomizations, bool is_partial) {
  overview_.add_unjudged(report::Unjudged::kKustomization, unbuilt_kustomizations);
  std::vector<std::string> unmatched;
  for (const auto policies_of : {admission::policies_of, admission::mutating_policies_of,
                                 admission::image_validating_policies_of}) {
    for (const policy::BoundPolicy& bound : policies_of(states.back()).all()) {
      for (const auto& binding : bound.bindings) {
        if (!is_partial && !matched_.contains(binding.get())) unmatched.emplace_back(binding->name);
      }
    }
  }
  std::ranges::sort(unmatched);
  overview_.complete(summary, std::move(unmatched));
}

}  // namespace usher::cli
