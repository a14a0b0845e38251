#pragma once

#include <vector>

#include "kube/catalog.h"
#include "policy/reader.h"
#include "usher/lint.h"

namespace usher::policy {

// What the controller manager writes to the policy's status.typeChecking.
std::vector<TypeWarning> type_check(const Policy& policy, const kube::Catalog& catalog,
                                    const Libraries& libraries);

}  // namespace usher::policy
