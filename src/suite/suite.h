#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/manifest.h"
#include "usher/state.h"

// Test suites for policies. docs/testing.md has the format.
namespace usher::suite {

inline bool is_suite_file(std::string_view path) {
  return path.ends_with("usher-test.yaml") || path.ends_with("usher-test.yml");
}

// kRefuse is about the server's built-in stages. The rest are about policies and CRDs, and take the
// object for a sketch, which may lack what those do not read.
enum class Expectation : uint8_t { kAllow, kDeny, kWarn, kSkip, kError, kRefuse };

// In the order of Expectation.
inline constexpr std::string_view kExpectationNames[] = {"allow", "deny",  "warn",
                                                         "skip",  "error", "refuse"};

constexpr std::string_view name_of(Expectation expectation) {
  return kExpectationNames[static_cast<size_t>(expectation)];
}

// The keys that a suite, a case and a user may have.
inline constexpr std::string_view kSuiteKeys[] = {"policies", "cases", "bindAll", "typed",
                                                  "kubernetesVersion"};
inline constexpr std::string_view kCaseKeys[] = {
    "name",        "object",    "patch",   "oldObject",        "oldPatch", "operation",
    "subresource", "namespace", "user",    "dryRun",           "state",    "cluster",
    "pods",        "expect",    "message", "auditAnnotations", "mutated",  "mutatedExactly",
    "policy"};
inline constexpr std::string_view kUserKeys[] = {"username", "groups", "uid", "extra"};

// What admission must make of an object.
struct ExpectedObject {
  Document document;
  bool is_whole;  // Otherwise it is a part.
};

struct Case {
  std::string name;
  int line = 0;
  std::vector<Document> objects;  // Each must meet the expectation.
  Request request;
  std::vector<Document> state;  // Added to the suite's, or in place of those of the same name.

  std::string policy = {};  // If set, the outcome is that of this validating policy alone.
  Expectation expect = Expectation::kAllow;
  std::string message;  // Must be part of the message that goes with the outcome.
  // No value means that there must be no such annotation.
  std::vector<std::pair<std::string, std::optional<std::string>>> audit_annotations;
  std::optional<ExpectedObject> mutated = {};
};

struct Suite {
  // Whether any case is about policies or CRDs.
  bool needs_policies() const;

  std::string file;
  StateInput cluster;
  std::vector<Case> cases;
};

// Loads the documents of a file or folder. It fails if there are none.
using LoadDocuments = std::function<Result<std::vector<Document>>(const std::string& path)>;

// Paths in the suite are relative to its file. `cluster` supplies the settings that the suite
// omits.
Result<Suite> read_suite(const Manifest& manifest, const StateInput& cluster,
                         const LoadDocuments& load);

}  // namespace usher::suite
