#pragma once

#include <memory>
#include <string>
#include <vector>

#include "admission/judge.h"

namespace usher::prove {

// One request, as `usher check` takes it.
struct Example {
  // Its verdict in a cluster that also has `state`. Workloads' Pods are left out.
  Result<Verdict> judge(const State& in, const admission::Hooks& hooks = {}) const;
  // The same for a text of `object` that the verdict's lines can point into.
  Result<Verdict> judge(const State& in, const Manifest& manifest, const admission::Hooks& hooks,
                        bool renders = false) const;

  bool is_review() const { return object["kind"].text() == "AdmissionReview"; }

  kube::Verb verb = kube::Verb::kCreate;
  std::string subresource = {};
  // Of a DELETE, what is deleted. An AdmissionReview if the request carries a Scale or the like.
  Value object = {};
  Value old_object = {};  // Null unless it is an UPDATE.
  Value user = {};        // As `request.userInfo`; null if anyone will do.
  bool is_dry_run = false;
  std::string namespace_name = {};
  std::vector<Value> state = {};  // Such as its Namespace.
  std::shared_ptr<const Arena> arena = {};
};

}  // namespace usher::prove
