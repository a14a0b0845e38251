#pragma once

#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "cel/compile.h"
#include "kube/api/catalog.h"
#include "policy/policy.h"
#include "usher/lint.h"

// Findings about valid policies and bindings that will not do what they seem to. Each must be true:
// where the analysis cannot be sure, it says nothing.
namespace usher::advice {

// Tells which requests are matched by at least one policy of a set. Not thread-safe.
class PolicyReach {
 public:
  void add(const policy::Policy& policy) { policies_.push_back(&policy); }

  // Whether any policy may match an update of the resource's scale. Call it after the last add().
  bool sees_scale_of(const kube::Kind& resource) const;

 private:
  std::vector<const policy::Policy*> policies_;
  // Every policy asks, so searching each time would be quadratic.
  mutable std::map<const kube::Kind*, bool> sees_scale_;
};

struct PolicyContext {
  const kube::Catalog& catalog;
  std::span<const policy::Binding* const> bindings;  // The policy's own.
  // Whether any binding names the policy. Unlike `bindings`, this counts invalid ones.
  bool has_binding;
  const PolicyReach& all_policies;
  bool has_param_objects = false;  // Of its paramKind, among all documents.
};

struct PolicyAdvice {
  std::vector<Advice> advice;  // By line.

  // The expressions whose fields exist in every kind that they are evaluated for.
  std::vector<const policy::Expression*> with_sound_fields;
  // For each kind that the policy can see, the offsets in its expressions that can be reached.
  std::map<const kube::Kind*, std::set<std::pair<const policy::Expression*, size_t>>> reached;

  // False if its paramKind is not known to be served, or a binding leaves `params` null.
  bool has_its_params = true;

  // The type checker asks these to tell whether one of the server's warnings is mistaken. See
  // policy::RunTimeKnowledge.
  bool is_sound(const policy::Expression& expression) const;
  bool is_harmless(const policy::Expression& expression, const kube::Kind& kind,
                   const cel::Issue& issue) const;
};

PolicyAdvice advise(const policy::Policy& policy, const PolicyContext& context);

struct BindingContext {
  const kube::Catalog& catalog;
  const policy::Policy* policy;  // Null if it is missing or invalid.
  bool has_policy;
  // Whether the policy gets advice of its own. If not, advice that concerns both the policy and the
  // binding is given on the binding.
  bool policy_is_advised;
};

std::vector<Advice> advise(const policy::Binding& binding, const BindingContext& context);

}  // namespace usher::advice
