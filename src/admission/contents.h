#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "admission/applied_namespaces.h"
#include "base/text.h"
#include "image/policy_set.h"
#include "kube/catalog.h"
#include "kube/cluster_facts.h"
#include "kube/rbac.h"
#include "policy/policy_set.h"
#include "policy/reader.h"
#include "schema/validators.h"
#include "usher/state.h"

namespace usher::admission {

// All that State::build() makes of its input. Immutable afterwards.
struct Stored {
  explicit Stored(kubecel::Version version) : libraries(version) {}

  // Built on first use, since few policies ask.
  const kube::Rbac& rbac() const {
    std::call_once(rbac_built_, [this] { rbac_.emplace(rbac_objects); });
    return *rbac_;
  }

  // What the values below borrow from.
  std::vector<ManifestPtr> manifests;
  Arena arena;

  policy::Libraries libraries;
  kube::Catalog catalog;
  kube::ClusterFacts facts;
  StringMap<Value> namespaces;
  std::vector<Value> rbac_objects;
  std::map<policy::ParamKind, policy::ParamSet> params;
  policy::PolicySet policies;
  bool typed = false;
  std::shared_ptr<const image::PolicySet> image_policy;

 private:
  mutable std::once_flag rbac_built_;
  mutable std::optional<kube::Rbac> rbac_;
};

// Unix seconds.
int64_t current_time();

// The server's message and usher's hint, at the line of the field at fault.
Diagnostic refusal_as_diagnostic(const Manifest& manifest, const kube::Refusal& refusal);

// A notice, if the Namespace asks for checks of Pods that usher does not make.
std::optional<std::string> pod_security_notice(Value namespace_object);

}  // namespace usher::admission

// The stored state, and over it the Namespaces and CRDs of the manifests so far.
struct usher::State::Contents : policy::Cluster {
  virtual ~Contents() = default;

  Value find_namespace(std::string_view name, Arena& arena) const override;
  const policy::ParamSet* find_params(const policy::ParamKind& kind) const override;
  const kube::Authorizer& authorizer() const override { return stored->rbac(); }

  // Null unless policies are to read typed objects.
  const kube::Catalog* policy_schemas() const { return stored->typed ? catalog.get() : nullptr; }

  std::shared_ptr<const admission::Stored> stored;
  std::shared_ptr<const kube::Catalog> catalog;
  std::shared_ptr<const schema::Validators> validators;
  admission::AppliedNamespaces applied_namespaces;
};
