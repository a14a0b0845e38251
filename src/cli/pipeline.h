#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/input_files.h"
#include "report/verdict.h"
#include "usher/state.h"

namespace usher::cli {

// What a command makes of one object.
struct ObjectOutput {
  std::string fragment;
  std::string audit_lines;
  std::vector<std::string> notices;
  std::vector<Diagnostic> errors;
  report::VerdictTally tally;
};

struct ObjectHandlers {
  // Called on several threads at once, with the state that the documents before this one leave.
  std::function<void(const Document&, const State&, ObjectOutput&)> judge;
  // Called for one output at a time, in input order, after its notices and errors were printed.
  std::function<void(const ObjectOutput&)> publish;
};

// Takes the objects of the files through the handlers on all cores, holding only a few at a time.
// No object at all is an error. Stops early if the results cannot be written.
report::VerdictTally run_pipeline(std::span<const InputFile> files, State state, Console& console,
                                  const ObjectHandlers& handlers);

}  // namespace usher::cli
