#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "document/value.h"
#include "usher/lint.h"

// From the files that gcloud exports to a policy that judge.h can apply.
namespace usher::image {

// A document as it was read. Nothing of it is kept by reference.
struct Document {
  Value value;
  std::string_view file;
  int line = 1;
  std::span<const Diagnostic> duplicate_keys = {};  // One for each, with its line.
};

// Whether this is a policy, a platform policy, attestors, attestations, a Sigstore bundle or a
// trusted root, valid or not. Never true of a map with an apiVersion.
bool is_image_document(Value value);

// A policy with its attestors and attestations. Immutable, so threads may share it.
struct PolicySet;

class PolicySetBuilder {
 public:
  PolicySetBuilder();
  PolicySetBuilder(PolicySetBuilder&&) noexcept;
  PolicySetBuilder& operator=(PolicySetBuilder&&) noexcept;
  ~PolicySetBuilder();

  // Takes a document for which is_image_document() holds, and skips Sigstore's. Its faults are told
  // by build() or lint().
  void add(const Document& document);

  // The same, for a document that lint() is to report on.
  void add_for_lint(const Document& document);

  // Takes the patterns of an exported system policy in place of the built-in stand-in.
  void set_system_policy(const Document& document);

  struct Built {
    std::shared_ptr<const PolicySet> set;  // Null if there are errors, or there is no policy.
    std::vector<Diagnostic> errors;
    std::vector<Diagnostic> notices;
  };
  // Loads OpenSSL's algorithms, or librnp, only if a rule names an attestor with such a key.
  Built build() const;

  // A report for each policy, attestor and file of attestations given to add_for_lint(), in order.
  // Its kind is "BinaryAuthorizationPolicy", "Attestor" or "Attestations".
  std::vector<LintReport> lint() const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace usher::image
