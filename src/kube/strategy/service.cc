// A Service's defaults, and its addresses and ports. A cluster whose ranges are not known has IPv4,
// and IPv6 only for a Service that insists.

#include "kube/strategy/service.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/ip_address.h"
#include "kube/decode/defaults.h"
#include "kube/edit.h"
#include "kube/strategy/strategy.h"

namespace usher::kube {
namespace {

template <typename Spec>
bool allocates_node_ports(const Spec& spec) {
  return spec["type"].text() == "NodePort" ||
         (spec["type"].text() == "LoadBalancer" && spec["allocateLoadBalancerNodePorts"].is_true());
}

// For clients that know only `clusterIP`, the list follows it unless the request changes the list.
void follow_cluster_ip(MapBuilder& spec, Value old) {
  if (same_value(spec["clusterIP"], old["clusterIP"])) {
    inherit_fields(spec, old, {"clusterIPs"});
  } else if (same_value(spec["clusterIPs"], old["clusterIPs"])) {
    spec.erase("clusterIPs");
    if (spec.find("clusterIP")) append(spec, "clusterIPs", spec["clusterIP"]);
  }
}

void release_second_family(MapBuilder& spec, Value old) {
  if (spec["ipFamilyPolicy"].text() != "SingleStack") return;
  for (Key list : {"clusterIPs", "ipFamilies"}) {
    if (spec[list].size() > 1 && same_value(spec[list], old[list])) {
      spec.set(list, Value::list(spec[list].items().first(1)));
    }
  }
}

void choose_ip_families(MapBuilder& spec, const Write& write) {
  const std::span<const Value> ranges = write.request.service_ranges.items();
  const bool headless = spec["clusterIP"].text() == "None";
  const std::span<const Value> addresses = spec["clusterIPs"].items();
  for (size_t i = spec["ipFamilies"].size(); !headless && i < std::min<size_t>(addresses.size(), 2);
       ++i) {
    append(spec, "ipFamilies", str(ip_family_of(addresses[i])));
  }
  if (!spec.find("ipFamilies")) {
    append(spec, "ipFamilies", str(ranges.empty() ? "IPv4" : ip_family_of(ranges[0])));
  }

  const std::string_view policy = spec["ipFamilyPolicy"].text();
  const bool may_have_both =
      suits_any_family(spec) ||
      (ranges.size() > 1 && !keeps_preferred_families(spec, write.old["spec"])) ||
      (ranges.empty() && policy == "RequireDualStack");
  const bool both = may_have_both && policy != "SingleStack";
  if (both && spec["ipFamilies"].size() == 1) {
    const bool v4_first = spec["ipFamilies"].items()[0].text() == "IPv4";
    append(spec, "ipFamilies", str(v4_first ? "IPv6" : "IPv4"));
  }
}

void allocate_cluster_ips(MapBuilder& spec, const Write& write) {
  release_second_family(spec, write.old["spec"]);
  choose_ip_families(spec, write);
  if (spec["clusterIP"].text() == "None") return;
  const uint64_t host = 256 + write.placeholders.number(65'000);
  const std::span<const Value> families = spec["ipFamilies"].items();
  for (size_t i = spec["clusterIPs"].size(); i < std::min<size_t>(families.size(), 2); ++i) {
    const std::string address = families[i].text() == "IPv6"
                                    ? fmt::format("fd00:10:96::{:x}", host)
                                    : fmt::format("10.96.{}.{}", host / 256, host % 256);
    append(spec, "clusterIPs", Value::string(write.arena, address));
  }
  set_default(spec, "clusterIP", spec["clusterIPs"].items()[0]);
}

template <typename Spec>
std::set<int64_t> node_ports_of(const Spec& spec) {
  std::set<int64_t> taken;
  for (Value port : spec["ports"].items()) taken.insert(int_or_zero(port["nodePort"]));
  taken.erase(0);
  return taken;
}

void allocate_node_ports(MapBuilder& spec, const Write& write) {
  if (!has_node_ports(spec["type"])) return;
  constexpr int64_t kFirst = 30'000;
  constexpr int64_t kCount = 2768;
  std::set<int64_t> taken = node_ports_of(spec);
  taken.insert(int_or_zero(spec["healthCheckNodePort"]));
  auto offset = static_cast<int64_t>(write.placeholders.number(kCount));
  auto next_free = [&] {
    do {
      offset = (offset + 1) % kCount;
    } while (taken.size() < kCount && taken.contains(kFirst + offset));
    return Value::integer(kFirst + offset);
  };

  if (allocates_node_ports(spec)) {
    // On CREATE, a port's TCP and UDP share one node port.
    std::map<int64_t, Value> by_port;
    for (Value port : spec["ports"].items()) {
      if (port.find("nodePort")) by_port.emplace(port["port"].as_int(), port["nodePort"]);
    }
    edit_each(spec, "ports", [&](MapBuilder& port) {
      if (port.find("nodePort")) return;
      Value& shared = by_port[port["port"].as_int()];
      if (shared.is_null() || !write.old.is_null()) shared = next_free();
      port.add("nodePort", shared);
    });
  }
  if (has_health_check(spec)) set_default(spec, "healthCheckNodePort", next_free());
}

void keep_node_ports(MapBuilder& spec, Value old) {
  if (has_health_check(spec)) inherit_fields(spec, old, {"healthCheckNodePort"});
  if (!allocates_node_ports(spec) || !allocates_node_ports(old)) return;
  const std::set<int64_t> taken = node_ports_of(spec);
  std::map<std::string_view, Value> by_name;
  for (Value port : old["ports"].items()) by_name[port["name"].text()] = port;
  edit_each(spec, "ports", [&](MapBuilder& port) {
    const Value before = by_name[port["name"].text()];
    if (!taken.contains(int_or_zero(before["nodePort"]))) {
      inherit_fields(port, before, {"nodePort"});
    }
  });
}

// What the old type needed and the new one does not is dropped, unless the update changes it.
void drop_leftovers(MapBuilder& spec, Value old) {
  auto drop_unchanged = [&](std::initializer_list<Key> fields) {
    for (Key field : fields) {
      if (same_value(spec[field], old[field])) spec.erase(field);
    }
  };
  if (!has_cluster_ip(spec["type"])) {
    if (same_value(spec["clusterIP"], old["clusterIP"]) &&
        same_value(spec["clusterIPs"], old["clusterIPs"])) {
      spec.erase("clusterIP").erase("clusterIPs");
    }
    drop_unchanged({"ipFamilies", "ipFamilyPolicy"});
  }
  if (spec["type"].text() != "LoadBalancer") {
    drop_unchanged({"allocateLoadBalancerNodePorts", "loadBalancerClass"});
  }
  if (!has_health_check(spec)) drop_unchanged({"healthCheckNodePort"});
  if (!is_reached_from_outside(spec)) drop_unchanged({"externalTrafficPolicy"});
  if (has_node_ports(old["type"]) && !has_node_ports(spec["type"]) &&
      std::ranges::includes(node_ports_of(old), node_ports_of(spec))) {
    edit_each(spec, "ports", [](MapBuilder& port) { port.erase("nodePort"); });
  }
}

void allocate(MapBuilder& spec, const Write& write) {
  if (!has_cluster_ip(spec["type"])) return;
  allocate_cluster_ips(spec, write);
  allocate_node_ports(spec, write);
}

}  // namespace

void defaults::service(MapBuilder& service) {
  if (service["spec"]["type"].text() != "LoadBalancer") return;
  edit(service, "status", [](MapBuilder& status) {
    edit(status, "loadBalancer", [](MapBuilder& balancer) {
      edit_each(balancer, "ingress", [](MapBuilder& ingress) {
        if (ingress.find("ip")) set_default(ingress, "ipMode", str("VIP"));
      });
    });
  });
}

void defaults::service_port(MapBuilder& port) {
  const Value target = port["targetPort"];
  if (is_blank(target) || (target.is_int() && target.as_int() == 0)) {
    port.set("targetPort", port["port"]);
  }
}

void defaults::service_spec(MapBuilder& spec) {
  const std::string_view affinity = spec["sessionAffinity"].text();
  if (affinity == "None") spec.erase("sessionAffinityConfig");
  if (affinity == "ClientIP") {
    edit(spec, "sessionAffinityConfig", [](MapBuilder& config) {
      edit(config, "clientIP", [](MapBuilder& client) {
        set_default(client, "timeoutSeconds", Value::integer(10'800));
      });
    });
  }
  const std::string_view type = spec["type"].text();
  if (is_reached_from_outside(spec)) set_default(spec, "externalTrafficPolicy", str("Cluster"));
  if (type == "ClusterIP" || has_node_ports(spec["type"])) {
    set_default(spec, "internalTrafficPolicy", str("Cluster"));
  }
  if (type == "LoadBalancer") {
    set_default(spec, "allocateLoadBalancerNodePorts", Value::boolean(true));
  }
}

std::string_view ip_family_of(Value address) {
  const std::string_view text = address.text();
  const auto parsed = formats::IpAddress::parse_lenient(text.substr(0, text.find('/')));
  return parsed && !parsed->unmapped().is_v4() ? "IPv6" : "IPv4";
}

void request_addresses(MapBuilder& spec, Value old) {
  const bool needs_address = has_cluster_ip(spec["type"]);
  if (needs_address) inherit_fields(spec, old, {"clusterIP", "clusterIPs", "ipFamilyPolicy"});
  follow_cluster_ip(spec, old);
  if (!needs_address) return;
  set_default(spec, "ipFamilyPolicy",
              str(suits_any_family(spec) ? "RequireDualStack" : "SingleStack"));
}

void create_service(MapBuilder& service, Write& write) {
  edit(service, "spec", [&](MapBuilder& spec) {
    request_addresses(spec, {});
    allocate(spec, write);
  });
}

void update_service(MapBuilder& service, Write& write) {
  edit(service, "spec", [&](MapBuilder& spec) {
    request_addresses(spec, write.old["spec"]);
    keep_node_ports(spec, write.old["spec"]);
    drop_leftovers(spec, write.old["spec"]);
    allocate(spec, write);
  });
  if (service["spec"]["type"].text() != "LoadBalancer") {
    edit(service, "status",
         [](MapBuilder& status) { status.set("loadBalancer", Value::empty_map()); });
  }
}

}  // namespace usher::kube
