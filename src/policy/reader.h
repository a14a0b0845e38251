#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cel/environment.h"
#include "kube/validation/field_error.h"
#include "kubecel/version.h"
#include "policy/policy.h"

namespace usher::policy {

// At v1 or an earlier version. The first two are of validating policies.
bool is_policy(const Manifest& manifest);
bool is_binding(const Manifest& manifest);
bool is_mutating_policy(const Manifest& manifest);
bool is_mutating_binding(const Manifest& manifest);

struct Rejection {
  std::string message;             // The server's.
  std::vector<Diagnostic> faults;  // The same, one by one, each at its line.
  std::vector<kube::FieldError> of_expressions = {};
};

Rejection reject(const Manifest& manifest, std::string_view name, const kube::FieldErrors& errors);

template <typename T>
struct Reading {
  std::shared_ptr<const T> value;  // Null if it is rejected.
  Rejection rejection;
  std::vector<Diagnostic> notices;
};

// The functions that expressions may call, in one release.
struct Libraries {
  explicit Libraries(kubecel::Version release);

  // Made on first use, since most states have no mutating policy.
  const cel::Environment& for_mutations(kubecel::ExpressionAge age) const;

  kubecel::Version version;
  cel::Environment for_new;
  cel::Environment for_stored;

 private:
  mutable std::once_flag made_for_mutations_;
  mutable std::vector<cel::Environment> for_mutations_;
};

// These read both kinds of policy, and validate as the server does on creation. A stored policy may
// also call functions that a new one may not yet, which draws a notice.
Reading<Policy> read_policy(ManifestPtr manifest, const Libraries& libraries,
                            kubecel::ExpressionAge age);
Reading<Binding> read_binding(ManifestPtr manifest);

// A binding of the policy's own name that enforces it everywhere with Deny.
std::shared_ptr<const Binding> bind_with_deny(const Policy& policy,
                                              std::optional<ParamRef> param_ref);

// For the two readers: decodes and defaults the manifest as v1 and checks its metadata. Null if it
// cannot be decoded, and then `rejection` says why.
Value prepare_for_reading(const Manifest& manifest, Arena& arena, kube::FieldErrors& errors,
                          Rejection& rejection, std::vector<Diagnostic>& notices);

}  // namespace usher::policy
