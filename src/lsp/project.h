#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "usher/request.h"
#include "usher/state.h"

namespace usher::lsp {

// What the server needs of the settings and the files on disk. Paths are canonical.
class Project {
 public:
  struct Settings {
    std::vector<std::string> state_paths;  // Files and folders.
    Request request = {};
    std::vector<std::string> skipped_advice = {};
    std::vector<Diagnostic> errors = {};
  };
  using Texts = std::map<std::string, std::string_view>;

  virtual ~Project() = default;

  virtual void set_root(const std::string& folder) = 0;

  // Reads them anew, for this call and the two below.
  virtual Settings read_settings() = 0;

  // A text that changes whenever the settings or a file of the state do, but for these files.
  virtual std::string stamp_without(const Texts& files) const = 0;

  // With `unsaved` in place of those files, and without the file `left_out`.
  virtual std::optional<StateInput> read_state(const Texts& unsaved, const std::string& left_out,
                                               std::vector<Diagnostic>& errors) const = 0;
};

}  // namespace usher::lsp
