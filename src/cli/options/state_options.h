#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/io/load.h"
#include "usher/state.h"

namespace usher::cli {

// The flags that say what the cluster holds.
struct StateOptions {
  std::vector<std::string> paths;
  std::string static_manifests;
  // Each is "1.N" or "1.N,1.M". None stands for that of a snapshot, or else the default.
  std::vector<std::string> kubernetes_versions;
  std::vector<std::string> feature_gates;  // Each is "Name=true,Other=false".
  std::string default_namespace = "default";
  std::string system_image_policy;
  std::vector<std::string> only_policies;
  std::vector<std::string> skipped_policies;
  bool bind_all = false;
  bool typed = false;
  bool plain_namespaces = false;
  bool lists_skipped = false;

  Reading reading() const { return {.is_state = true, .lists_skipped = lists_skipped}; }

  // -p, -n, --kubernetes-version, --feature-gates and --list-skipped.
  void add_flags(Flags& flags);
  void add_choice_flags(Flags& flags);
  Flag version_flag();
  Flag static_manifests_flag();
  Flag bind_all_flag();
  Flag typed_flag();
  Flag plain_namespaces_flag();
};

inline constexpr std::string_view kTakesOneVersion =
    "--kubernetes-version: only check and lint take several versions";

// What reading had to say. Nothing is printed, since a server logs it in its own way.
struct Remarks {
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> notices;

  // Takes the remarks and gives the documents.
  std::vector<Document> take(Loaded loaded);
  // Takes those of each version's own run. One that not all have says which versions have it.
  void take(std::span<const Remarks> by_version, std::span<const StateInput> versions);
  void print(Console& console) const;
};

// One for each version that was named, from the oldest. Empty if there are errors.
std::vector<StateInput> read_states(const StateOptions& options, Remarks& remarks);
std::vector<State> load_states(const StateOptions& options, Remarks& remarks);

// For the commands that take one version. `complete` may add to what was read, and to the remarks.
std::optional<StateInput> read_state(const StateOptions& options, Remarks& remarks);
std::optional<State> load_state(const StateOptions& options, Remarks& remarks,
                                const std::function<void(StateInput&)>& complete = {});

// For an editor: from these files, with the policies that were chosen, in the newest version named.
std::optional<StateInput> read_newest_state(const StateOptions& options,
                                            std::span<const InputFile> files, Remarks& remarks);

// An error if more than one of the paths is standard input.
void check_stdin_used_once(std::initializer_list<std::span<const std::string>> paths,
                           Remarks& remarks);

Flag output_flag(std::string& format);

// Ends a run that could not start, with a report that says why.
ExitStatus give_up(const Remarks& remarks, std::string_view format, Console& console);

}  // namespace usher::cli
