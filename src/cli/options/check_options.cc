#include "cli/options/check_options.h"

#include "admission/inspect.h"

namespace usher::cli {

void CheckOptions::add_flags(Flags& flags) {
  flags.push_back({"PATH", &change_.selection.paths, "", "Manifests: files, folders or -"});
  change_.selection.add_flags(flags);
  state_.add_flags(flags);
  state_.add_choice_flags(flags);
  flags.push_back(state_.bind_all_flag());
  flags.push_back(state_.typed_flag());
  flags.push_back(state_.plain_namespaces_flag());
  flags.push_back(change_.alone_flag());
  flags.push_back(state_.static_manifests_flag());
  request_.add_flags(flags);
  images_.add_flags(flags, state_);
  flags.push_back(
      {"--no-pods", &no_pods_, "", "Do not judge the Pods that workloads would create"});
  flags.push_back({"--explain", &request_.common().explain, "",
                   "Show why each expression failed, and why each policy did or did not apply"});
}

std::vector<State> CheckOptions::load(Remarks& remarks) {
  images_.load(request_.common(), remarks);
  check_stdin_used_once({change_.selection.paths, state_.paths, request_.old_paths()}, remarks);
  if (!remarks.errors.empty()) return {};
  std::vector<State> states = load_states(state_, remarks);
  if (states.empty()) return {};
  if (!state_.paths.empty() && !admission::holds_anything(states.back())) {
    remarks.errors.push_back({"-p names nothing that admission reads, such as a policy or a CRD",
                              state_.paths.size() == 1 ? state_.paths[0] : ""});
  }
  change_.selection.default_namespace = state_.default_namespace;
  change_.selection.kubernetes_minor = admission::minor_of(states.back());
  if (has_paths()) inputs_ = list_inputs(change_.selection);
  remarks.take({.errors = inputs_.errors});
  request_.common().judge_pods = !no_pods_;
  request_.load(states.back(), state_.default_namespace, remarks);
  if (!remarks.errors.empty()) return {};
  change_.lists_skipped = state_.lists_skipped;
  if (change_.is_alone) return states;
  for (State& state : states) state = state.after(request_.old_namespaces());
  return states;
}

std::vector<Request> CheckOptions::requests_for(std::span<const Job> jobs,
                                                const State& state) const {
  std::vector<Request> requests;
  requests.reserve(jobs.size());
  for (const Job& job : jobs) requests.push_back(request_.request_for(job.object.document, state));
  return requests;
}

std::vector<Diagnostic> faults_of_run(const State& state, const report::VerdictTally& tally) {
  if (const Result<> in_force = state.check_policies_in_force(); !in_force)
    return {in_force.error()};
  // With policies, the summary counts the objects that they missed. Without, these are custom
  // resources with no CRD, and a run that has only those has checked nothing.
  if (state.has_rules() || tally.objects == 0 || tally.unevaluated < tally.objects) return {};
  return {failure("nothing was judged: name the objects' CRDs or your policies with -p")};
}

}  // namespace usher::cli
