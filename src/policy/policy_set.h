#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/text.h"
#include "policy/policy.h"

namespace usher::policy {

struct BoundPolicy {
  std::shared_ptr<const Policy> policy;
  std::vector<std::shared_ptr<const Binding>> bindings = {};
  // Loaded from the server's disk: it runs first, and also judges policies and bindings.
  bool is_static = false;
};

// The policies of a cluster, indexed by the resources that they name. Immutable.
class PolicySet {
 public:
  PolicySet() = default;
  // The server's order is random; here it is by name, so that answers repeat.
  explicit PolicySet(std::vector<BoundPolicy> policies);

  std::span<const BoundPolicy> all() const { return policies_; }

  struct Candidate {
    const BoundPolicy* policy;
    // Its matchConstraints take the request as it was sent, so they need not be read.
    bool is_sure;
  };
  // In order, those with a binding whose rules might match the request.
  std::span<const Candidate> candidates(const Request& request, Arena& arena) const;

 private:
  struct Listing {
    uint32_t policy;
    uint8_t verbs = 0;
    // For these verbs, every request in this version, or "*", to the resource itself matches.
    uint8_t sure_verbs = 0;
    std::string sure_version = {};
  };
  using Listings = std::vector<Listing>;

  void index(uint32_t policy, const Rule& rule);

  std::vector<BoundPolicy> policies_;
  // By group, then by resource. Either may be "*".
  StringMap<StringMap<Listings>> index_;
};

// Whether the server keeps the resource from the policy, so that none can lock the cluster up.
bool is_exempt(const kube::Kind& resource, bool policy_is_static);

}  // namespace usher::policy
