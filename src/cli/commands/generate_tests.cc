#include "cli/commands/generate_tests.h"

#include "admission/inspect.h"
#include "cli/options/state_options.h"
#include "report/escape.h"
#include "report/generated_suite.h"

namespace usher::cli {

ExitStatus generate_tests(std::span<const std::string> paths, StateInput cluster,
                          std::chrono::seconds timeout, Console& console) {
  cluster.plain_namespaces = true;
  State::Built built = State::build(cluster);
  const auto is_unbound = [](const policy::BoundPolicy& bound) { return bound.bindings.empty(); };
  if (built.state && std::ranges::any_of(admission::policies_of(*built.state).all(), is_unbound)) {
    cluster.bind_all = true;
    built = State::build(cluster);
  }
  const Remarks remarks = {.errors = built.errors, .notices = built.notices};
  if (!built.state) return give_up(remarks, "text", console);
  remarks.print(console);

  std::string cases;
  size_t validations = 0;
  size_t covered = 0;
  for (const policy::BoundPolicy& bound : admission::policies_of(*built.state).all()) {
    const policy::Policy& policy = *bound.policy;
    for (size_t index = 0; const prove::ValidationExamples& found :
                           prove::find_examples(*built.state, bound, timeout)) {
      cases += report::generated_cases(*built.state, bound, index, found);
      if (found.passing && found.failing) {
        ++covered;
      } else {
        console.notice(
            {fmt::format("found no request on which validation {} of {} is {}", index, policy.name,
                         found.passing   ? "false"
                         : found.failing ? "true"
                                         : "true or false"),
             policy.manifest->file(), policy.validations[index].expression->line()});
      }
      ++index;
      console.progress(++validations, "validation");
    }
  }
  if (cases.empty()) return give_up({.errors = {{"found no case to write"}}}, "text", console);
  console.write(report::yaml_without_runner_commands(
      report::generated_suite_head(paths, cluster.bind_all, cluster.kubernetes_minor) + cases));
  console.notice(
      failure("the cases take {} of {} both ways", covered, counted(validations, "validation")));
  return ExitStatus::kPassed;
}

}  // namespace usher::cli
