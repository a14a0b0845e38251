#include "base/text.h"
#include "cli/command.h"
#include "cli/commands/prompt.h"
#include "cli/io/pipeline.h"
#include "cli/options/request_options.h"
#include "cli/options/state_options.h"
#include "report/escape.h"
#include "usher/expression.h"

namespace usher::cli {
namespace {

// An expression that fails counts as a denial does in `check`.
void record_outcome(Result<Expression::Outcome> outcome, const Diagnostic& place,
                    ObjectOutput& output) {
  if (!outcome) {
    output.errors.push_back(outcome.error());
    return;
  }
  output.notices = std::move(outcome->notices);
  output.tally.objects = 1;
  if (outcome->failed) {
    output.errors.push_back({std::move(outcome->text), place.file, place.line});
    output.tally.denied = 1;
  } else {
    output.fragment.text =
        report::without_runner_commands(outcome->text, report::Format::kJsonl) + '\n';
  }
}

class EvalCommand final : public Command {
 public:
  Help help() const override {
    return {"eval", "The value of a CEL expression, once for each object",
            "  usher eval \"quantity('1Gi').asInteger()\"\n"
            "  usher eval -f pod.yaml object      # what the server makes of a manifest\n"
            "  usher eval -f pod.yaml 'object.spec.containers.map(c, c.imagePullPolicy)'\n"
            "  usher eval -f pod.yaml             # a prompt, with history\n"};
  }

  Flags flags() override {
    static constexpr std::string_view kFormats[] = {"text", "jsonl"};
    Flags flags = {
        {"EXPRESSION", &source_, "", "The expression; with none, a prompt asks for them"},
        {"-f,--file", &change_.selection.paths, "PATH",
         "Manifests: a file, a folder or -; repeatable"}};
    flags.push_back(change_.selection.exclude_flag());
    state_.add_flags(flags);
    flags.push_back({"--in-policy", &policy_, "NAME",
                     "Whose params and variables to read, if the state has several policies"});
    flags.push_back(state_.bind_all_flag());
    flags.push_back(state_.typed_flag());
    flags.push_back(state_.plain_namespaces_flag());
    flags.push_back(change_.alone_flag());
    request_.add_flags(flags);
    flags.push_back({"-o,--output", &format_, "FORMAT",
                     "text or jsonl; either way each value is a line of JSON", kFormats});
    return flags;
  }

  ExitStatus run(Console& console) override {
    Remarks remarks;
    change_.lists_skipped = state_.lists_skipped;
    // The prompt reads standard input.
    const std::vector<std::string> prompt(source_.empty() ? 1 : 0, "-");
    check_stdin_used_once({prompt, change_.selection.paths, state_.paths, request_.old_paths()},
                          remarks);
    const std::optional<State> state =
        remarks.errors.empty() ? load_state(state_, remarks) : std::nullopt;
    if (state) request_.load(*state, state_.default_namespace, remarks);
    if (!change_.selection.paths.empty()) inputs_ = list_inputs(change_.selection);
    remarks.take({.errors = inputs_.errors});
    remarks.print(console);
    if (!remarks.errors.empty()) return ExitStatus::kUndecided;

    return source_.empty() ? converse(*state, console) : evaluate(source_, *state, console);
  }

 private:
  ExitStatus converse(const State& state, Console& console) {
    Prompt prompt;
    ExitStatus worst = ExitStatus::kPassed;
    while (const std::optional<std::string> line = prompt.read_line()) {
      if (trim_space(*line).empty()) continue;
      worst = std::max(worst, evaluate(*line, state, console));
      console.flush();
      if (console.has_failed()) break;
    }
    return prompt.is_interactive() ? ExitStatus::kPassed : worst;
  }

  ExitStatus evaluate(std::string_view source, const State& state, Console& console) {
    const Result<Expression> expression = Expression::compile(source, state, policy_);
    if (!expression) {
      console.error(expression.error());
      return ExitStatus::kUndecided;
    }
    const report::VerdictTally tally = change_.selection.paths.empty()
                                           ? evaluate_once(*expression, state, console)
                                           : evaluate_each(*expression, state, console);
    if (tally.errors > tally.denied) return ExitStatus::kUndecided;
    return tally.denied > 0 ? ExitStatus::kFailed : ExitStatus::kPassed;
  }

  report::VerdictTally evaluate_once(const Expression& expression, const State& state,
                                     Console& console) {
    ObjectOutput output;
    record_outcome(expression.evaluate(state, request_.common()), {}, output);
    for (const std::string& notice : output.notices) console.notice({notice});
    for (const Diagnostic& error : output.errors) console.error(error);
    console.write(output.fragment.text);
    output.tally.errors = output.errors.size();
    return output.tally;
  }

  report::VerdictTally evaluate_each(const Expression& expression, const State& state,
                                     Console& console) const {
    const auto judge = [&](const InputObject& object, std::span<const State> states,
                           ObjectOutput& output) {
      const Document& document = object.document;
      const State& current = states[0];
      record_outcome(
          expression.evaluate(current, document, request_.request_for(document, current)),
          {"", document.file(), document.line()}, output);
    };
    const auto publish = [&](const ObjectOutput& output) { console.write(output.fragment.text); };
    return run_pipeline(change_, inputs_, {&state, 1}, console, {one_by_one(judge), publish});
  }

  std::string source_;
  std::string policy_;
  Change change_;
  Inputs inputs_;
  StateOptions state_;
  RequestOptions request_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_eval_command() { return std::make_unique<EvalCommand>(); }

}  // namespace usher::cli
