#include "admission/judge.h"

#include "admission/state/change.h"
#include "admission/trial.h"
#include "kube/workload.h"
#include "policy/explain/redactions.h"

namespace usher::admission {
namespace {

// A denial outweighs a doubt, and that outweighs any number of warnings.
auto severity_of(const Verdict& verdict, const Hooks& hooks) {
  const bool fails = !hooks.lets_pass(verdict);
  const Verdict& last = verdict.allowed && verdict.pods ? *verdict.pods : verdict;
  return std::tuple(fails && !last.undecided, fails, !last.allowed,
                    verdict.violations.size() + last.violations.size() + last.warnings.size());
}

// An object's trial under the state, then under each other definition of what it read there.
class Judgement {
 public:
  Judgement(const StateContents& state, const Manifest& manifest, const Request& request,
            const Hooks& hooks)
      : state_(state),
        manifest_(manifest),
        request_(request),
        hooks_(hooks),
        objects_(*state.all_objects),
        trial_(has_alternatives() ? watched_.emplace(state) : state, manifest, request, hooks_) {
    if (watched_) watched_->all_objects = &objects_;
    if (!request.show_secrets && !hooks.redactions) hooks_.redactions = &redactions_;
  }

  bool advance() { return trial_.advance(); }

  Result<Verdict> finish() && {
    Result<Verdict> verdict = std::move(trial_).finish();
    if (verdict && has_alternatives()) verdict = worst_of_alternatives(*std::move(verdict));
    if (verdict && hooks_.redactions == &redactions_) redactions_.apply(*verdict);
    return verdict;
  }

 private:
  bool has_alternatives() const { return state_.applied && !state_.applied->alternatives.empty(); }

  Result<Verdict> worst_of_alternatives(Verdict worst) const {
    for (const Alternative* alternative : state_.applied->alternatives_for(
             worst.namespace_name, kube::split_api_version(worst.api_version).group, worst.kind)) {
      if (std::get<0>(severity_of(worst, hooks_))) break;
      // Another definition of an object that the chain never read would change nothing.
      if (!alternative->catalog && !objects_.was_read(alternative->kind, alternative->object))
        continue;
      Result<Verdict> other = judge_under(*alternative);
      if (!other) return other;
      if (severity_of(*other, hooks_) <= severity_of(worst, hooks_)) continue;
      other->notices.push_back("objects are also judged with " + alternative->description);
      worst = *std::move(other);
    }
    return worst;
  }

  Result<Verdict> judge_under(const Alternative& alternative) const {
    StateContents state = state_;
    std::optional<kube::WithReplacement> objects;
    if (alternative.catalog) {
      state.object_catalog = alternative.catalog;
    } else {
      state.all_objects =
          &objects.emplace(*state.all_objects, alternative.kind, alternative.object);
    }
    return Trial(state, manifest_, request_, hooks_).finish();
  }

  const StateContents& state_;
  const Manifest& manifest_;
  const Request& request_;
  policy::Redactions redactions_;
  Hooks hooks_;
  kube::WatchedObjects objects_;
  std::optional<StateContents> watched_;
  Trial trial_;
};

}  // namespace

Result<Verdict> judge(const State& state, const Manifest& manifest, const Request& request,
                      const Hooks& hooks) {
  return Judgement(contents_of(state), manifest, request, hooks).finish();
}

std::vector<Result<Verdict>> judge_together(const State& state, std::span<const Case> cases) {
  std::vector<std::unique_ptr<Judgement>> judgements;
  judgements.reserve(cases.size());
  for (const auto& [manifest, request, hooks] : cases) {
    judgements.push_back(std::make_unique<Judgement>(contents_of(state), manifest, request, hooks));
  }
  for (bool has_work = true; std::exchange(has_work, false);) {
    for (const auto& judgement : judgements) has_work |= judgement->advance();
  }
  std::vector<Result<Verdict>> verdicts;
  verdicts.reserve(cases.size());
  for (const auto& judgement : judgements) verdicts.push_back(std::move(*judgement).finish());
  return verdicts;
}

Verdict judge_pod_images(const State& state, Value pod, std::string_view in_namespace,
                         const Request& request) {
  Workspace workspace;
  Submission submission = {
      kube::creation_of(kube::pod_kind(contents_of(state).stored->release), pod, in_namespace),
      {},
      Entrance::kImagePolicy};
  return *Chain(contents_of(state), submission, request, {}, workspace.arena, workspace.scratch)
              .run();
}

}  // namespace usher::admission
