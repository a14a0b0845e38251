#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "cel/environment.h"
#include "kube/api/release.h"

// Which CEL libraries each release of Kubernetes has.
namespace usher::kubecel {

struct Version {
  int minor = kube::kDefaultRelease.minor();

  // Takes "1.34", also with a "v" or a patch number, unless it is older than all that usher knows.
  static Result<Version> parse(std::string_view text);
  std::string to_string() const;

  auto operator<=>(const Version&) const = default;
};

inline constexpr Version kOldestVersion{kube::kOldestRelease};
inline constexpr Version kNewestVersion{kube::kNewestRelease};

// A server runs a stored expression with all its libraries, but admits a new one only with those
// of the release before, so that it can be rolled back.
enum class ExpressionAge : uint8_t { kNew, kStored };

// The functions, with no variables. Build it once and copy it.
cel::Environment library_environment(Version version, ExpressionAge age,
                                     const cel::Library* further = nullptr);
// The same with the literals and functions of a mutation.
cel::Environment mutation_environment(Version version, ExpressionAge age);

}  // namespace usher::kubecel
