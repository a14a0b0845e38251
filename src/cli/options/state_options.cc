#include "cli/options/state_options.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "admission/state/snapshot_mark.h"
#include "base/text.h"
#include "cli/options/state_choice.h"
#include "kubecel/version.h"
#include "report/versions.h"

namespace usher::cli {
namespace {

void append_all(std::vector<Diagnostic>& to, const std::vector<Diagnostic>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

std::vector<Document> read_static_manifests(const std::string& folder, Remarks& remarks) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
    remarks.errors.push_back({"--static-manifests needs a folder", folder});
    return {};
  }
  std::vector<InputFile> files = list_files({&folder, 1}, Walk::kTopLevel);
  // The server skips nothing here: one stray file stops it from starting.
  for (InputFile& file : files) file.named_outright = true;
  return remarks.take(load_documents({&folder, 1}, files, {.is_state = true}));
}

std::optional<Document> read_system_image_policy(const std::string& path, Remarks& remarks) {
  const std::vector<Document> documents =
      remarks.take(load_documents({&path, 1}, {.is_state = true}));
  if (documents.size() == 1) return documents[0];
  if (remarks.errors.empty()) remarks.errors.push_back({"--system-policy needs one policy", path});
  return std::nullopt;
}

// A file named outright is one that the user believes to be in force.
void check_named_files(std::span<const InputFile> files, const StateInput& input,
                       std::span<const Document> unused, Remarks& remarks) {
  std::map<std::string_view, size_t> used;
  for (const Document& document : input.documents) ++used[document.file()];
  for (const Document& document : unused) --used[document.file()];
  for (const InputFile& file : files) {
    const std::string name = file.name();
    if (!file.named_outright || (used.contains(name) && used[name] > 0)) continue;
    const auto first = std::ranges::find(unused, name, &Document::file);
    if (first == unused.end()) continue;
    remarks.errors.push_back({fmt::format("-p names this file, but it holds nothing that usher "
                                          "knows: a {} {} plays no part in admission",
                                          first->api_version(), first->kind()),
                              name, first->line()});
  }
  if (!unused.empty() && remarks.errors.empty()) {
    remarks.notices.push_back(
        {fmt::format("this {} plays no part in admission{}", unused[0].kind(),
                     unused.size() > 1
                         ? fmt::format(", nor do {} more in the state", unused.size() - 1)
                         : ""),
         unused[0].file(), unused[0].line()});
  }
}

void take_version_of_snapshot(StateInput& input, Remarks& remarks) {
  for (const Document& document : input.documents) {
    if (!admission::SnapshotMark::is_one(*manifest_of(document))) continue;
    const Result<admission::SnapshotMark> mark =
        admission::SnapshotMark::read(*manifest_of(document));
    if (!mark) continue;  // Building the state reports it.
    input.kubernetes_minor = std::max(mark->kubernetes_minor, kube::kOldestRelease);
    if (input.kubernetes_minor == mark->kubernetes_minor) continue;
    remarks.notices.push_back({fmt::format("this is Kubernetes 1.{}; usher takes it for 1.{}",
                                           mark->kubernetes_minor, input.kubernetes_minor),
                               document.file(), document.line()});
  }
}

void read_feature_gates(std::string_view list, StateInput& input, Remarks& remarks) {
  for (const std::string_view setting : split(list, ',')) {
    const std::vector<std::string_view> parts = split(setting, '=');
    const std::string value = parts.size() == 2 ? to_lower(trim_space(parts[1])) : "";
    if (value == "true" || value == "false") {
      input.feature_gates[std::string(trim_space(parts[0]))] = value == "true";
    } else if (!setting.empty()) {
      remarks.errors.push_back(failure("--feature-gates: write NAME=true or NAME=false, not \"{}\"",
                                       printable(setting)));
    }
  }
}

std::set<int> read_versions(const StateOptions& options, Remarks& remarks) {
  std::set<int> minors;
  for (const std::string& list : options.kubernetes_versions) {
    for (const std::string_view text : split(list, ',')) {
      if (const auto version = kubecel::Version::parse(trim_space(text))) {
        minors.insert(version->minor);
      } else {
        remarks.errors.push_back(failure("--kubernetes-version: {}", version.error().message));
      }
    }
  }
  return minors;
}

std::vector<StateInput> read_state_files(const StateOptions& options,
                                         std::span<const InputFile> files, Remarks& remarks) {
  StateInput input = {
      .documents = remarks.take(load_documents(options.paths, files, options.reading())),
      .bind_all = options.bind_all,
      .default_namespace = options.default_namespace,
      .typed = options.typed,
      .plain_namespaces = options.plain_namespaces};
  replace_snapshot_objects(input, remarks);
  std::set<int> minors = read_versions(options, remarks);
  if (minors.empty()) {
    take_version_of_snapshot(input, remarks);
    minors = {input.kubernetes_minor};
  }
  for (const std::string& list : options.feature_gates) read_feature_gates(list, input, remarks);
  if (!options.static_manifests.empty()) {
    input.static_manifests = read_static_manifests(options.static_manifests, remarks);
  }
  if (!options.system_image_policy.empty()) {
    input.system_image_policy = read_system_image_policy(options.system_image_policy, remarks);
  }
  if (!remarks.errors.empty()) return {};
  std::vector<StateInput> inputs(minors.size() - 1, input);
  inputs.push_back(std::move(input));
  for (size_t i = 0; const int minor : minors) inputs[i++].kubernetes_minor = minor;
  return inputs;
}

std::optional<StateInput> only_one(std::vector<StateInput> inputs, Remarks& remarks) {
  if (inputs.size() > 1) remarks.errors.push_back({std::string(kTakesOneVersion)});
  return inputs.size() == 1 ? std::optional(std::move(inputs[0])) : std::nullopt;
}

std::optional<State> build_state(const StateOptions& options, std::span<const InputFile> files,
                                 StateInput& input, Remarks& remarks) {
  choose_policies(options.only_policies, options.skipped_policies, input, remarks);
  const State::Built built = State::build(input);
  append_all(remarks.errors, built.errors);
  append_all(remarks.notices, built.notices);
  check_named_files(files, input, built.unused, remarks);
  return remarks.errors.empty() ? built.state : std::nullopt;
}

}  // namespace

