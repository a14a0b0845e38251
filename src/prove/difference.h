#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "prove/example.h"
#include "prove/search/bounds.h"

// What a change of state does to verdicts. docs/diff.md says what a proof assumes.
namespace usher::prove {

enum class Direction : uint8_t { kNewlyAdmitted, kNewlyDenied };

struct Finding {
  // In the order of kFindingNames.
  enum class Kind : uint8_t { kExample, kNone, kBounded, kUnknown };

  Kind kind = Kind::kNone;
  std::optional<Example> example = {};  // It has been through the real chain in both states.
  Bounds bounds = {};
  std::string reason = {};  // Why there is no proof.
};

inline constexpr std::string_view kFindingNames[] = {"example", "none", "bounded", "unknown"};

struct Cluster {
  const StateInput& input;
  const State& state;
};

// Each direction has the whole time limit. Throws SolverFailure.
Finding find_difference(const Cluster& before, const Cluster& after, Direction direction,
                        std::chrono::seconds limit);

}  // namespace usher::prove
