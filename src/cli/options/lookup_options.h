#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "registry/sources.h"

namespace usher::cli {

using Sources = std::vector<std::shared_ptr<const AttestationSource>>;

// The flags that say where signatures are looked up, and how. Nothing here contacts a server.
class LookupOptions {
 public:
  void add_flags(Flags& flags);

  Result<> check() const;
  Result<registry::LookupOptions> settings() const;

  // None if no registry is listed. `also_listed` is a host to list after the user's.
  Result<Sources> cosign_sources(std::string_view also_listed = {}) const;

 private:
  std::vector<std::string> registries_;
  std::string repository_;
  std::string ca_file_;
  int timeout_seconds_ = 10;
};

}  // namespace usher::cli
