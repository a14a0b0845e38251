#pragma once

#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "cli/io/pipeline.h"
#include "cli/options/gate_options.h"
#include "report/overview.h"
#include "repository/sources.h"

namespace usher::policy {
struct Binding;
}

namespace usher::cli {

// Judges a repository's objects for `check` and `render`, and keeps what the end of the run tells.
// Thread-safe.
class ManifestJudge {
 public:
  // Only a report with a summary needs to know which bindings matched.
  ManifestJudge(GateOptions& gate, bool has_summary) : gate_(gate), has_summary_(has_summary) {}

  // There is a request for each job, and so a verdict.
  std::vector<Result<Verdict>> admit(std::span<const Job> jobs, const State& state,
                                     std::span<const Request> requests);

  // Give it the object's deciding verdict.
  report::Subject subject_of(const InputObject& object, const Verdict& verdict) const;
  void count(const InputObject& object, const report::Subject& subject, const Verdict& verdict,
             ObjectOutput& output);

  // These two are for when all have been judged. In a partial run, no binding is expected to match.
  void notice_missing_crds(Console& console) const;
  void complete(report::Summary& summary, std::span<const State> states,
                size_t unbuilt_kustomizations, bool is_partial);

 private:
  GateOptions& gate_;
  const bool has_summary_;
  repository::SourceFinder sources_;
  report::Overview overview_;
  std::mutex mutex_;
  std::unordered_set<const policy::Binding*> matched_;
};

}  // namespace usher::cli
