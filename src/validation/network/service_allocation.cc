// What the server checks as it gives a Service its addresses and node ports. Like a dry run, this
// accepts a node port outside the cluster's range. Nor does it know what other Services have
// taken.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "kube/edit.h"
#include "kube/strategy/service.h"
#include "validation/network/addresses.h"
#include "validation/network/network.h"

namespace usher::validation::network {
namespace {

constexpr std::string_view kPortIsTaken = "provided port is already allocated";

bool starts_with_cluster_ip(const Field& addresses) {
  return addresses.item(0).text() == addresses.parent()["clusterIP"].text();
}

void cluster_ip_syntax(const Field& addresses) {
  for (const Field& address : addresses.items()) {
    if (address.index() > 0 || !address.is("None")) {
      legacy_ip(address);
    } else if (addresses.size() > 1) {
      addresses.invalid("'None' must be the first and only value");
    }
  }
}

bool is_ipv6(Value address) { return kube::ip_family_of(address) == "IPv6"; }

void cluster_ips(const Field& addresses) {
  const bool are_readable = addresses.check(cluster_ip_syntax);
  if (addresses.size() > 2) addresses.invalid("may only hold up to 2 values");
  if (!are_readable || is_headless(addresses.parent().value())) return;

  const std::span<const Value> all = addresses.value().items();
  if (all.size() > 1 && (std::ranges::all_of(all, is_ipv6) || std::ranges::none_of(all, is_ipv6))) {
    addresses.invalid("may specify no more than one IP for each IP family");
  }
  const std::span<const Value> families = addresses.parent().value()["ipFamilies"].items();
  for (size_t i = 0; i < std::min(all.size(), families.size()); ++i) {
    if (families[i].text() != (is_ipv6(all[i]) ? "IPv4" : "IPv6")) continue;
    addresses.item(i).invalid(fmt::format("expected an {} value as indicated by `ipFamilies[{}]`",
                                          families[i].text(), i));
  }
}

constexpr Rule kIpFamily[] = {{"", one_of("IPv4 IPv6")}, {"", unique}};

constexpr Rule kAddressFields[] = {
    {"clusterIPs", if_filled, where_not("clusterIP"),
     invalid("must be empty when `clusterIP` is not specified")},
    {"clusterIPs", if_filled, where("clusterIP"),
     must(starts_with_cluster_ip, "first value must match `clusterIP`")},
    {"ipFamilies", each, kIpFamily},
    {"ipFamilyPolicy", one_of("PreferDualStack RequireDualStack SingleStack")},
    {"clusterIPs", if_filled, cluster_ips},
};

void policy_suits(const Field& list, std::string_view one, std::string_view several) {
  const Field policy = list.parent()["ipFamilyPolicy"];
  if (!policy.is("SingleStack")) {
    if (!list.is_filled() || list.size() >= list.old().size()) return;
    policy.invalid(fmt::format("must be 'SingleStack' to release the secondary {}", one));
  } else if (list.size() == 2 && !same_value(list.value(), list.old())) {
    policy.invalid(fmt::format(
        "must be 'RequireDualStack' or 'PreferDualStack' when multiple {} are specified", several));
  }
}

void requested_addresses(const Field& spec) {
  if (!spec.check(kAddressFields)) return;
  policy_suits(spec["clusterIPs"], "cluster IP", "cluster IPs");
  policy_suits(spec["ipFamilies"], "IP family", "IP families");
  addresses_suit_cluster(spec);
}

void refuse_internally(const Field& field, std::string_view reason, std::string message) {
  field.run().refusal = {500, reason, std::move(message), field.path().steps()};
}

// Each of these adds the Service's node ports to `taken`, and stops at the first clash.

bool take_new_node_ports(const Field& ports, std::set<int64_t>& taken) {
  // A port's TCP and UDP may share a node port.
  std::map<int64_t, int64_t> first_by_port;
  for (const Field& port : ports.items()) {
    const Field node_port = port["nodePort"];
    if (!node_port.is_filled()) continue;
    const auto [first, is_first] = first_by_port.emplace(port["port"].number(), node_port.number());
    if (taken.insert(node_port.number()).second) continue;
    if (!is_first && first->second == node_port.number()) continue;
    node_port.invalid(kPortIsTaken);
    return false;
  }
  return true;
}

bool take_changed_node_ports(const Field& ports, std::set<int64_t>& taken) {
  for (const Value port : ports.old().items()) taken.insert(kube::int_or_zero(port["nodePort"]));
  const int64_t of_health_check = kube::int_or_zero(ports.parent().old()["healthCheckNodePort"]);
  std::set<std::pair<int64_t, std::string_view>> seen;
  for (const Field& port : ports.items()) {
    const Field node_port = port["nodePort"];
    if (!node_port.is_filled()) continue;
    if (node_port.number() == of_health_check) {
      node_port.invalid(kPortIsTaken);
      return false;
    }
    if (!seen.emplace(node_port.number(), port["protocol"].text()).second) {
      refuse_internally(node_port, "",
                        fmt::format("duplicate nodePort: {{{} {}}}", port["protocol"].text(),
                                    node_port.number()));
      return false;
    }
    taken.insert(node_port.number());
  }
  return true;
}

void node_ports(const Field& spec) {
  std::set<int64_t> taken;
  const auto take = spec.run().is_update() ? take_changed_node_ports : take_new_node_ports;
  if (!take(spec["ports"], taken)) return;
  const Field port = spec["healthCheckNodePort"];
  const bool is_new = kube::has_health_check(spec.value()) && !kube::has_health_check(spec.old());
  if (!is_new || !taken.contains(port.number())) return;
  refuse_internally(
      port, "InternalError",
      fmt::format(
          "Internal error occurred: failed to allocate requested HealthCheck NodePort {}: {}",
          port.number(), kPortIsTaken));
}

void allocation(const Field& spec) {
  const Value type = spec.value()["type"];
  if (!kube::has_cluster_ip(type)) return;
  MapBuilder requested(spec.arena(), spec.run().sent["spec"], 4);
  kube::request_addresses(requested, spec.old());
  const Field as_requested = spec.with_value(requested.build());
  if (!as_requested.check(requested_addresses) || !spec.check(families_suit_cluster) ||
      !as_requested["clusterIPs"].check(new_addresses_are_in_range)) {
    return;
  }
  if (kube::has_node_ports(type)) node_ports(spec);
}

// The items that an update may not change: all of them, or the first if their number changes.
std::vector<size_t> changed_items(const Field& list) {
  const std::span<const Value> now = list.value().items();
  const std::span<const Value> before = list.old().items();
  const size_t fixed =
      now.size() == before.size() ? now.size() : std::min<size_t>({now.size(), before.size(), 1});
  std::vector<size_t> changed;
  for (size_t i = 0; i < fixed; ++i) {
    if (now[i].text() != before[i].text()) changed.push_back(i);
  }
  return changed;
}

}  // namespace

bool is_headless(Value spec) {
  const std::span<const Value> addresses = spec["clusterIPs"].items();
  return addresses.size() == 1 && addresses[0].text() == "None";
}

bool can_allocate(const Field& service) {
  Run& run = service.run();
  kube::FieldErrors of_metadata = std::exchange(run.errors, {});
  if (!service["spec"].check(allocation) || run.refusal) return false;
  run.errors = std::move(of_metadata);
  return true;
}

void keeps_cluster_ips(const Field& spec) {
  constexpr std::string_view kFixed = "may not change once set";
  if (!kube::has_cluster_ip(spec.value()["type"])) return;
  const Field addresses = spec["clusterIPs"];
  for (const size_t i : changed_items(addresses)) {
    addresses.item(i).with_value(addresses.value()).invalid(kFixed);
  }
  const Field families = spec["ipFamilies"];
  if (is_headless(spec.value()) || is_headless(spec.old()) || changed_items(families).empty())
    return;
  // The server prints the addresses if the number of families changes.
  const Field& shown = families.size() == families.old().size() ? families : addresses;
  families.item(0).with_value(shown.value()).invalid(kFixed);
}

}  // namespace usher::validation::network
