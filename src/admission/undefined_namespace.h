#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "admission/state/contents.h"
#include "policy/validating/dispatch.h"
#include "usher/request.h"

// usher judges an object in a namespace that is nowhere defined as if that had no labels. Here it
// finds out whether this guess is all that lets the object through.
namespace usher::admission {

// For Stored::selected_labels. Equal sets are one value.
std::vector<std::vector<Value>> find_selected_labels(const policy::PolicySet& policies,
                                                     Arena& arena);

// For a request that the policies admit: an error that names the policy and the label, if other
// labels could get it denied.
// The `known` violations hold whatever the labels are, and so raise no doubt.
std::optional<Violation> doubt_namespace(const StateContents& state,
                                         const kube::AdmissionRequest& request,
                                         const Request& asked, std::span<const Violation> known,
                                         Arena& arena, Arena& scratch);

// The same for labels that would bring the request under a mutating policy. `passes_in` takes it
// through the whole chain in a supposed cluster.
std::optional<Violation> doubt_mutations(
    const StateContents& state, const kube::AdmissionRequest& request,
    const std::function<bool(const policy::Cluster&)>& passes_in, Arena& arena);

// For a mutating webhook: why its patch might be another under other labels or annotations.
std::optional<std::string> doubt_patch(
    const StateContents& state, const kube::AdmissionRequest& request,
    const std::function<bool(const policy::Cluster&)>& is_same_in, Arena& arena);

}  // namespace usher::admission
