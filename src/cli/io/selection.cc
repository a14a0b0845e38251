#include "cli/io/selection.h"

#include <algorithm>
#include <filesystem>

#include "cli/io/layout.h"
#include "repository/glob.h"

namespace usher::cli {
namespace {

namespace fs = std::filesystem;

// A pattern may start from the working folder, or from a folder that was named.
IsExcluded exclusion_of(std::span<const std::string> patterns, const std::string& named) {
  if (patterns.empty()) return {};
  return [patterns, &named, here = fs::current_path()](const std::string& path) {
    const fs::path from_here = (here / path).lexically_normal().lexically_relative(here);
    const fs::path from_named = fs::path(path).lexically_relative(named);
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
      const fs::path from_root = (here / path).lexically_normal();
      if (pattern.starts_with('/')) return repository::glob_covers(pattern, from_root.native());
      return repository::glob_covers(pattern, from_here.native()) ||
             repository::glob_covers(pattern, from_named.native());
    });
  };
}

void check_values_files(const Selection& selection, std::vector<Diagnostic>& errors) {
  for (const std::string& file : selection.values_files) {
    if (std::error_code ignored; selection.builds && !fs::is_regular_file(file, ignored)) {
      errors.push_back({"--values needs a file", file});
    }
  }
}

// A changed file that the walk cannot meet would pass unjudged.
void check_changed_files(const Selection& selection, std::vector<Diagnostic>& errors) {
  for (const std::string& file : selection.paths) {
    std::error_code ignored;
    const fs::path from_here = fs::relative(file, ignored);
    if (!fs::is_regular_file(file, ignored)) {
      errors.push_back({"--changed takes files, and there is no such file", file});
    } else if (selection.within.empty() && *from_here.begin() == "..") {
      errors.push_back({"this is outside the working folder; name its folder with --within", file});
    }
  }
}

}  // namespace

void Selection::add_flags(Flags& flags) {
  flags.insert(
      flags.end(),
      {exclude_flag(),
       {"--build", &builds, "",
        "Render each Helm chart and kustomization among the paths, with helm or kustomize"},
       {"--values", &values_files, "FILE",
        "With --build: values for the chart whose folder holds the file, or else for every chart; "
        "repeatable"},
       {"--var", &variables, "NAME=VALUE", "Fill in ${NAME}, as Flux does; repeatable"},
       {"--changed", &are_changed_files, "",
        "The paths are a commit's files: treat each as a run over its folder would"},
       {"--within", &within, "DIR",
        "With --changed: the folders of that run (default: this one); repeatable"}});
}

Flag Selection::exclude_flag() {
  return {"--exclude", &excluded, "GLOB", "Leave out these paths; ** crosses folders; repeatable"};
}

void list_paths(std::span<const std::string> paths, std::span<const std::string> excluded,
                Inputs& inputs) {
  for (const std::string& path : paths) {
    const IsExcluded is_excluded = exclusion_of(excluded, path);
    if (path != "-" && is_excluded && is_excluded(path)) continue;
    std::vector<InputFile> found = list_files({&path, 1}, Walk::kRecursive, is_excluded);
    inputs.files.insert(inputs.files.end(), std::move_iterator(found.begin()),
                        std::move_iterator(found.end()));
    inputs.needed_paths.push_back(path);
  }
  if (inputs.needed_paths.empty()) inputs.errors.push_back({"--exclude leaves out every path"});
}

Inputs list_inputs(const Selection& selection) {
  Inputs inputs;
  for (const std::string& assignment : selection.variables) {
    if (const Result<> set = inputs.variables.set(assignment); !set) {
      inputs.errors.push_back(failure("--var: {}", set.error().message));
    }
  }
  check_values_files(selection, inputs.errors);
  if (selection.are_changed_files) check_changed_files(selection, inputs.errors);
  const std::vector<std::string> here = {"."};
  list_paths(!selection.are_changed_files ? selection.paths
             : selection.within.empty()   ? here
                                          : selection.within,
             selection.excluded, inputs);
  if (selection.are_changed_files) inputs.needed_paths.clear();
  follow_layout(selection, inputs);
  return inputs;
}

}  // namespace usher::cli
