#pragma once

#include "advice/fact.h"
#include "advice/scenario.h"

namespace usher::advice {

// Whether a valid object of the scenario is known to be able to lack this field or key.
bool may_be_absent(const InputPart& parent, std::string_view name, const Scenario& scenario);

// Whether having one field of this struct may imply having or lacking another.
bool has_linked_fields(const InputPart& parent);

}  // namespace usher::advice
