#include "admission/images.h"
#include "admission/inspect.h"
#include "cli/command.h"
#include "cli/commands/manifest_judge.h"
#include "cli/heap.h"
#include "cli/io/audit_log.h"
#include "cli/options/check_options.h"
#include "report/verdict.h"

namespace usher::cli {
namespace {

constexpr report::Format kFormatsWithSummary[] = {report::Format::kText, report::Format::kJson,
                                                  report::Format::kGithub,
                                                  report::Format::kMarkdown};

class CheckCommand final : public Command {
 public:
  Help help() const override {
    return {"check", "Would the cluster admit these manifests?",
            "  usher check manifests/\n"
            "  usher check -p policies/ manifests/\n"
            "  helm template shop ./chart | usher check -p policies/ -\n"
            "  usher check -p policies/ --build --baseline baseline.yaml .\n"
            "  usher check -p policies/ --old live.yaml --as jo --explain new.yaml\n"
            "  usher check --kubernetes-version 1.34,1.36 manifests/\n"
            "  usher check -p image-policy/ --image gcr.io/shop/web@sha256:DIGEST\n"};
  }

  Flags flags() override {
    Flags flags;
    options_.add_flags(flags);
    gate_.add_flags(flags);
    flags.push_back(
        {"--image", &images_, "REF", "Judge this image by the image policy alone; repeatable"});
    flags.push_back(audit_log_.flag());
    flags.push_back(output_flag(format_));
    return flags;
  }

  ExitStatus run(Console& console) override {
    tune_heap_for_short_run();
    Remarks remarks;
    const std::vector<State> states = set_up(remarks);
    if (!remarks.errors.empty()) return give_up(remarks, format_, console);
    remarks.print(console);

    report::Stream stream = console.open_report(format_);
    report::Style style = stream.style();
    style.show_secrets = options_.common_request().show_secrets;
    const bool has_summary = contains(kFormatsWithSummary, style.format);
    judge_.emplace(gate_, has_summary);
    Result<> logged;
    const ObjectHandlers handlers = {
        .judge = [&](std::span<const Job> jobs,
                     std::span<const State> current) { judge(jobs, current, style); },
        .publish =
            [&](const ObjectOutput& output) {
              for (const Diagnostic& error : output.errors) stream.add_error(error);
              stream.add(output.fragment);
              if (logged) logged = audit_log_.append(output.audit_lines);
            }};
    report::VerdictTally tally = judge_bare_images(states.back(), style, console, handlers);
    tally += run_pipeline(options_.change(), options_.inputs(), states, console, handlers);
    judge_->notice_missing_crds(console);

    const auto add_error = [&](const Diagnostic& error) {
      console.error(error);
      stream.add_error(error);
      ++tally.errors;
    };
    std::ranges::for_each(faults_of_run(states.back(), tally), add_error);
    if (!logged) add_error(logged.error());
    const bool is_partial = options_.change().selection.are_changed_files || console.has_failed();
    if (const Result<> kept = gate_.finish(tally, is_partial, console); !kept)
      add_error(kept.error());
    report::Summary summary = tally.summary(states.size() > 1);
    if (has_summary)
      judge_->complete(summary, states, options_.inputs().unbuilt_kustomizations,
                       is_partial || tally.objects == 0);
    stream.finish(summary);
    return exit_status_of(tally);
  }

 private:
  std::vector<State> set_up(Remarks& remarks) {
    if (!options_.has_paths() && images_.empty()) {
      remarks.errors.push_back({"name the manifests to check, or - to pipe them in"});
    }
    gate_.load(remarks);
    std::vector<State> states = options_.load(remarks);
    if (states.empty()) return {};
    if (!images_.empty() && !admission::image_policy_of(states.back())) {
      remarks.errors.push_back({"--image needs a Binary Authorization policy; name it with -p"});
    } else if (const Result<> opened = audit_log_.open(); !opened) {
      remarks.errors.push_back(opened.error());
    }
    return states;
  }

  void judge(std::span<const Job> jobs, std::span<const State> states, const report::Style& style) {
    const std::vector<Request> requests = options_.requests_for(jobs, states.back());
    std::vector<std::vector<Result<Verdict>>> by_state;
    by_state.reserve(states.size());
    for (const State& state : states) by_state.push_back(judge_->admit(jobs, state, requests));
    for (size_t i = 0; i < jobs.size(); ++i) {
      const auto& [object, output] = jobs[i];
      std::vector<report::OfVersion<Verdict>> verdicts;
      for (size_t version = 0; version < states.size(); ++version) {
        Result<Verdict>& verdict = by_state[version][i];
        if (!verdict) {
          output.errors.push_back(verdict.error());
          break;
        }
        if (states.size() == 1) {
          record(object, requests[i], *verdict, style, output);
        } else {
          gate_.note({*manifest_of(object.document), gate_.gate()}, *verdict);
          verdicts.push_back({admission::minor_of(states[version]), *std::move(verdict)});
        }
      }
      if (verdicts.size() == states.size()) {
        record_versions(object, requests[i], std::move(verdicts), style, output);
      }
    }
  }

  void record_versions(const InputObject& object, const Request& request,
                       std::vector<report::OfVersion<Verdict>> verdicts, const report::Style& style,
                       ObjectOutput& output) {
    std::vector<report::Answer<Verdict>> answers = report::distinct_answers(std::move(verdicts));
    if (answers.size() == 1) {
      return record(object, request, answers[0].value, style, output);
    }
    const Verdict& verdict =
        report::strictest({*manifest_of(object.document), gate_.gate()}, answers).value;
    const report::Subject subject = judge_->subject_of(object, verdict);
    report::render_answers(subject, answers, style, output.fragment);
    output.audit_lines = audit_log_.lines_for(object.document, request, verdict);
    judge_->count(object, subject, verdict, output);
    ++output.tally.differing;
  }

  report::VerdictTally judge_bare_images(const State& state, const report::Style& style,
                                         Console& console, const ObjectHandlers& handlers) {
    report::VerdictTally tally;
    const InputObject source = {document_of(make_manifest(Value(), "--image", 0))};
    for (const std::string& image : images_) {
      ObjectOutput output;
      record(source, options_.common_request(),
             admission::judge_bare_image(state, image, options_.common_request()), style, output);
      for (const std::string& notice : output.notices) console.notice({notice});
      handlers.publish(output);
      tally += output.tally;
    }
    return tally;
  }

  void record(const InputObject& object, const Request& request, const Verdict& verdict,
              const report::Style& style, ObjectOutput& output) {
    const report::Subject subject = judge_->subject_of(object, verdict);
    report::render_verdict(subject, verdict, style, output.fragment);
    output.audit_lines = audit_log_.lines_for(object.document, request, verdict);
    judge_->count(object, subject, verdict, output);
  }

  CheckOptions options_;
  GateOptions gate_;
  std::optional<ManifestJudge> judge_;
  std::vector<std::string> images_;
  AuditLog audit_log_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace usher::cli
