// A Service against the cluster's IP families and ranges. Unless the state has the ServiceCIDR
// "kubernetes", the cluster is taken to have what the Service asks for.

#include <fmt/core.h>

#include <algorithm>

#include "kube/cluster.h"
#include "kube/strategy/service.h"
#include "validation/network/addresses.h"
#include "validation/network/network.h"

namespace usher::validation::network {
namespace {

// Null if the cluster lacks the family.
Value default_range(const Field& field, std::string_view family) {
  for (const Value range : field.run().request.service_ranges.items()) {
    if (kube::ip_family_of(range) == family) return range;
  }
  return {};
}

bool is_held_to_cluster(const Field& spec) {
  return spec.run().request.service_ranges.size() > 0 && !kube::suits_any_family(spec.value()) &&
         !kube::keeps_preferred_families(spec.value(), spec.old());
}

// No Service gets a range's first address, nor the last of an IPv4 range.
bool can_give(Value range, const formats::IpAddress& address) {
  const std::optional<formats::IpNetwork> network = network_in(range.text());
  if (!network || !network->contains(address) || address == network->address) return false;
  formats::IpAddress inverse = address;
  for (size_t i = 0; i < address.size; ++i) inverse.bytes[i] ^= 0xFF;
  return !address.is_v4() || inverse != inverse.masked(network->bits);
}

bool is_in_some_range(const Field& field, const formats::IpAddress& address) {
  const auto gives = [&address](Value range) { return can_give(range, address); };
  return std::ranges::any_of(
      field.run().cluster.objects().list(kube::StoredKind::kServiceCidr, ""),
      [&](Value ranges) { return std::ranges::any_of(ranges["spec"]["cidrs"].items(), gives); });
}

}  // namespace

void addresses_suit_cluster(const Field& spec) {
  if (!is_held_to_cluster(spec) || is_headless(spec.value())) return;
  const Field addresses = spec["clusterIPs"];
  for (size_t i = spec["ipFamilies"].size(); i < addresses.size(); ++i) {
    const std::string_view family = kube::ip_family_of(addresses.item(i).value());
    if (!default_range(spec, family).is_null()) continue;
    addresses.item(i)
        .with_value(addresses.value())
        .invalid(fmt::format("{} is not configured on this cluster", family));
  }
}

void families_suit_cluster(const Field& spec) {
  if (!is_held_to_cluster(spec)) return;
  const Field policy = spec["ipFamilyPolicy"];
  if (policy.is("RequireDualStack") && spec.run().request.service_ranges.size() < 2) {
    policy.invalid("this cluster is not configured for dual-stack services");
  }
  for (const Field& family : spec["ipFamilies"].items()) {
    if (default_range(spec, family.text()).is_null())
      family.invalid("not configured on this cluster");
  }
}

void new_addresses_are_in_range(const Field& addresses) {
  // An update that changes an address gets no new one: it is refused later.
  for (size_t i = addresses.old().size(); i < addresses.size(); ++i) {
    const Field asked = addresses.item(i);
    const Value range = default_range(asked, kube::ip_family_of(asked.value()));
    const std::optional<formats::IpAddress> address = address_in(asked.text());
    if (range.is_null() || !address || is_in_some_range(asked, *address)) continue;
    addresses.invalid(
        fmt::format("failed to allocate IP {}: the provided IP ({}) is not in the valid range. The "
                    "range of valid IPs is {}",
                    asked.text(), address->to_string(), range.text()));
    return;
  }
}

}  // namespace usher::validation::network
