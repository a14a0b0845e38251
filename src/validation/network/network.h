#pragma once

#include "validation/rule.h"

// What the files of this folder share. A `validate_` or `warn_of_` function takes the whole object.
namespace usher::validation::network {

inline constexpr Step protocol = one_of("SCTP TCP UDP");
// Of a field of a port.
inline bool is_of_several_ports(const Field& field) { return field.parent().parent().size() > 1; }

// service.cc
void validate_service(const Field& service);
void warn_of_service(const Field& service);

// service_allocation.cc
// The checks that come before validation. A fault here hides all others, and gives false.
bool can_allocate(const Field& service);
void keeps_cluster_ips(const Field& spec);
bool is_headless(Value spec);

// service_ranges.cc
void addresses_suit_cluster(const Field& spec);  // As it was requested.
void families_suit_cluster(const Field& spec);   // As the strategy completed it.
void new_addresses_are_in_range(const Field& addresses);

// load_balancer.cc
void validate_service_status(const Field& service);
void validate_ingress_status(const Field& ingress);
void warn_of_balancer_status(const Field& object);
void not_an_ip(const Field& host);

// endpoints.cc
void validate_endpoints(const Field& endpoints);
void warn_of_endpoints(const Field& endpoints);
void validate_endpoint_slice(const Field& slice);
void warn_of_endpoint_slice(const Field& slice);

// ingress.cc
void validate_ingress(const Field& ingress);
void warn_of_ingress(const Field& ingress);
void validate_ingress_class(const Field& ingress_class);

// network_policy.cc
void validate_network_policy(const Field& policy);
void warn_of_network_policy(const Field& policy);

// ip_ranges.cc
void validate_ip_address(const Field& address);
void validate_service_cidr(const Field& range);
void validate_service_cidr_update(const Field& range);

}  // namespace usher::validation::network
