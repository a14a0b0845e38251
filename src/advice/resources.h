#pragma once

#include <string_view>
#include <vector>

#include "document/manifest.h"
#include "kube/api/catalog.h"
#include "policy/match/match.h"
#include "policy/policy.h"
#include "usher/lint.h"

namespace usher::advice {

// Adds `unknown-resource` for each resource in the matcher that no served kind fits. `field` is the
// key under `spec` that the matcher was read from.
void advise_on_resources(const Manifest& manifest, std::string_view field,
                         const policy::Matcher& matcher, const kube::Catalog& catalog,
                         std::vector<Advice>& advice);

// The same for the resources that the policy asks the authorizer about.
void advise_on_access_checks(const policy::Policy& policy, const kube::Catalog& catalog,
                             std::vector<Advice>& advice);

// Adds `unserved-param-kind` if the policy's paramKind is not served. It must have one.
// `has_objects` says that there are objects of that kind.
void advise_on_param_kind(const policy::Policy& policy, const kube::Catalog& catalog,
                          bool has_objects, std::vector<Advice>& advice);

}  // namespace usher::advice
