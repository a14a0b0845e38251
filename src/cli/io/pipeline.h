#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/io/console.h"
#include "cli/io/manifest_filter.h"
#include "cli/io/selection.h"
#include "report/tally.h"
#include "usher/state.h"

namespace usher::cli {

struct InputObject {
  Document document;
  bool is_streamed = false;     // From standard input, helm or kustomize.
  bool had_ciphertext = false;  // SOPS encrypted its values, and it is judged without them.
};

// What a command makes of one object.
struct ObjectOutput {
  report::Fragment fragment;
  std::string findings;  // For people, where the results are something else.
  std::string audit_lines;
  std::vector<std::string> notices;
  std::vector<Diagnostic> errors;
  report::VerdictTally tally;
};

struct Job {
  InputObject object;
  ObjectOutput& output;
};

struct ObjectHandlers {
  // Called with a few objects, on several threads at once, and with the states that the whole
  // change leaves.
  std::function<void(std::span<const Job>, std::span<const State>)> judge;
  // Called for one output at a time, in input order, after its notices and errors were printed.
  std::function<void(const ObjectOutput&)> publish;
};

// Makes ObjectHandlers::judge of a function for one object.
template <typename Judge>
auto one_by_one(Judge judge) {
  return [judge](std::span<const Job> jobs, std::span<const State> states) {
    for (const Job& job : jobs) judge(job.object, states, job.output);
  };
}

// The manifests of one run.
struct Change {
  Flag alone_flag() {
    return {"--alone", &is_alone, "",
            "Judge each object by itself: no manifest counts as state for another"};
  }

  Selection selection;
  // No manifest counts as state for another, so they are read only once.
  bool is_alone = false;
  bool lists_skipped = false;
};

// Takes the objects through the handlers on all cores, parsing only a few at a time. A path that
// gives no object is an error. There is a state for each version. Stops early if the results cannot
// be written.
report::VerdictTally run_pipeline(const Change& change, const Inputs& inputs,
                                  std::span<const State> states, Console& console,
                                  const ObjectHandlers& handlers);

}  // namespace usher::cli
