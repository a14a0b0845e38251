#include <fmt/core.h>

#include <map>
#include <vector>

#include "base/go_format.h"
#include "base/limit.h"
#include "base/text.h"
#include "document/builder.h"
#include "validation/network/addresses.h"
#include "validation/node_labels.h"
#include "validation/pod/parts.h"
#include "validation/pod/pod.h"
#include "validation/resources.h"
#include "validation/storage/volumes.h"
#include "validation/unrolled.h"

namespace usher::validation::pod {
namespace {

void warn_of_selected_label(const Field& entry) {
  const std::string_view advice = node_label_deprecation(entry.release(), entry.name());
  if (!advice.empty()) entry.warn(advice);
}

void warn_of_label_value(const Field& value) {
  for (const std::string& fault : formats::label_value_faults(value.text())) {
    value.warn(concatenate({value.text(), " is invalid, ", fault}));
  }
}

constexpr Rule kNodeTermWarnings[] = {{"matchExpressions", each, at("key"), warn_of_node_label}};

constexpr Rule kPreferredExpressionWarnings[] = {
    {"key", warn_of_node_label},
    {"values", since(33), each, warn_of_label_value},
};
constexpr Rule kPreferenceWarnings[] = {{"matchExpressions", each, kPreferredExpressionWarnings}};

constexpr Rule kNodeAffinityWarnings[] = {
    {"requiredDuringSchedulingIgnoredDuringExecution", if_set, warn_of_node_selector},
    {"preferredDuringSchedulingIgnoredDuringExecution", each, at("preference"),
     kPreferenceWarnings},
};

constexpr Rule kNullSelectorWarning[] = {
    {"labelSelector", if_unset, warn("a null labelSelector results in matching no pod")},
};

constexpr Rule kSpreadWarnings[] = {{"topologyKey", warn_of_node_label},
                                    {"", kNullSelectorWarning}};

constexpr Rule kPodAffinityWarnings[] = {
    {"requiredDuringSchedulingIgnoredDuringExecution", each, kNullSelectorWarning},
    {"preferredDuringSchedulingIgnoredDuringExecution", each, at("podAffinityTerm"),
     kNullSelectorWarning},
};

void warn_of_repeat(const Field& field) {
  if (!field.is_repeat()) return;
  field.warn(concatenate({"duplicate ", field.name(), " ", go::quote(field.text())}));
}

void warn_of_fractional_bytes(const Field& entry) {
  if (entry.name() != "memory" && entry.name() != "ephemeral-storage") return;
  if (!is_fractional(entry)) return;
  entry.warn(fmt::format("fractional byte value {} is invalid, must be an integer",
                         go::quote(entry.text())));
}

// A variable may be defined again in order to extend it, as in "$(PATH):/bin".
void warn_of_hidden_variable(const Field& variable) {
  const Field name = variable["name"];
  if (!name.is_repeat()) return;
  const std::string reference = concatenate({"$(", name.text(), ")"});
  const std::string_view value = variable["value"].text();
  if (value != reference && value.find(reference) != std::string_view::npos) return;
  variable.warn(
      fmt::format("hides previous definition of {}, which may be dropped when using apply",
                  go::quote(name.text())));
}

constexpr Rule kResourceWarnings[] = {
    {"limits", each_value, warn_of_fractional_bytes},
    {"requests", each_value, warn_of_fractional_bytes},
};

constexpr Rule kContainerWarnings[] = {
    {"resources", kResourceWarnings},
    {"env", each, warn_of_hidden_variable},
};

// How two definitions of one port and protocol get in each other's way; empty if they do not.
std::string_view port_clash(Value a, Value b) {
  const bool same_host_port = same_value(a["hostPort"], b["hostPort"]);
  if (same_host_port && same_value(a["hostIP"], b["hostIP"])) return "duplicate";
  if (!a.find("hostPort") || !b.find("hostPort")) return "overlapping";
  const bool one_has_address = a["hostIP"].is_null() != b["hostIP"].is_null();
  return same_host_port && one_has_address ? "dangerously ambiguous" : "";
}

void warn_of_unused_host_address(const Field& port) {
  if (!port.value().find("hostIP") || port.value().find("hostPort")) return;
  port.warn(fmt::format(
      "hostIP set without hostPort: {{Name:{} HostPort:0 ContainerPort:{} Protocol:{} HostIP:{}}}",
      port["name"].text(), port["containerPort"].number(), port["protocol"].text(),
      port["hostIP"].text()));
}

using PortList = std::span<const Field* const>;

void warn_of_clashing_ports(PortList ports) {
  // Their number grows with the square of the ports', and the server sends only the first few.
  constexpr size_t kMostWarnings = 1000;
  size_t warnings = 0;
  std::map<std::pair<int64_t, std::string_view>, std::vector<const Field*>> by_number;
  for (const Field* port : ports) {
    warn_of_unused_host_address(*port);
    if (ports.size() == 1 || warnings >= kMostWarnings) continue;
    std::vector<const Field*>& same =
        by_number[{(*port)["containerPort"].number(), (*port)["protocol"].text()}];
    if (!same.empty()) TimeLimit::check();
    for (const Field* other : same) {
      const std::string_view clash = port_clash(port->value(), other->value());
      if (clash.empty()) continue;
      port->warn(fmt::format("{} port definition with {}", clash, other->path().to_string()));
      ++warnings;
    }
    same.push_back(port);
  }
}

void warn_of_repeated_port_names(const Field& spec, PortList ports) {
  ListBuilder names(spec.arena(), ports.size());
  for (const Field* port : ports) names.push_back(port->value()["name"]);
  for (size_t i = 0; i < ports.size(); ++i) {
    const size_t first = spec.run().lists.find(names.build(), "", names[i]).value();
    if (first == i || names[i].is_null()) continue;
    ports[i]->warn(
        fmt::format("duplicate port name {0} with {1}, services and probes that select ports by "
                    "name will use {1}",
                    go::quote(names[i].text()), ports[first]->path().to_string()));
  }
}

// A quick test that holds for nearly every Pod.
bool has_few_distinct_ports(Value spec, Arena& arena) {
  constexpr size_t kMostCompared = 16;
  ArenaVector<std::pair<Value, Value>> seen(arena, kMostCompared);
  return !any_container(spec, [&](Value container) {
    return std::ranges::any_of(container["ports"].items(), [&](Value port) {
      const Value number = port["containerPort"];
      const Value name = port["name"];
      const auto is_like = [&](const auto& other) {
        return same_value(other.first, number) ||
               (name.is_string() && same_value(other.second, name));
      };
      if (seen.size() == kMostCompared || port.find("hostIP") || std::ranges::any_of(seen, is_like))
        return true;
      seen.push_back({number, name});
      return false;
    });
  });
}

void warn_of_ports(const Field& spec) {
  if (has_few_distinct_ports(spec.value(), spec.arena())) return;
  ArenaVector<const Field*> ports(spec.arena());
  for (const Key list : kContainerLists) {
    for (const Field& container : spec[list].items()) {
      for (const Field& port : container["ports"].items()) {
        ports.push_back(spec.arena().make<Field>(port));
      }
    }
  }
  warn_of_clashing_ports(ports.span());
  if (spec.release().minor() >= 33) warn_of_repeated_port_names(spec, ports.span());
}

bool is_negative(const Field& number) { return number.number() < 0; }

constexpr Rule kSchedulingWarnings[] = {
    {"nodeSelector", if_set, each_value, warn_of_selected_label},
    {"affinity", if_set, at("nodeAffinity"), kNodeAffinityWarnings},
    {"topologySpreadConstraints", each, kSpreadWarnings},
};

constexpr Rule kSpecWarnings[] = {
    {"volumes", if_set, storage::warn_of_volumes},
    {"hostAliases", each, at("ip"), warn_of_repeat},
    {"imagePullSecrets", each, at("name"), warn_of_repeat},
    {"imagePullSecrets", each, at("name"), if_empty, warn(R"(invalid empty name "")")},
    {"overhead", if_set, each_value, warn_of_fractional_bytes},
    {"", each_container<unrolled<kContainerWarnings>>},
    {"", warn_of_ports},
    {"terminationGracePeriodSeconds", when(is_negative),
     warn("must be >= 0; negative values are invalid and will be treated as 1")},
    {"affinity", if_set, at("podAffinity"), kPodAffinityWarnings},
    {"affinity", if_set, at("podAntiAffinity"), kPodAffinityWarnings},
    {"dnsConfig", since(33), at("nameservers"), each, network::warn_of_ip},
    {"hostAliases", since(33), each, at("ip"), network::warn_of_ip},
};

constexpr Rule kWarnings[] = {
    {"spec", kSchedulingWarnings},
    {"", warn_of_annotations},
    {"spec", kSpecWarnings},
};

}  // namespace

void warn_of_node_selector(const Field& selector) {
  for (const Field& term : selector["nodeSelectorTerms"].items()) term.check(kNodeTermWarnings);
}

void warn_of_pod(const Field& whole) { unrolled<kWarnings>(whole); }

void warn_of_template(const Field& pod_template) {
  warn_of_pod(pod_template);
  warn_of_apparmor_annotations(pod_template);
}

}  // namespace usher::validation::pod
