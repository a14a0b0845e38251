#pragma once

#include <map>
#include <optional>
#include <string>

#include "lsp/project.h"
#include "lsp/text.h"

namespace usher::lsp {

// The open buffers, and the states that they and the project's files make.
class Workspace {
 public:
  struct Buffer {
    std::string uri;
    Text text;
    uint64_t revision;
  };

  // The last that could be built, so that a half-written policy does not silence all others.
  struct Built {
    StateInput input = {};
    std::optional<State> state = {};
    std::optional<Diagnostic> fault = {};  // Why it is not the present one.
    std::string stamp = {};
  };

  explicit Workspace(Project& project) : project_(project) {}

  void put(const std::string& path, std::string_view uri, std::string_view content);
  void close(const std::string& path) { buffers_.erase(path); }
  const std::map<std::string, Buffer>& buffers() const { return buffers_; }

  void refresh_settings() { settings_ = project_.read_settings(); }
  const Project::Settings& settings() const { return settings_; }
  bool is_of_state(const std::string& path) const;

  const Built& for_manifests();
  // Without that file, whose policies are being written.
  const Built& for_policies_in(const std::string& path);

 private:
  template <typename Build>
  const Built& keep_fresh(Built& built, const std::string& left_out, Build build);

  Project& project_;
  Project::Settings settings_;
  std::map<std::string, Buffer> buffers_;
  uint64_t revisions_ = 0;
  Built whole_;
  Built for_lint_;
};

}  // namespace usher::lsp
