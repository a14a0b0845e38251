#pragma once

#include "advice/advice.h"

namespace usher::advice {

// Adds `never-matches` for each part of a rule that names served resources and still takes no
// request. `field` is the key under `spec` that the matcher was read from.
void advise_on_rules(const Manifest& manifest, std::string_view field,
                     const policy::Matcher& matcher, const kube::Catalog& catalog,
                     std::vector<Advice>& advice);

}  // namespace usher::advice
