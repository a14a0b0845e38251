#include "cli/command.h"
#include "cli/pipeline.h"
#include "cli/request_options.h"
#include "cli/state_options.h"
#include "report/verdict.h"

namespace usher::cli {
namespace {

class CheckCommand final : public Command {
 public:
  Help help() const override {
    return {"check", "Would the cluster admit these manifests?",
            "  usher check -p policies/ manifests/\n"
            "  helm template shop ./chart | usher check -p policies/ -\n"
            "  usher check -p policies/ --old live.yaml --as jo --explain new.yaml\n"};
  }

  Flags flags() override {
    Flags flags = {{"PATH", &paths_, "", "Manifests: files, folders or -"}};
    state_.add_flags(flags);
    flags.push_back(state_.bind_all_flag());
    flags.push_back(state_.static_manifests_flag());
    request_.add_flags(flags);
    flags.push_back({"--cluster", &request_.common().cluster, "LOCATION.NAME",
                     "The cluster, for an image policy's cluster rules"});
    flags.push_back(
        {"--no-pods", &no_pods_, "", "Do not judge the Pods that workloads would create"});
    flags.push_back({"--explain", &request_.common().explain, "",
                     "Show why each expression failed, and why each policy did or did not apply"});
    flags.push_back(output_flag(format_));
    return flags;
  }

  ExitStatus run(Console& console) override {
    Remarks remarks;
    const std::optional<State> state = set_up(remarks);
    if (!remarks.errors.empty()) return give_up(remarks, format_, console);
    remarks.print(console);

    report::Stream stream = console.open_report(format_);
    const report::Style style = stream.style();
    const ObjectHandlers handlers = {
        .judge = [&](const Document& document, const State& current,
                     ObjectOutput& output) { judge(document, current, style, output); },
        .publish =
            [&](const ObjectOutput& output) {
              for (const Diagnostic& error : output.errors) stream.add_error(error);
              stream.add(output.fragment);
            }};
    const report::VerdictTally tally = run_pipeline(list_files(paths_), *state, console, handlers);
    stream.finish(tally.summary());
    if (tally.errors + tally.undecided > 0) return ExitStatus::kUndecided;
    return tally.denied > 0 ? ExitStatus::kFailed : ExitStatus::kPassed;
  }

 private:
  std::optional<State> set_up(Remarks& remarks) {
    if (paths_.empty())
      remarks.errors.push_back({"name the manifests to check, or - to pipe them in"});
    check_stdin_used_once({paths_, state_.paths, request_.old_paths()}, remarks);
    if (!remarks.errors.empty()) return std::nullopt;
    std::optional<State> state = load_state(state_, remarks);
    if (!state) return std::nullopt;
    if (!state->has_rules()) {
      remarks.errors.push_back({"the state has neither a policy nor a CRD; name them with -p",
                                state_.paths.size() == 1 ? state_.paths[0] : ""});
    }
    request_.common().judge_pods = !no_pods_;
    request_.load(*state, state_.default_namespace, remarks);
    return state;
  }

  void judge(const Document& document, const State& state, const report::Style& style,
             ObjectOutput& output) const {
    Result<Verdict> verdict = state.admit(document, request_.request_for(document, state));
    if (!verdict) {
      output.errors.push_back(verdict.error());
      return;
    }
    report::render_verdict(document, *verdict, style, output.fragment);
    output.tally.add(*verdict);
    output.notices = std::move(verdict->notices);
  }

  std::vector<std::string> paths_;
  StateOptions state_;
  RequestOptions request_;
  bool no_pods_ = false;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace usher::cli
