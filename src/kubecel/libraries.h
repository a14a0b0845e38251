#pragma once

#include "cel/library.h"

// The CEL libraries that Kubernetes adds, with their run-time costs.
namespace usher::kubecel {

const cel::Library& url_library();
const cel::Library& regex_library();
const cel::Library& list_library();
const cel::Library& includes_library();
const cel::Library& authorizer_library();
const cel::Library& authorizer_selector_library();
const cel::Library& quantity_library();
const cel::Library& ip_library();
const cel::Library& cidr_library();
const cel::Library& format_library();
const cel::Library& semver_library();

}  // namespace usher::kubecel
