#pragma once

#include "document/manifest.h"
#include "policy/mutating/mutate.h"
#include "policy/validating/dispatch.h"
#include "usher/state.h"

namespace usher::admission {

// What usher's own front ends may add to a request.
struct Hooks {
  // In place of the state's parameters, namespaces and authorizer.
  const policy::Cluster* cluster = nullptr;
  policy::Observer* observer = nullptr;
  // Without, violations have no field or line, which saves evaluating each a second time.
  bool find_causes = true;
  // The manifest is an object that a server holds, of this kind: see submit_again(). Since
  // nobody knows who wrote it, Verdict::depends_on_user is filled in.
  const kube::Kind* stored_as = nullptr;
  // Some of the state's policies, in place of all.
  const policy::PolicySet* policies = nullptr;
  // With those, the name of the one ImageValidatingPolicy that counts, if any does.
  std::string_view image_validating_policy = {};
  // Of the mutating policies. If it is empty, they run by name, and other orders are tried too.
  std::span<const policy::Invocation> mutation_order = {};
  // The manifest is a test's fixture: see kube::Reply::is_sketch.
  bool is_sketch = false;
  // If set, the verdict keeps the server's words, and this learns how to hide a Secret's values.
  policy::Redactions* redactions = nullptr;
  // If set, the manifest is an AdmissionReview for the mutating policies alone. This receives their
  // changes as a JSON Patch, or nothing; it counts only if the verdict allows the request.
  std::string* patch = nullptr;
  // If set, it receives the bindings that apply to the object or its Pods, perhaps more than once.
  std::vector<const policy::Binding*>* matched_bindings = nullptr;
  bool notices_missing_crd = true;
  // A denial ends the search for worse outcomes, such as under other labels, unless this accepts
  // it.
  std::function<bool(const Verdict&)> accepts_denial = {};

  bool lets_pass(const Verdict& verdict) const {
    return verdict.passes() || (accepts_denial && accepts_denial(verdict));
  }
};

// State::admit().
Result<Verdict> judge(const State& state, const Manifest& manifest, const Request& request,
                      const Hooks& hooks = {});

struct Case {
  const Manifest& manifest;
  const Request& request;
  Hooks hooks;
};

// As judge() for each of a few objects, but quicker. All go through one stage before any starts the
// next, while that stage's code and tables are in the processor's cache.
std::vector<Result<Verdict>> judge_together(const State& state, std::span<const Case> cases);

// By the image policy alone. The verdict has no names or lines.
Verdict judge_pod_images(const State& state, Value pod, std::string_view in_namespace,
                         const Request& request);

}  // namespace usher::admission
