#include "usher/lint.h"

#include <map>

#include "advice/skip.h"
#include "cli/command.h"
#include "cli/io/selection.h"
#include "cli/options/request_options.h"
#include "cli/options/solver_options.h"
#include "cli/options/state_options.h"
#include "prove/lint.h"
#include "report/lint.h"

namespace usher::cli {
namespace {

class LintCommand final : public Command {
 public:
  Help help() const override {
    return {"lint", "Would the cluster accept these policies, and will they do what they seem to?",
            "  usher lint policies/\n"
            "  usher lint --strict -p crds/ --kubernetes-version 1.31,1.36 policies/\n"
            "  usher lint -p rbac/ --as jo policies/\n"};
  }

  Flags flags() override {
    Flags flags = {
        {"PATH", &selection_.paths, "", "Policies, bindings and CRDs: files, folders or -"},
        selection_.exclude_flag()};
    state_.add_flags(flags);
    flags.push_back(state_.static_manifests_flag());
    add_user_flags(author_, flags);
    flags.push_back({"--strict", &strict_, "", "Fail on type warnings and advice too"});
    flags.push_back(state_.bind_all_flag());
    flags.push_back({"--skip-advice", &skipped_advice_, "ID", "Leave out this advice; repeatable"});
    flags.push_back({"--prove", &proves_, "",
                     "Find validations that can never fail, never pass, or give an error"});
    flags.push_back(solver_.timeout_flag());
    flags.push_back(output_flag(format_));
    return flags;
  }

  ExitStatus run(Console& console) override {
    Remarks remarks;
    if (selection_.paths.empty() && state_.static_manifests.empty()) {
      remarks.errors.push_back({"name the policies to lint, or - to pipe them in"});
    }
    solver_.check(remarks);
    if (const Result<> known = advice::check_ids(skipped_advice_); !known) {
      remarks.errors.push_back(failure("--skip-advice: {}", known.error().message));
    }
    check_stdin_used_once({selection_.paths, state_.paths}, remarks);
    if (!remarks.errors.empty()) return give_up(remarks, format_, console);
    const std::vector<StateInput> clusters = read_states(state_, remarks);
    if (clusters.empty()) return give_up(remarks, format_, console);

    Inputs inputs;
    if (!selection_.paths.empty()) list_paths(selection_.paths, selection_.excluded, inputs);
    remarks.take({.errors = inputs.errors});
    // A file that cannot be read does not stop the others from being linted.
    const std::vector<Reports> reports = lint_on_each(
        remarks.take(load_documents(inputs.needed_paths, inputs.files, state_.reading())), clusters,
        remarks);
    if (reports.empty() && remarks.errors.empty()) {
      remarks.errors.push_back({"found no policy or binding, nor a CRD with rules",
                                selection_.paths.size() == 1 ? selection_.paths[0] : ""});
    }
    if (reports.empty()) return give_up(remarks, format_, console);
    remarks.print(console);
    return write_report(reports, clusters.size() > 1, remarks.errors, console);
  }

 private:
  // Of one document.
  using Reports = std::vector<report::OfVersion<LintReport>>;

  std::vector<Reports> lint_on_each(const std::vector<Document>& documents,
                                    std::span<const StateInput> clusters, Remarks& remarks) const {
    std::vector<Reports> reports;
    std::map<std::tuple<std::string, int, std::string, size_t>, size_t> places;
    std::vector<Remarks> by_version;
    for (const StateInput& cluster : clusters) {
      LintResults results = lint(documents, cluster, author());
      if (proves_) prove::add_proved_advice(documents, cluster, solver_.timeout(), results);
      by_version.push_back({.errors = results.errors, .notices = results.notices});
      // A CRD has a report only on some versions. Documents may share a line and a name.
      std::map<std::tuple<std::string, int, std::string>, size_t> repeats;
      for (LintReport& one : results.reports) {
        advice::skip(skipped_advice_, one);
        const size_t turn = repeats[{one.file, one.line, one.name}]++;
        const auto [place, is_new] =
            places.try_emplace({one.file, one.line, one.name, turn}, reports.size());
        if (is_new) reports.emplace_back();
        reports[place->second].push_back({cluster.kubernetes_minor, std::move(one)});
      }
    }
    remarks.take(by_version, clusters);
    return reports;
  }

  std::optional<User> author() const {
    if (author_.name.empty() && author_.groups.empty()) return std::nullopt;
    return User{author_.name.empty() ? User().name : author_.name, author_.groups, author_.uid};
  }

  ExitStatus write_report(std::span<const Reports> reports, bool compares_versions,
                          std::span<const Diagnostic> errors, Console& console) const {
    report::Stream stream = console.open_report(format_);
    for (const Diagnostic& error : errors) stream.add_error(error);
    std::vector<LintReport> deciding;
    size_t differing = 0;
    for (const Reports& of_document : reports) {
      const auto answers = report::distinct_answers(of_document);
      report::Fragment fragment;
      report::render_lint(answers, strict_, stream.style(), fragment);
      stream.add(fragment);
      deciding.push_back(report::strictest(answers, strict_).value);
      differing += answers.size() > 1 ? 1 : 0;
    }
    report::Summary summary = report::summarise_lint(deciding, strict_, errors.size());
    if (compares_versions) report::add_differing(differing, summary);
    stream.finish(summary);
    if (!errors.empty()) return ExitStatus::kUndecided;
    return summary.passed ? ExitStatus::kPassed : ExitStatus::kFailed;
  }

  Selection selection_;
  StateOptions state_;
  User author_ = {.name = ""};
  SolverOptions solver_;
  std::vector<std::string> skipped_advice_;
  bool proves_ = false;
  bool strict_ = false;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_lint_command() { return std::make_unique<LintCommand>(); }

}  // namespace usher::cli
