#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/text.h"
#include "image/policy/policy_set.h"
#include "kube/api/catalog.h"
#include "kube/object_store.h"
#include "kube/rbac/rbac.h"
#include "kyverno/rules.h"
#include "policy/match/policy_set.h"
#include "policy/reader.h"
#include "schema/validators.h"
#include "usher/state.h"

namespace usher::admission {

struct Applied;

// What to make of a namespace that is nowhere defined.
enum class UndefinedNamespace : uint8_t {
  kUnknown,  // It exists, with labels that usher does not know.
  kPlain,    // It exists, with no labels of its own.
  kAbsent,   // The state is a whole snapshot, so it does not exist.
};

// All that State::build() makes of its input. Immutable afterwards.
struct Stored {
  explicit Stored(const kube::Release& of_release)
      : release(of_release), libraries({release.minor()}), catalog(release) {}

  bool judges_images() const { return image_policy || !image_rules.policies.all().empty(); }

  // Built on first use, since few policies ask.
  const kube::Rbac& rbac() const {
    std::call_once(rbac_built_, [this] { rbac_.emplace(rbac_objects, release); });
    return *rbac_;
  }

  // What the values below borrow from.
  std::vector<ManifestPtr> manifests;
  Arena arena;

  kube::Release release;
  policy::Libraries libraries;
  kube::Catalog catalog;
  kube::ObjectStore objects;
  std::vector<Value> rbac_objects;
  bool has_read_objects = false;  // In either of those two.
  std::map<policy::ParamKind, policy::ParamSet> params;
  policy::PolicySet policies;
  // For each of those, the sets of labels that would bring a namespace under it.
  std::vector<std::vector<Value>> selected_labels;
  policy::PolicySet mutating_policies;
  std::vector<std::vector<Value>> labels_for_mutation;  // As `selected_labels`.
  // Whether any policy selects namespaces by their labels, or reads `namespaceObject`.
  bool reads_namespaces = false;
  // The first policy or binding, if none is in force.
  ManifestPtr idle_policy;
  std::string_view default_namespace;
  bool typed = false;
  UndefinedNamespace undefined_namespace = UndefinedNamespace::kUnknown;
  std::shared_ptr<const image::PolicySet> image_policy;
  kyverno::Rules image_rules;
  std::vector<std::vector<Value>> labels_for_image_rules;  // As `selected_labels`.

 private:
  mutable std::once_flag rbac_built_;
  mutable std::optional<kube::Rbac> rbac_;
};

// Unix seconds.
int64_t current_time();

// The server's message and usher's hint, at the line of the field at fault.
Diagnostic refusal_as_diagnostic(const Manifest& manifest, const kube::Refusal& refusal);

}  // namespace usher::admission

// The stored state, and over it what counts of a change.
struct usher::StateContents : policy::Cluster {
  virtual ~StateContents() = default;

  Value find_namespace(std::string_view name, Arena& arena) const override;
  const policy::ParamSet* find_params(const policy::ParamKind& kind) const override;
  const kube::Authorizer& authorizer() const override { return stored->rbac(); }
  const kube::ClusterObjects& objects() const override { return *all_objects; }
  bool is_complete() const override {
    return stored->undefined_namespace == admission::UndefinedNamespace::kAbsent;
  }

  // Null unless policies are to read typed objects.
  const kube::Catalog* policy_schemas() const { return stored->typed ? catalog.get() : nullptr; }

  std::shared_ptr<const admission::Stored> stored;
  std::shared_ptr<const admission::Applied> applied;  // Null before any change.
  const kube::ClusterObjects* all_objects = nullptr;  // Belongs to one of those two.
  std::shared_ptr<const kube::Catalog> catalog;
  // Where the kind of the judged object is found: `catalog`, or another definition of its CRD.
  std::shared_ptr<const kube::Catalog> object_catalog;
  std::shared_ptr<const schema::Validators> validators;
};

namespace usher {

// A public State is a handle on its contents. Other modules go through admission/inspect.h.
struct StateAccess {
  static const StateContents& contents(const State& state) { return *state.contents_; }
  static State state(std::shared_ptr<const StateContents> contents) {
    return State(std::move(contents));
  }
};

}  // namespace usher

namespace usher::admission {

inline const StateContents& contents_of(const State& state) { return StateAccess::contents(state); }

}  // namespace usher::admission
