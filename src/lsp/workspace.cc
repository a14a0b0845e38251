#include "lsp/workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "admission/lint.h"

namespace usher::lsp {

void Workspace::put(const std::string& path, std::string_view uri, std::string_view content) {
  buffers_.insert_or_assign(path,
                            Buffer{std::string(uri), Text(std::string(content)), ++revisions_});
}

bool Workspace::is_of_state(const std::string& path) const {
  const bool is_manifest =
      path.ends_with(".yaml") || path.ends_with(".yml") || path.ends_with(".json");
  return std::ranges::any_of(settings_.state_paths, [&](const std::string& own) {
    return path == own || (is_manifest && path.starts_with(own + "/") &&
                           path.find("/.", own.size()) == std::string::npos);
  });
}

template <typename Build>
const Workspace::Built& Workspace::keep_fresh(Built& built, const std::string& left_out,
                                              Build build) {
  Project::Texts unsaved;
  std::string stamp = left_out;
  for (const auto& [path, buffer] : buffers_) {
    if (!is_of_state(path)) continue;
    unsaved.emplace(path, buffer.text.content());
    if (path != left_out) stamp += fmt::format(" {}", buffer.revision);
  }
  stamp += project_.stamp_without(unsaved);
  if (stamp == built.stamp && !stamp.empty()) return built;
  built.stamp = std::move(stamp);

  std::vector<Diagnostic> errors = settings_.errors;
  std::optional<StateInput> input = project_.read_state(unsaved, left_out, errors);
  State::Built fresh = input && errors.empty() ? build(*input) : State::Built{.errors = errors};
  built.fault.reset();
  if (input && fresh.state) {
    built.input = *std::move(input);
    built.state = std::move(fresh.state);
  } else {
    built.fault = fresh.errors.at(0);
  }
  return built;
}

const Workspace::Built& Workspace::for_manifests() { return keep_fresh(whole_, "", State::build); }

const Workspace::Built& Workspace::for_policies_in(const std::string& path) {
  const auto build = [](const StateInput& input) { return admission::build_for_lint({}, input); };
  keep_fresh(for_lint_, is_of_state(path) ? path : "", build);
  if (!for_lint_.state) for_lint_.state = build({}).state;
  return for_lint_;
}

}  // namespace usher::lsp
