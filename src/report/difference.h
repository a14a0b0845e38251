#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prove/difference.h"
#include "report/format.h"

// The output of `usher diff`.
namespace usher::report {

// One of the user's manifests, whose verdict changes.
struct ChangedObject {
  std::string file;
  int line;
  std::string kind;
  std::string namespace_name;
  std::string name;
};

struct DifferenceReport {
  prove::Direction direction;
  prove::Finding finding;
  std::optional<std::vector<ChangedObject>> objects;  // None unless manifests were given.
};

std::string render_difference(const State& before, const State& after,
                              std::span<const DifferenceReport> reports, const Style& style);

}  // namespace usher::report
