#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>

#include "document/json_writer.h"
#include "report/format.h"
#include "usher/verdict.h"

namespace usher::report {

// How many objects violate each policy in each namespace. An object counts once for a policy, under
// the action that weighs most; its Pods' violations are its own.
class Breakdown {
 public:
  void add(const Verdict& verdict);

  // A table; empty if there is no violation.
  std::string to_text(const Style& style) const;

  // The member "byPolicy" of an open object.
  void write_json(JsonWriter& json) const;

 private:
  // By policy and namespace, then by Action.
  std::map<std::pair<std::string, std::string>, std::array<int64_t, 3>> counts_;
};

}  // namespace usher::report
