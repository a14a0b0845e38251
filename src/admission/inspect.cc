#include "admission/inspect.h"

#include "admission/state/contents.h"

namespace usher::admission {

const policy::PolicySet& policies_of(const State& state) {
  return contents_of(state).stored->policies;
}

const policy::PolicySet& mutating_policies_of(const State& state) {
  return contents_of(state).stored->mutating_policies;
}

const policy::PolicySet& image_validating_policies_of(const State& state) {
  return contents_of(state).stored->image_rules.policies;
}

const image::PolicySet* image_policy_of(const State& state) {
  return contents_of(state).stored->image_policy.get();
}

int minor_of(const State& state) { return contents_of(state).stored->release.named_minor(); }

const kube::Catalog& catalog_of(const State& state) { return *contents_of(state).catalog; }

const policy::Libraries& libraries_of(const State& state) {
  return contents_of(state).stored->libraries;
}

const policy::Cluster& cluster_of(const State& state) { return contents_of(state); }

bool holds_anything(const State& state) {
  const Stored& stored = *contents_of(state).stored;
  return state.has_rules() || stored.idle_policy || stored.has_read_objects;
}

bool enforces_policies(const State& state) {
  const Stored& stored = *contents_of(state).stored;
  const size_t policies = stored.policies.all().size() + stored.mutating_policies.all().size();
  return stored.judges_images() || (policies > 0 && !stored.idle_policy);
}

}  // namespace usher::admission
