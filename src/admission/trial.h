#pragma once

#include <optional>
#include <vector>

#include "admission/chain.h"
#include "admission/workspace.h"

namespace usher::admission {

// Takes one object, and its Pods, through the chain in each way that the cluster might. It borrows
// all that it is given, and stays on one thread.
class Trial {
 public:
  Trial(const StateContents& state, const Manifest& manifest, const Request& request,
        const Hooks& hooks)
      : state_(state), manifest_(manifest), request_(request), hooks_(hooks) {}

  // Runs one stage, or all that are left if the object takes much time or memory. False if the
  // verdict is ready.
  bool advance() {
    work(Until::kNextStage);
    return !verdict_;
  }

  // Does all that is left.
  Result<Verdict> finish() && {
    work(Until::kVerdict);
    return *std::move(verdict_);
  }

 private:
  enum class Until : bool { kNextStage, kVerdict };

  // One way through the chain, which changes the submission.
  struct Pass {
    Pass(Trial& trial, const Submission& sent, const Hooks& hooks)
        : submission(sent),
          chain(trial.state_, submission, trial.request_, hooks, trial.workspace_->arena,
                trial.workspace_->scratch) {}

    Submission submission;
    Chain chain;
  };

  void work(Until until);
  void start();
  void step();
  bool is_light() const;

  Result<Verdict> run(const Submission& submission, const Hooks& hooks);
  Result<Verdict> run_in_every_order(Pass& first, const Submission& submission, const Hooks& hooks);
  Result<Verdict> run_with_pods(Pass& pass, const Hooks& hooks);
  Result<Verdict> doubt_namespace_labels(const Submission& submission, const Hooks& hooks,
                                         Verdict verdict);

  const StateContents& state_;
  const Manifest& manifest_;
  const Request& request_;
  const Hooks& hooks_;
  std::optional<Workspace> workspace_;
  std::optional<Submission> submission_;
  std::optional<Pass> first_;
  std::optional<Result<Verdict>> verdict_;
};

}  // namespace usher::admission
