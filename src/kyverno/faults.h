#pragma once

#include <string>
#include <vector>

#include "document/manifest.h"
#include "document/path.h"

namespace usher::kyverno {

inline Path operator/(Path path, PathStep step) {
  path.push_back(step);
  return path;
}

// What is wrong with one policy, each at its line.
struct Faults {
  void add(const Path& path, std::string_view cause) {
    all.push_back(manifest.diagnostic(fmt::format("{}: {}", path_to_string(path), cause), path));
  }

  const Manifest& manifest;
  std::vector<Diagnostic>& all;
};

}  // namespace usher::kyverno
