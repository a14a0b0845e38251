#include "cli/commands/lsp_project.h"

#include <sys/stat.h>

#include <filesystem>

#include "advice/skip.h"
#include "base/text.h"
#include "cli/options/request_options.h"
#include "cli/settings/settings.h"

namespace usher::cli {
namespace {

std::string canonical_path(const std::string& path) {
  std::error_code ignored;
  std::string whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  if (whole.ends_with('/')) whole.pop_back();
  return whole;
}

class ProjectOnDisk final : public lsp::Project {
 public:
  void set_root(const std::string& folder) override {
    std::error_code ignored;
    std::filesystem::current_path(folder, ignored);
  }

  Settings read_settings() override {
    Settings settings;
    state_ = {};
    bool skips_pods = false;
    Flags flags = {state_.static_manifests_flag(),
                   state_.bind_all_flag(),
                   state_.typed_flag(),
                   state_.plain_namespaces_flag(),
                   {"--no-pods", &skips_pods},
                   {"--cluster", &settings.request.cluster},
                   {"--trust-domain", &settings.request.trust_domain}};
    state_.add_flags(flags);
    state_.add_choice_flags(flags);
    add_user_flags(settings.request.user, flags);
    Remarks remarks;
    SettingsOptions().load("check", flags, remarks);
    if (remarks.errors.empty())
      SettingsOptions().load("lint", Flags{{"--skip-advice", &settings.skipped_advice}}, remarks);
    if (const Result<> known = advice::check_ids(settings.skipped_advice); !known) {
      remarks.errors.push_back({known.error().message, ".usher.yaml"});
    }
    for (std::string& path : state_.paths) path = canonical_path(path);
    settings.state_paths = state_.paths;
    settings.request.default_namespace = state_.default_namespace;
    settings.request.judge_pods = !skips_pods;
    settings.errors = std::move(remarks.errors);
    settings_stamp_ = settings.errors.empty() ? "" : settings.errors[0].to_string();
    for (const Flag& flag : flags)
      std::visit([this](auto* value) { add_to_stamp(*value); }, flag.target);
    return settings;
  }

  std::string stamp_without(const Texts& files) const override {
    std::string stamp = settings_stamp_;
    for (const InputFile& file : list_files(state_.paths)) {
      struct stat facts = {};
      if (files.contains(file.path) || stat(file.path.c_str(), &facts) != 0) continue;
      stamp += fmt::format("\n{} {} {}.{}", file.path, facts.st_size, facts.st_mtim.tv_sec,
                           facts.st_mtim.tv_nsec);
    }
    return stamp;
  }

  std::optional<StateInput> read_state(const Texts& unsaved, const std::string& left_out,
                                       std::vector<Diagnostic>& errors) const override {
    std::vector<InputFile> files = list_files(state_.paths);
    std::erase_if(files, [&](const InputFile& file) { return unsaved.contains(file.path); });
    for (const auto& [path, text] : unsaved) {
      if (path == left_out) continue;
      files.push_back({.path = path, .named_outright = false, .render = [content = text] {
                         return std::string(content);
                       }});
    }
    StateOptions options = state_;
    options.paths.clear();
    if (!left_out.empty()) options.only_policies = options.skipped_policies = {};
    Remarks remarks;
    std::optional<StateInput> input = read_newest_state(options, files, remarks);
    errors.insert(errors.end(), remarks.errors.begin(), remarks.errors.end());
    return input;
  }

 private:
  void add_to_stamp(const std::vector<std::string>& values) { add_to_stamp(join(values, ",")); }
  void add_to_stamp(const auto& value) { settings_stamp_ += fmt::format("{};", value); }

  StateOptions state_;
  std::string settings_stamp_;
};

}  // namespace

std::unique_ptr<lsp::Project> make_project_on_disk() { return std::make_unique<ProjectOnDisk>(); }

}  // namespace usher::cli
