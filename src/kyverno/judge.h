#pragma once

#include "kyverno/rules.h"
#include "policy/explain/places.h"
#include "policy/findings.h"
#include "policy/phase.h"
#include "usher/request.h"

namespace usher::kyverno {

// How the API server's refusals name Kyverno's webhook, before "-fail" or "-ignore".
inline constexpr std::string_view kWebhookName = "ivpol.validate.kyverno.svc";

struct JudgeOptions {
  policy::Origin origin = {};
  policy::Observer* observer = nullptr;
  bool is_audit = false;
  bool hides_secrets = false;
  // If set, only this policy's findings are kept.
  std::optional<std::string_view> only = {};
  // If set, it receives the binding of each policy that applies.
  std::vector<const policy::Binding*>* matched = nullptr;
};

// Runs the policies on a request, and adds what they say to the findings. Throws LimitExceeded.
void judge(const Rules& rules, const kube::AdmissionRequest& request,
           const policy::Cluster& cluster, const Request& asked, const JudgeOptions& options,
           Arena& arena, policy::Findings& findings);

}  // namespace usher::kyverno
