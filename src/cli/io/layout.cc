#include "cli/io/layout.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>

#include "base/os/read_file.h"
#include "base/text.h"
#include "repository/build.h"
#include "repository/projects.h"

namespace usher::cli {
namespace {

namespace fs = std::filesystem;
using RealPaths = std::set<fs::path>;

fs::path real_path_of(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::path(".") / path, ignored);
}

bool lies_under(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool is_template(const fs::path& path_in_chart, const InputFile& file) {
  if (!contains(path_in_chart, "templates")) return false;
  const Result<std::string> text = file.error ? std::string() : read_file(file.path);
  return text && text->find("{{") != std::string::npos;
}

class Layout {
 public:
  Layout(const Selection& selection, std::vector<InputFile> files)
      : selection_(selection), files_(std::move(files)) {
    for (const InputFile& file : files_) {
      if (!file.named_outright && !file.error) find_project(file);
    }
    std::erase_if(charts_, [this](const auto& chart) { return is_subchart(chart.first); });
    for (const auto& [folder, kustomization] : kustomizations_) {
      included_.insert(kustomization.folders.begin(), kustomization.folders.end());
    }
    if (selection.builds || selection.are_changed_files) {
      for (const std::string& path : selection.paths) named_.insert(real_path_of(path));
    }
    for (const auto& [folder, kustomization] : kustomizations_) note_uses(folder, kustomization);
  }

  void list(Inputs& inputs) {
    const bool is_plain =
        charts_.empty() && kustomizations_.empty() && !selection_.are_changed_files;
    if (is_plain) return files_.swap(inputs.files);
    for (InputFile& file : files_) {
      if (file.named_outright || place(file, inputs)) {
        inputs.files.push_back(std::move(file));
      }
    }
  }

 private:
  void find_project(const InputFile& file) {
    // Most files are neither, and parsing their paths would show in a large run.
    if (!file.path.ends_with("Chart.yaml") &&
        file.path.find("ustomization.y") == std::string::npos) {
      return;
    }
    const fs::path path = file.path;
    const fs::path folder = real_path_of(path.parent_path());
    if (const auto chart = repository::read_chart(path)) charts_.emplace(folder, *chart);
    if (!repository::has_name_of_kustomization(path)) return;
    if (auto found = repository::read_kustomization(folder))
      kustomizations_.emplace(folder, *found);
  }

  bool is_subchart(const fs::path& folder) const {
    const fs::path parent = folder.parent_path();
    return parent.filename() == "charts" &&
           repository::read_chart(parent.parent_path() / "Chart.yaml") &&
           std::ranges::none_of(selection_.paths, [&](const std::string& path) {
             return real_path_of(path) == folder;
           });
  }

  // A base is built as part of its overlays, unless it was named.
  bool is_built(const fs::path& folder, const repository::Kustomization& kustomization) const {
    return selection_.builds && !kustomization.is_component &&
           (!included_.contains(folder) || named_.contains(folder));
  }

  void note_uses(const fs::path& folder, const repository::Kustomization& kustomization) {
    resources_.insert(kustomization.resources.begin(), kustomization.resources.end());
    parts_.insert(kustomization.parts.begin(), kustomization.parts.end());
    if (!is_built(folder, kustomization)) return;
    RealPaths& files = files_of_builds_[folder];
    RealPaths visited = {folder};
    for (std::vector<fs::path> pending = {folder}; !pending.empty();) {
      const fs::path next = std::move(pending.back());
      pending.pop_back();
      const std::optional<repository::Kustomization> one = repository::read_kustomization(next);
      if (!one) continue;
      files.insert({next / "kustomization.yaml", next / "kustomization.yml"});
      files.insert(one->resources.begin(), one->resources.end());
      files.insert(one->parts.begin(), one->parts.end());
      for (const fs::path& inner : one->folders) {
        if (visited.insert(inner).second) pending.push_back(inner);
      }
    }
    built_files_.insert(files.begin(), files.end());
  }

  // Makes the file stand for its project, or marks it. False leaves it out.
  bool place(InputFile& file, Inputs& inputs) {
    if (selection_.are_changed_files) file.path = fs::path(file.path).lexically_normal();
    const fs::path real =
        real_path_of(fs::path(file.path).parent_path()) / fs::path(file.path).filename();
    // The nearest, since a chart's tests may hold charts of their own.
    for (fs::path folder = real.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
      const auto chart = charts_.find(folder);
      if (chart == charts_.end()) continue;
      if (const std::optional<bool> is_kept = place_in_chart(file, real, *chart)) return *is_kept;
      break;
    }
    if (repository::has_name_of_kustomization(real) &&
        kustomizations_.contains(real.parent_path())) {
      const auto build = files_of_builds_.find(real.parent_path());
      if (build != files_of_builds_.end()) {
        file.path = folder_of(file);
        file.render = [folder = file.path] { return repository::render_kustomization(folder); };
        return bears_on([&](const fs::path& changed) { return build->second.contains(changed); });
      }
      if (!built_files_.contains(real) && is_wanted(real)) ++inputs.unbuilt_kustomizations;
    }
    const fs::path target = real_path_of(real);
    if (built_files_.contains(target)) return false;
    if (parts_.contains(target) && !resources_.contains(target)) {
      file.skipped_as = "a patch or another part of a kustomization";
    }
    return is_wanted(target);
  }

  // None if the chart has no bearing on the file.
  std::optional<bool> place_in_chart(InputFile& file, const fs::path& real,
                                     const std::pair<const fs::path, repository::Chart>& found) {
    const fs::path& folder = found.first;
    const repository::Chart& chart = found.second;
    const fs::path path_in_chart = real.lexically_relative(folder);
    if (!selection_.builds) {
      if (!is_template(path_in_chart, file)) return std::nullopt;
      if (chart.is_library || !is_wanted(real) || !refused_charts_.insert(folder).second)
        return false;
      fs::path named = file.path;
      for (auto steps = std::ranges::distance(path_in_chart); steps > 0; --steps) {
        named = named.parent_path();
      }
      file.path = named / "Chart.yaml";
      file.error = "this is a Helm chart: pass --build to render it, or --exclude to leave it out";
      return true;
    }
    if (path_in_chart != "Chart.yaml") {
      const fs::path top = *path_in_chart.begin();
      const bool is_rendered = top == "templates" || top == "crds" || top == "charts";
      return is_rendered ? std::optional(false) : std::nullopt;
    }
    if (chart.is_library) return false;
    file.path = folder_of(file);
    const repository::HelmRun run = {file.path, chart.name, selection_.default_namespace,
                                     selection_.kubernetes_minor, values_files_for(folder)};
    file.render = [run] { return repository::render_chart(run); };
    return bears_on([&](const fs::path& changed) {
      return lies_under(changed, folder) ||
             contains(run.values_files | std::views::transform(real_path_of), changed);
    });
  }

  std::vector<std::string> values_files_for(const fs::path& chart) const {
    std::vector<std::string> files = selection_.values_files;
    std::erase_if(files, [&](const std::string& file) {
      const fs::path real = real_path_of(file);
      return !lies_under(real, chart) && std::ranges::any_of(charts_, [&](const auto& other) {
        return lies_under(real, other.first);
      });
    });
    return files;
  }

  static std::string folder_of(const InputFile& file) {
    const fs::path folder = fs::path(file.path).parent_path();
    return folder.empty() ? "." : folder.lexically_normal();
  }

  template <typename IsRead>
  bool bears_on(IsRead is_read) const {
    return !selection_.are_changed_files || std::ranges::any_of(named_, is_read);
  }
  bool is_wanted(const fs::path& real) const {
    return !selection_.are_changed_files || named_.contains(real);
  }

  const Selection& selection_;
  std::vector<InputFile> files_;
  // All by their real paths.
  RealPaths named_;
  std::map<fs::path, repository::Chart> charts_;
  RealPaths refused_charts_;
  std::map<fs::path, repository::Kustomization> kustomizations_;
  RealPaths included_;
  RealPaths resources_;
  RealPaths parts_;
  std::map<fs::path, RealPaths> files_of_builds_;
  RealPaths built_files_;
};

}  // namespace

void follow_layout(const Selection& selection, Inputs& inputs) {
  Layout(selection, std::exchange(inputs.files, {})).list(inputs);
}

}  // namespace usher::cli
