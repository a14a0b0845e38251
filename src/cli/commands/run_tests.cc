// `usher test`.

#include "base/text.h"
#include "cli/command.h"
#include "cli/commands/generate_tests.h"
#include "cli/options/request_options.h"
#include "cli/options/solver_options.h"
#include "cli/options/state_options.h"
#include "document/decimal.h"
#include "report/suite.h"

namespace usher::cli {
namespace {

// The files that suites name, each read once.
class SuiteFiles {
 public:
  explicit SuiteFiles(Console& console) : console_(console) {}

  Result<std::vector<Document>> load(const std::string& path) {
    if (const auto known = loaded_.find(path); known != loaded_.end()) return known->second;
    std::vector<InputFile> files = list_files({&path, 1});
    std::erase_if(files, [](const InputFile& file) {
      return !file.named_outright && suite::is_suite_file(file.path);
    });
    const Loaded loaded = load_documents({&path, 1}, files, {.is_state = true});
    for (const Diagnostic& warning : loaded.warnings) console_.warning(warning);
    if (!loaded.errors.empty()) return loaded.errors[0];
    return loaded_[path] = loaded.documents;
  }

 private:
  Console& console_;
  StringMap<std::vector<Document>> loaded_;
};

class TestCommand final : public Command {
 public:
  Help help() const override {
    return {"test", "Run policy tests",
            "  usher test policies/\n"
            "  usher test --min-coverage 100 -o junit . > report.xml\n"
            "  usher test --generate policies/ > usher-test.yaml\n"};
  }

  Flags flags() override {
    return {
        {"PATH", &paths_, "",
         "Suites, or folders to search for files whose names end in usher-test.yaml (default: .)"},
        {"--coverage", &shows_coverage_, "",
         "Show which validations were seen both true and false, which mutations changed an object, "
         "and which branches never ran"},
        {"--min-coverage", &min_coverage_, "PERCENT",
         "Fail if fewer validations and mutations than this are covered"},
        {"--generate", &generates_, "",
         "The paths are policies: print a suite that takes each validation both ways"},
        solver_.timeout_flag(),
        state_.version_flag(),
        state_.bind_all_flag(),
        state_.typed_flag(),
        show_secrets_flag(show_secrets_),
        output_flag(format_)};
  }

  ExitStatus run(Console& console) override {
    Remarks remarks;
    const std::optional<StateInput> defaults = read_state(state_, remarks);
    const std::optional<double> minimum =
        min_coverage_.empty() ? 0 : parse_decimal(split(min_coverage_, '%')[0]);
    if (!minimum || *minimum < 0 || *minimum > 100) {
      remarks.errors.push_back({"--min-coverage takes a number from 0 to 100"});
    }
    solver_.check(remarks);
    if (!remarks.errors.empty()) return give_up(remarks, format_, console);
    if (generates_) return generate(*defaults, console);

    report::Stream stream = console.open_report(format_);
    report::TestTally tally = {.min_coverage = *minimum};
    suite::Coverage coverage;
    SuiteFiles files(console);
    for (const std::string& path : paths_.empty() ? std::vector<std::string>{"."} : paths_) {
      const size_t before = tally.passed + tally.failed + tally.errors;
      for (const InputFile& file : find_suites(path)) {
        run_file(file, *defaults, files, coverage, [&](const suite::SuiteResult& result) {
          report_on(result, console, stream, tally);
        });
      }
      if (tally.passed + tally.failed + tally.errors > before) continue;
      const Diagnostic none = {
          "found no test case; a suite's file name ends in usher-test.yaml or usher-test.yml",
          path};
      report_on({.errors = {none}}, console, stream, tally);
    }
    const bool any_case_ran = tally.passed + tally.failed > 0;
    if (any_case_ran && (shows_coverage_ || !min_coverage_.empty())) {
      tally.coverage = coverage.report();
    }
    const bool passed = tally.finish(stream);
    return tally.errors > 0 ? ExitStatus::kUndecided
           : passed         ? ExitStatus::kPassed
                            : ExitStatus::kFailed;
  }

 private:
  ExitStatus generate(StateInput cluster, Console& console) const {
    if (paths_.empty() || contains(paths_, "-") || cluster.typed) {
      return give_up(
          {.errors = {{"--generate needs the policies' files or folders, and no --typed"}}}, "text",
          console);
    }
    SuiteFiles files(console);
    for (const std::string& path : paths_) {
      const Result<std::vector<Document>> documents = files.load(path);
      if (!documents) return give_up({.errors = {documents.error()}}, "text", console);
      cluster.documents.insert(cluster.documents.end(), documents->begin(), documents->end());
    }
    return generate_tests(paths_, std::move(cluster), solver_.timeout(), console);
  }

  static std::vector<InputFile> find_suites(const std::string& path) {
    std::vector<InputFile> files = list_files({&path, 1});
    std::erase_if(files, [](const InputFile& file) {
      return !file.named_outright && !file.error && !suite::is_suite_file(file.path);
    });
    for (InputFile& file : files) {
      if (file.path.starts_with("./")) file.path.erase(0, 2);
    }
    return files;
  }

  void run_file(const InputFile& file, const StateInput& defaults, SuiteFiles& files,
                suite::Coverage& coverage,
                const std::function<void(const suite::SuiteResult&)>& report) const {
    bool is_empty = true;
    for (InputReader reader({&file, 1}); std::optional<InputReader::Piece> piece = reader.next();) {
      const suite::SuiteResult result = run_piece(*piece, defaults, files, coverage);
      is_empty = is_empty && result.cases.empty() && result.errors.empty();
      report(result);
    }
    if (is_empty) report({.errors = {{"found no test case: the suite is empty", file.name()}}});
  }

  suite::SuiteResult run_piece(InputReader::Piece& piece, const StateInput& defaults,
                               SuiteFiles& files, suite::Coverage& coverage) const {
    const Result<ParsedManifests> parsed = piece.parse();
    if (!parsed) return {.errors = {parsed.error()}};
    if (parsed->manifests.empty()) return {};
    const Result<suite::Suite> read =
        suite::read_suite(*parsed->manifests[0], defaults,
                          [&files](const std::string& path) { return files.load(path); });
    return read ? suite::run_suite(*read, coverage, show_secrets_)
                : suite::SuiteResult{.errors = {read.error()}};
  }

  static void report_on(const suite::SuiteResult& result, Console& console, report::Stream& stream,
                        report::TestTally& tally) {
    for (const Diagnostic& notice : result.notices) console.notice(notice);
    for (const Diagnostic& error : result.errors) {
      console.error(error);
      stream.add_error(error);
      ++tally.errors;
    }
    for (const suite::CaseResult& one : result.cases) {
      report::Fragment fragment;
      report::render_case(one, stream.style(), fragment);
      stream.add(fragment);
      ++(one.passed() ? tally.passed : tally.failed);
    }
  }

  std::vector<std::string> paths_;
  StateOptions state_;
  SolverOptions solver_;
  bool generates_ = false;
  bool shows_coverage_ = false;
  bool show_secrets_ = false;
  std::string min_coverage_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace usher::cli
