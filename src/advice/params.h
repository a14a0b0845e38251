#pragma once

#include "advice/advice.h"

namespace usher::advice {

// Adds `no-param-ref`, `unused-param-ref` and `param-namespace`.
void advise_on_param_ref(const policy::Binding& binding, const policy::Policy& policy,
                         const kube::Catalog& catalog, std::vector<Advice>& advice);

}  // namespace usher::advice
