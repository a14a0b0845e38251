#pragma once

#include <algorithm>
#include <array>

#include "document/builder.h"
#include "kube/admission_request.h"
#include "kube/cluster_objects.h"

// What the preparation of a Service shares with its validation. A `Spec` is a Value or a
// MapBuilder.
namespace usher::kube {

inline bool has_cluster_ip(Value type) { return type.text() != "ExternalName"; }

inline bool has_node_ports(Value type) {
  return type.text() == "NodePort" || type.text() == "LoadBalancer";
}

template <typename Spec>
bool has_health_check(const Spec& spec) {
  return spec["type"].text() == "LoadBalancer" && spec["externalTrafficPolicy"].text() == "Local";
}

template <typename Spec>
bool is_reached_from_outside(const Spec& spec) {
  return has_node_ports(spec["type"]) ||
         (spec["type"].text() == "ClusterIP" && !spec["externalIPs"].is_null());
}

// Of an address or a range.
std::string_view ip_family_of(Value address);

// A headless Service without a selector may name families that the cluster lacks.
template <typename Spec>
bool suits_any_family(const Spec& spec) {
  return spec["clusterIP"].text() == "None" && spec["selector"].is_null();
}

// A Service that only prefers two families keeps those it has, whatever the cluster has now.
template <typename Spec>
bool keeps_preferred_families(const Spec& spec, Value old) {
  return old["ipFamilyPolicy"].text() == "PreferDualStack" &&
         std::ranges::all_of(std::array{"ipFamilyPolicy", "type", "clusterIPs"},
                             [&](Key field) { return same_value(spec[field], old[field]); }) &&
         (spec["ipFamilies"].is_null() || same_value(spec["ipFamilies"], old["ipFamilies"]));
}

inline void note_service_ranges(AdmissionRequest& request, const ClusterObjects& objects) {
  if (request.resource->is("", "Service"))
    request.service_ranges = objects.default_service_ranges();
}

// Fills in what the sent `spec` implies about its addresses, and allocates none. `old` is the
// stored spec, or null.
void request_addresses(MapBuilder& spec, Value old);

}  // namespace usher::kube