void StateOptions::add_flags(Flags& flags) {
  flags.push_back(
      {"-p,--policy", &paths, "STATE",
       "What the cluster holds: policies, bindings, parameters, Namespaces, CRDs, RBAC. "
       "A file, a folder or -; repeatable"});
  flags.push_back({"-n,--namespace", &default_namespace, "NAME",
                   "The namespace of objects that name none (default: default)"});
  flags.push_back(version_flag());
  flags.push_back({"--feature-gates", &feature_gates, "NAME=true,...",
                   "As on the API server; turning a gate on also serves its beta API"});
  flags.push_back(
      {"--list-skipped", &lists_skipped, "", "Name each file of a folder that is no manifest"});
}

void StateOptions::add_choice_flags(Flags& flags) {
  flags.push_back({"--only-policy", &only_policies, "NAME",
                   "Leave out all other policies; * stands for any text; repeatable"});
  flags.push_back({"--skip-policy", &skipped_policies, "NAME",
                   "Leave out this policy; * stands for any text; repeatable"});
}

Flag StateOptions::version_flag() {
  return {"--kubernetes-version", &kubernetes_versions, "1.N",
          "The cluster's version, from 1.30 (default: a snapshot's, or else 1.36). check and lint "
          "take several, as 1.34,1.36, and show where they differ"};
}

Flag StateOptions::static_manifests_flag() {
  return {"--static-manifests", &static_manifests, "DIR",
          "Policies and bindings that the API server loads from its own disk"};
}

Flag StateOptions::bind_all_flag() {
  return {"--bind-all", &bind_all, "", "Enforce policies that have no binding, with Deny"};
}

