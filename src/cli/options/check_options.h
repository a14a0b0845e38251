#pragma once

#include <optional>
#include <vector>

#include "cli/io/pipeline.h"
#include "cli/options/image_options.h"
#include "cli/options/request_options.h"
#include "cli/options/state_options.h"

namespace usher::cli {

// What `check` and `render` share: the manifests, the cluster, and what is asked of it.
class CheckOptions {
 public:
  void add_flags(Flags& flags);

  // One for each version, from the oldest. Empty if there are errors.
  std::vector<State> load(Remarks& remarks);

  const Change& change() const { return change_; }
  bool has_paths() const { return !change_.selection.paths.empty(); }
  const Inputs& inputs() const { return inputs_; }
  Request& common_request() { return request_.common(); }
  // Thread-safe.
  std::vector<Request> requests_for(std::span<const Job> jobs, const State& state) const;

 private:
  Change change_;
  Inputs inputs_;
  StateOptions state_;
  ImageOptions images_;
  RequestOptions request_;
  bool no_pods_ = false;
};

// What keeps a finished run from counting, though each of its verdicts may stand.
std::vector<Diagnostic> faults_of_run(const State& state, const report::VerdictTally& tally);

}  // namespace usher::cli
