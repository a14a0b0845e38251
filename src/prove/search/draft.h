#pragma once

#include <optional>
#include <span>

#include "document/path.h"
#include "prove/example.h"
#include "prove/logic/evaluator.h"
#include "prove/scenario.h"

// A draft is an example in the making: a map that has each input of the request under its name,
// and under "state" a list of further objects for the cluster.
namespace usher::prove {

// From the leaves' values. What no leaf speaks of is left out.
Value draft_from(const Scenario& scenario, const Assignment& leaves, Arena& arena);

// `has_namespace` tells whether the cluster has a namespace already.
Example example_from(const Scenario& scenario, Value draft,
                     const std::function<bool(std::string_view)>& has_namespace);

// Where in a draft a leaf lies.
Path path_of(Term leaf, const Assignment& leaves);

// Null if it is not known.
const kube::Schema* schema_at(const Scenario& scenario, std::span<const PathStep> path);

// None if there is nothing at that place.
std::optional<Value> value_at(Value root, std::span<const PathStep> path);

// A copy with the value put there, or with none the place taken out. Maps on the way are made.
Value with_value_at(Value root, std::span<const PathStep> path, std::optional<Value> value,
                    Arena& arena);

}  // namespace usher::prove
