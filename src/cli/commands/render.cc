#include "cli/command.h"
#include "cli/commands/manifest_judge.h"
#include "cli/heap.h"
#include "cli/options/check_options.h"
#include "report/escape.h"
#include "report/rendering.h"
#include "report/verdict.h"

namespace usher::cli {
namespace {

class RenderCommand final : public Command {
 public:
  Help help() const override {
    return {"render", "What would the cluster store?",
            "  usher render -p policies/ deployment.yaml\n"
            "  usher render -p policies/ --diff manifests/\n"};
  }

  Flags flags() override {
    static constexpr std::string_view kFormats[] = {"yaml", "jsonl"};
    Flags flags;
    options_.add_flags(flags);
    flags.push_back({"--diff", &shows_changes_, "",
                     "Show what changed, and which default, plugin or policy changed it"});
    flags.push_back({"-o,--output", &format_, "FORMAT", "yaml (default) or jsonl", kFormats});
    return flags;
  }

  ExitStatus run(Console& console) override {
    tune_heap_for_short_run();
    Remarks remarks;
    if (!options_.has_paths()) {
      remarks.errors.push_back({"name the manifests to render, or - to pipe them in"});
    }
    options_.common_request().render = true;
    const std::vector<State> states = options_.load(remarks);
    if (states.size() > 1) remarks.errors.push_back({std::string(kTakesOneVersion)});
    if (options_.common_request().operation == Operation::kDelete) {
      remarks.errors.push_back({"a DELETE leaves nothing to render"});
    }
    if (!remarks.errors.empty()) return give_up(remarks, "text", console);
    remarks.print(console);

    const report::Style style = console.open_report(format_ == "jsonl" ? "jsonl" : "text").style();
    const ObjectHandlers handlers = {
        .judge = [&](std::span<const Job> jobs,
                     std::span<const State> current) { render(jobs, current[0], style); },
        .publish =
            [&](const ObjectOutput& output) {
              console.write_message(output.findings);
              const bool is_yaml = format_ == "yaml" && !shows_changes_;
              console.write(
                  is_yaml ? report::yaml_without_runner_commands(output.fragment.text)
                          : report::without_runner_commands(output.fragment.text, style.format));
            }};
    report::VerdictTally tally =
        run_pipeline(options_.change(), options_.inputs(), states, console, handlers);
    judge_.notice_missing_crds(console);
    for (const Diagnostic& fault : faults_of_run(states[0], tally)) {
      console.error(fault);
      ++tally.errors;
    }
    return exit_status_of(tally);
  }

 private:
  void render(std::span<const Job> jobs, const State& state, const report::Style& style) {
    const std::vector<Result<Verdict>> verdicts =
        judge_.admit(jobs, state, options_.requests_for(jobs, state));
    for (size_t i = 0; i < jobs.size(); ++i) record(jobs[i], verdicts[i], style);
  }

  void record(const Job& job, const Result<Verdict>& verdict, const report::Style& style) {
    const auto& [object, output] = job;
    const Document& document = object.document;
    if (!verdict) return output.errors.push_back(verdict.error());
    if (verdict->allowed && verdict->object.empty()) {
      return output.errors.push_back(
          {"render takes manifests, and no AdmissionReview", document.file(), document.line()});
    }
    shows_changes_ ? report::render_changes(document, *verdict, style, output.fragment.text)
                   : report::render_object(*verdict, style.format, output.fragment.text);
    const report::Subject subject = judge_.subject_of(object, *verdict);
    report::render_verdict_text(subject, *verdict,
                                {.show_secrets = options_.common_request().show_secrets},
                                output.findings);
    judge_.count(object, subject, *verdict, output);
  }

  CheckOptions options_;
  GateOptions gate_;  // Without its flags: only what is admitted can be rendered.
  ManifestJudge judge_{gate_, false};
  bool shows_changes_ = false;
  std::string format_ = "yaml";
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace usher::cli