Flag StateOptions::typed_flag() {
  return {"--typed", &typed, "",
          "Make object, oldObject and params follow their schemas, unlike the API server"};
}

Flag StateOptions::plain_namespaces_flag() {
  return {"--plain-namespaces", &plain_namespaces, "",
          "A namespace that is nowhere defined exists, and has no labels of its own"};
}

std::vector<Document> Remarks::take(Loaded loaded) {
  append_all(errors, loaded.errors);
  append_all(warnings, loaded.warnings);
  append_all(notices, loaded.notices);
  return std::move(loaded.documents);
}

void Remarks::take(std::span<const Remarks> by_version, std::span<const StateInput> versions) {
  for (const auto list : {&Remarks::errors, &Remarks::warnings, &Remarks::notices}) {
    std::vector<report::OfVersion<std::vector<Diagnostic>>> lists;
    lists.reserve(versions.size());
    for (size_t i = 0; i < versions.size(); ++i) {
      lists.push_back({versions[i].kubernetes_minor, by_version[i].*list});
    }
    append_all(this->*list, report::merge_diagnostics(lists));
  }
}

void Remarks::print(Console& console) const {
  for (const Diagnostic& warning : warnings) console.warning(warning);
  for (const Diagnostic& notice : notices) console.notice(notice);
  for (const Diagnostic& error : errors) console.error(error);
}

std::vector<StateInput> read_states(const StateOptions& options, Remarks& remarks) {
  return read_state_files(options, list_files(options.paths), remarks);
}

std::vector<State> load_states(const StateOptions& options, Remarks& remarks) {
  const std::vector<InputFile> files = list_files(options.paths);
  std::vector<StateInput> inputs = read_state_files(options, files, remarks);
  std::vector<State> states;
  std::vector<Remarks> by_version(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (auto state = build_state(options, files, inputs[i], by_version[i]))
      states.push_back(*state);
  }
  remarks.take(by_version, inputs);
  return remarks.errors.empty() ? states : std::vector<State>();
}

std::optional<StateInput> read_state(const StateOptions& options, Remarks& remarks) {
  return only_one(read_states(options, remarks), remarks);
}

std::optional<State> load_state(const StateOptions& options, Remarks& remarks,
                                const std::function<void(StateInput&)>& complete) {
  const std::vector<InputFile> files = list_files(options.paths);
  std::optional<StateInput> input = only_one(read_state_files(options, files, remarks), remarks);
  if (input && complete) complete(*input);
  return remarks.errors.empty() ? build_state(options, files, *input, remarks) : std::nullopt;
}

std::optional<StateInput> read_newest_state(const StateOptions& options,
                                            std::span<const InputFile> files, Remarks& remarks) {
  std::vector<StateInput> inputs = read_state_files(options, files, remarks);
  if (inputs.empty()) return std::nullopt;
  choose_policies(options.only_policies, options.skipped_policies, inputs.back(), remarks);
  return std::move(inputs.back());
}

void check_stdin_used_once(std::initializer_list<std::span<const std::string>> paths,
                           Remarks& remarks) {
  ptrdiff_t uses = 0;
  for (const std::span<const std::string> some : paths) uses += std::ranges::count(some, "-");
  if (uses > 1) remarks.errors.push_back({"standard input (-) can be read only once"});
}

Flag output_flag(std::string& format) {
  return {"-o,--output", &format, "FORMAT",
          "text (default), jsonl, json, sarif, junit, github or markdown", report::kFormatNames};
}

ExitStatus give_up(const Remarks& remarks, std::string_view format, Console& console) {
  remarks.print(console);
  if (format != "text") {
    report::Stream stream = console.open_report(format);
    for (const Diagnostic& error : remarks.errors) stream.add_error(error);
    stream.finish({{{"errors", remarks.errors.size()}}, counted(remarks.errors.size(), "error")});
  }
  return ExitStatus::kUndecided;
}

}  // namespace usher::cli
