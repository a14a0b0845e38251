#pragma once

#include "image/policy/policy_set.h"
#include "kube/api/catalog.h"
#include "policy/match/policy_set.h"
#include "policy/reader.h"
#include "usher/state.h"

// What usher's own front ends may read of a State. All of it lives as long as the state does.
namespace usher::admission {

const policy::PolicySet& policies_of(const State& state);
const policy::PolicySet& mutating_policies_of(const State& state);
const policy::PolicySet& image_validating_policies_of(const State& state);
// Binary Authorization's; null if there is none.
const image::PolicySet* image_policy_of(const State& state);
const kube::Catalog& catalog_of(const State& state);
// The N of the Kubernetes 1.N that it was built for.
int minor_of(const State& state);
const policy::Libraries& libraries_of(const State& state);
// Its objects, parameters and authorizer.
const policy::Cluster& cluster_of(const State& state);

// Whether admission reads any of the documents that it was built from.
bool holds_anything(const State& state);

// Whether it has an image policy, or a policy with a binding. A CRD does not count.
bool enforces_policies(const State& state);

}  // namespace usher::admission
