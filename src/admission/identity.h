#pragma once

#include <string>
#include <string_view>

#include "usher/state.h"

namespace usher::admission {

// Equal for two documents that describe one object: the same group, kind, namespace and name.
std::string identity_of(const Document& document, const State& state,
                        std::string_view default_namespace);

}  // namespace usher::admission
