#include <mutex>

#include "admission/inspect.h"
#include "cli/command.h"
#include "cli/io/pipeline.h"
#include "cli/options/solver_options.h"
#include "cli/options/state_options.h"
#include "prove/logic/solver.h"
#include "report/difference.h"
#include "report/escape.h"

namespace usher::cli {
namespace {

class DiffCommand final : public Command {
 public:
  Help help() const override {
    return {"diff", "What does this change of policies newly admit, and newly deny?",
            "  usher diff old/ new/\n"
            "  usher diff -p crds/ --only admitted <(git show main:policy.yaml) policy.yaml\n"
            "  usher diff --objects manifests/ old/ new/\n"};
  }

  Flags flags() override {
    static constexpr std::string_view kDirections[] = {"admitted", "denied"};
    static constexpr std::string_view kFormats[] = {"text", "jsonl", "json"};
    Flags flags = {{"OLD", &paths_[0], "", "The state before: a file, a folder or -", {}, true},
                   {"NEW", &paths_[1], "", "The state after", {}, true}};
    common_.add_flags(flags);
    flags.insert(flags.end(),
                 {common_.bind_all_flag(),
                  {"--only", &only_, "DIRECTION",
                   "Ask only what is newly admitted, or newly denied", kDirections},
                  {"--objects", &manifests_.selection.paths, "PATH",
                   "Also list those of these manifests whose verdict changes; repeatable"},
                  {"--no-pods", &no_pods_, "",
                   "With --objects: do not judge the Pods that workloads would create"},
                  solver_.timeout_flag(),
                  {"-o,--output", &format_, "FORMAT", "text (default), jsonl or json", kFormats}});
    return flags;
  }

  ExitStatus run(Console& console) override {
    Remarks remarks;
    solver_.check(remarks);
    check_stdin_used_once({paths_, common_.paths, manifests_.selection.paths}, remarks);
    if (contains(common_.paths, "-"))
      remarks.errors.push_back({"-p is read for both states, so it cannot be -"});
    for (size_t side = 0; side < 2 && remarks.errors.empty(); ++side) load(paths_[side], remarks);
    if (remarks.errors.empty()) check_states(remarks);
    if (!remarks.errors.empty()) return give_up(remarks, "text", console);
    remarks.print(console);

    std::vector<report::DifferenceReport> reports;
    if (only_ != "denied") reports.push_back({prove::Direction::kNewlyAdmitted});
    if (only_ != "admitted") reports.push_back({prove::Direction::kNewlyDenied});
    const bool has_errors =
        !manifests_.selection.paths.empty() && !list_changed_objects(reports, console);
    for (report::DifferenceReport& report : reports) find(report, console);
    const report::Style style = console.open_report(format_ == "text" ? "text" : "jsonl").style();
    console.write(report::without_runner_commands(
        report::render_difference(states_[0], states_[1], reports, style), style.format));

    bool is_proved = !has_errors;
    for (const auto& [direction, finding, objects] : reports) {
      if (finding.example || (objects && !objects->empty())) return ExitStatus::kFailed;
      is_proved &= finding.kind == prove::Finding::Kind::kNone;
    }
    return is_proved ? ExitStatus::kPassed : ExitStatus::kUndecided;
  }

 private:
  void load(const std::string& path, Remarks& remarks) {
    StateOptions options = common_;
    options.paths.push_back(path);
    options.plain_namespaces = true;  // An example brings its own labels.
    const auto state =
        load_state(options, remarks, [this](StateInput& input) { inputs_.push_back(input); });
    if (state) states_.push_back(*state);
  }

  void check_states(Remarks& remarks) const {
    if (inputs_[0].kubernetes_minor != inputs_[1].kubernetes_minor) {
      remarks.errors.push_back(
          {"the two snapshots are of different versions; choose one with --kubernetes-version"});
    }
    // Otherwise two policies that nothing binds would be proved equal.
    if (std::ranges::none_of(states_, admission::enforces_policies)) {
      const Result<> in_force = states_[1].check_policies_in_force();
      remarks.errors.push_back(in_force ? Diagnostic{"neither state has a policy"}
                                        : in_force.error());
    }
  }

  void find(report::DifferenceReport& report, Console& console) const {
    prove::Finding& finding = report.finding;
    try {
      finding = prove::find_difference({inputs_[0], states_[0]}, {inputs_[1], states_[1]},
                                       report.direction, solver_.timeout());
    } catch (const prove::SolverFailure& failed) {
      console.notice({failed.what()});
      finding = {.kind = prove::Finding::Kind::kUnknown, .reason = failed.what()};
    }
    if (report.objects && !report.objects->empty() && !finding.example && finding.reason.empty()) {
      finding = {.kind = prove::Finding::Kind::kUnknown,
                 .reason = "a manifest changes its verdict for a reason that proofs assume away"};
    }
  }

  // False if some could not be judged.
  bool list_changed_objects(std::span<report::DifferenceReport> reports, Console& console) {
    manifests_.selection.default_namespace = common_.default_namespace;
    manifests_.selection.kubernetes_minor = inputs_[1].kubernetes_minor;
    const Inputs inputs = list_inputs(manifests_.selection);
    for (const Diagnostic& error : inputs.errors) console.error(error);
    for (report::DifferenceReport& report : reports) report.objects.emplace();
    const Request request = {.default_namespace = common_.default_namespace,
                             .judge_pods = !no_pods_};
    std::mutex mutex;
    const auto judge = [&](const InputObject& object, std::span<const State> states,
                           ObjectOutput& output) {
      const Document& document = object.document;
      const Result<Verdict> before = states[0].admit(document, request);
      const Result<Verdict> after = states[1].admit(document, request);
      if (!before || !after) return output.errors.push_back((before ? after : before).error());
      if (before->passes() == after->passes()) return;
      const std::lock_guard lock(mutex);
      for (report::DifferenceReport& report : reports) {
        if (after->passes() != (report.direction == prove::Direction::kNewlyAdmitted)) continue;
        report.objects->push_back(
            {document.file(), document.line(), after->kind, after->namespace_name, after->name});
      }
    };
    const report::VerdictTally tally = run_pipeline(
        manifests_, inputs, states_, console, {one_by_one(judge), [](const ObjectOutput&) {}});
    for (report::DifferenceReport& report : reports) {
      std::ranges::sort(*report.objects, {}, [](const report::ChangedObject& one) {
        return std::tie(one.file, one.line, one.kind, one.name);
      });
    }
    return inputs.errors.empty() && tally.errors == 0;
  }

  std::array<std::string, 2> paths_;
  StateOptions common_;
  SolverOptions solver_;
  Change manifests_;
  std::string only_;
  bool no_pods_ = false;
  std::string format_ = "text";

  std::vector<StateInput> inputs_;
  std::vector<State> states_;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace usher::cli
