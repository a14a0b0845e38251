#pragma once

#include <functional>
#include <vector>

#include "cel/compile.h"
#include "kube/catalog.h"
#include "policy/reader.h"
#include "usher/lint.h"

namespace usher::policy {

// Whether an issue that is found even with the types of run time cannot arise when the policy runs.
using IsHarmless = std::function<bool(const Expression&, const kube::Kind&, const cel::Issue&)>;

// What the controller manager writes to the policy's status.typeChecking.
std::vector<TypeWarning> type_check(const Policy& policy, const kube::Catalog& catalog,
                                    const Libraries& libraries, const IsHarmless& is_harmless);

}  // namespace usher::policy
