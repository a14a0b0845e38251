#pragma once

#include <vector>

#include "kube/catalog.h"
#include "policy/reader.h"
#include "usher/lint.h"

namespace usher::policy {

// What the controller manager writes to the policy's status.typeChecking. `with_sound_fields` are
// the expressions known to read only fields that exist, so that a warning of another is mistaken.
std::vector<TypeWarning> type_check(const Policy& policy, const kube::Catalog& catalog,
                                    const Libraries& libraries,
                                    std::span<const Expression* const> with_sound_fields);

}  // namespace usher::policy
