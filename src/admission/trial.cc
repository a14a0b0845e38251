#include "admission/trial.h"

#include "admission/mutating_review.h"
#include "admission/undefined_namespace.h"

namespace usher::admission {
namespace {

void keep_conflict(const Verdict& by_name, Verdict& refused) {
  for (Fault fault : by_name.faults) {
    if (fault.stage != kube::kMutationStage || !fault.is_warning) continue;
    fault.hint = "it is refused in some orders, and admitted in others";
    refused.faults.insert(refused.faults.begin(), std::move(fault));
  }
}

}  // namespace

void Trial::work(Until until) {
  if (verdict_) return;
  try {
    const TimeLimit limit;
    do {
      first_ ? step() : start();
    } while (!verdict_ && (until == Until::kVerdict || !is_light()));
  } catch (const LimitExceeded& exceeded) {
    verdict_ = manifest_.diagnostic(fmt::format("judging this object {}", exceeded.what()));
  } catch (const std::bad_alloc&) {
    verdict_ = manifest_.diagnostic("there is not enough memory to judge this object");
  }
  if (!verdict_) return;
  first_.reset();
  workspace_.reset();
}

// Only such a trial may wait: one object's time must not start afresh, nor the memory of several
// add up.
bool Trial::is_light() const {
  constexpr size_t kMostBytesWhileWaiting = size_t{1} << 20;
  return !TimeLimit::is_counting() &&
         workspace_->arena.reserved() + workspace_->scratch.reserved() <= kMostBytesWhileWaiting;
}

void Trial::start() {
  Arena& arena = workspace_.emplace().arena;
  if (hooks_.patch) {
    verdict_ = mutate_review(state_, manifest_, hooks_, arena);
    return;
  }
  Result<Submission> submission = hooks_.stored_as
                                      ? submit_again(manifest_, *hooks_.stored_as, request_, arena)
                                      : submit(state_, manifest_, request_, arena);
  if (submission) {
    first_.emplace(*this, submission_.emplace(*std::move(submission)), hooks_);
  } else {
    verdict_ = submission.error();
  }
}

void Trial::step() {
  if (!first_->chain.has_stage_left()) {
    verdict_ = run_in_every_order(*first_, *submission_, hooks_);
  } else if (const Result<> ran = first_->chain.run_stage(); !ran) {
    verdict_ = ran.error();
  }
}

Result<Verdict> Trial::run(const Submission& submission, const Hooks& hooks) {
  Pass pass(*this, submission, hooks);
  return run_in_every_order(pass, submission, hooks);
}

// The object passes only if it does in every order of the mutating policies.
Result<Verdict> Trial::run_in_every_order(Pass& first, const Submission& submission,
                                          const Hooks& hooks) {
  Result<Verdict> verdict = run_with_pods(first, hooks);
  if (!verdict || state_.stored->mutating_policies.all().empty() || !hooks.lets_pass(*verdict))
    return verdict;
  Hooks again = hooks;
  again.observer = nullptr;
  for (const policy::Order& order : first.chain.other_orders()) {
    again.mutation_order = order;
    Pass pass(*this, submission, again);
    Result<Verdict> other = run_with_pods(pass, again);
    if (other && hooks.lets_pass(*other)) continue;
    if (other) keep_conflict(*verdict, *other);
    return other;
  }
  return hooks.cluster ? verdict : doubt_namespace_labels(submission, hooks, *std::move(verdict));
}

Result<Verdict> Trial::run_with_pods(Pass& pass, const Hooks& hooks) {
  Result<Verdict> verdict = pass.chain.run();
  if (!verdict || !request_.judge_pods || !pass.chain.reached_policies()) return verdict;
  if (const std::optional<Submission> pods = submit_pods(pass.submission, workspace_->arena)) {
    Hooks for_pods = hooks;
    for_pods.mutation_order = {};
    Result<Verdict> of_pods = run(*pods, for_pods);
    if (!of_pods) return of_pods;
    of_pods->depends_on_user = false;  // Their controller asks.
    std::ranges::copy(of_pods->notices, std::back_inserter(verdict->notices));
    verdict->pods = std::make_shared<const Verdict>(*std::move(of_pods));
  }
  return verdict;
}

Result<Verdict> Trial::doubt_namespace_labels(const Submission& submission, const Hooks& hooks,
                                              Verdict verdict) {
  const auto passes_in = [&](const policy::Cluster& supposed) {
    const Result<Verdict> other = run(submission, {.cluster = &supposed,
                                                   .find_causes = bool(hooks.accepts_denial),
                                                   .is_sketch = hooks.is_sketch,
                                                   .accepts_denial = hooks.accepts_denial});
    return other && hooks.lets_pass(*other);
  };
  std::optional<Violation> doubt =
      doubt_mutations(state_, submission.request, passes_in, workspace_->arena);
  if (!doubt) return verdict;
  doubt->line = submission.origin.locate({}).line;
  if (std::exchange(verdict.allowed, false)) {
    verdict.undecided = verdict.evaluated = true;
    verdict.code = 500;
    verdict.reason = "InternalError";
    verdict.message = doubt->message;
    verdict.object.clear();
  }
  verdict.violations.push_back(*std::move(doubt));
  return verdict;
}

}  // namespace usher::admission
