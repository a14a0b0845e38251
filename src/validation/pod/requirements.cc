#include <fmt/core.h>

#include <set>

#include "base/go_format.h"
#include "base/limit.h"
#include "base/text.h"
#include "kube/resource_amounts.h"
#include "validation/pod/parts.h"
#include "validation/pod/pod.h"
#include "validation/resources.h"
#include "validation/values.h"

namespace usher::validation::pod {
namespace {

bool is_whole_pages(Arena& arena, std::string_view resource, Value amount) {
  const Result<formats::Quantity> page =
      formats::Quantity::parse(arena, resource.substr(resource.find('-') + 1));
  if (!page || page->sign() <= 0 || page->compare(page->rounded_up(arena, 0)) != 0) return false;
  const int64_t bytes = kube::amount_of(arena, amount).scaled(0).value_or(0);
  return bytes % page->scaled(0).value_or(INT64_MAX) == 0;
}

bool is_partial_pages(Arena& arena, std::string_view resource, Value amount) {
  return kube::is_huge_pages(resource) && !is_whole_pages(arena, resource, amount);
}

void check_whole_pages(const Field& entry) {
  if (!is_partial_pages(entry.arena(), entry.name(), entry.value())) return;
  entry.invalid(
      fmt::format("{} is not positive integer multiple of {}", entry.text(), entry.name()));
}

void check_pages_in_scope(const Field& entry) {
  if (kube::is_huge_pages(entry.name()) && !scope_of(entry).allows.partial_huge_pages) {
    check_whole_pages(entry);
  }
}

void check_request_against_limit(const Field& request) {
  const std::string_view resource = request.name();
  const Field& resources = request.parent().parent();
  const Value limit = resources.value()["limits"][resource];
  if (limit.is_null()) {
    if (can_overcommit(resource)) return;
    resources["limits"].required("Limit must be set for non overcommitable resources");
    return;
  }
  if (request.text() == limit.text()) return;
  const int order = quantity_of(request).compare(kube::amount_of(request.arena(), limit));
  if (order == 0 || (order < 0 && can_overcommit(resource))) return;
  request.unnamed().invalid(fmt::format("must be {} to {} limit of {}",
                                        can_overcommit(resource) ? "less than or equal" : "equal",
                                        resource, limit.text()));
}

void check_pages_have_compute(const Field& whole, Value limits, Value requests) {
  bool has_pages = false;
  for (const Value list : {limits, requests}) {
    if (list.find("cpu") || list.find("memory")) return;
    for (const Entry& entry : list.entries()) has_pages |= kube::is_huge_pages(entry.key.text());
  }
  if (has_pages) whole.forbidden("HugePages require cpu or memory");
}

void report_unknown_claim(const Field& name, Value declared) {
  TimeLimit::check();
  std::set<std::string_view> names;
  for (const Value claim : declared.items()) names.insert(claim["name"].text());
  names.erase("");
  name.run().errors.add(kube::ErrorType::kNotFound, name.path(),
                        concatenate({"Not found: ", go::quote(name.text()),
                                     ": must be one of the names in pod.spec.resourceClaims",
                                     names.empty() ? " which is empty" : ": ", join(names, ", ")}));
}

// A container uses a whole claim, "NAME", or some of its requests, "NAME/REQUEST".
void note_use_of_claim(const Field& name, const Field& request, std::set<std::string>& used) {
  const std::string whole(name.text());
  if (used.contains(whole)) {
    name.duplicate();
  } else if (request.is_filled()) {
    request.check(dns_label);
    const auto [part, is_new] = used.insert(concatenate({whole, "/", request.text()}));
    if (!is_new) name.with_value(Value::string(*part)).duplicate();
  } else {
    const auto part = used.lower_bound(whole + "/");
    if (part != used.end() && part->starts_with(whole + "/")) name.duplicate();
    used.insert(whole);
  }
}

void check_used_claims(const Field& claims) {
  const Value declared = scope_of(claims).spec["resourceClaims"];
  std::set<std::string> used;
  for (const Field& claim : claims.items()) {
    const Field name = claim["name"].unnamed();
    if (!name.check(required)) continue;
    note_use_of_claim(name, claim["request"], used);
    if (find_item(declared, "name", name).is_null()) report_unknown_claim(name, declared);
  }
}

void check_requirements(const Field& resources, Check check_name) {
  const Field limits = resources["limits"];
  const Field requests = resources["requests"];
  for (const Field& limit : limits.outliving_children().entries()) {
    check_name(limit);
    resource_quantity(limit);
    check_pages_in_scope(limit);
  }
  for (const Field& request : requests.outliving_children().entries()) {
    check_name(request);
    resource_quantity(request);
    check_request_against_limit(request);
    check_pages_in_scope(request);
  }
  check_pages_have_compute(resources, limits.value(), requests.value());
  if (resources.value().find("claims")) check_used_claims(resources["claims"]);
}

void check_overhead(const Field& limits, const Field& whole, Check check_pages) {
  for (const Field& limit : limits.entries()) {
    for (const Check check : {container_resource_name, resource_quantity, check_pages})
      check(limit);
  }
  check_pages_have_compute(whole, limits.value(), {});
}

void check_pod_resource_name(const Field& entry) {
  const std::string_view name = entry.name();
  if (!entry.check(resource_name) || kube::is_compute(name) || kube::is_huge_pages(name)) {
    return;
  }
  entry.with_value(Value::string(name)).unsupported("cpu hugepages- memory");
}

// `list` is the Pod's `requests` or `limits`. Of limits, only huge pages must add up.
void check_covers_containers(const Field& list) {
  Arena& arena = list.arena();
  for (const auto& [resource, needed] :
       kube::peak_of_containers(arena, scope_of(list).spec, list.name())) {
    if (list.name() == "limits" && !kube::is_huge_pages(resource)) continue;
    const Field given = list.entry(resource);
    if (!given.is_set() || needed.compare(quantity_of(given)) <= 0) continue;
    given.invalid(fmt::format("must be greater than or equal to aggregate container {} of {}",
                              list.name(), needed.text(arena)));
  }
}

void check_container_limits(const Field& pod_limits) {
  const Field& resources = pod_limits.parent();
  for (const Field& container : resources.parent()["containers"].items()) {
    for (const Field& limit : container["resources"]["limits"].entries()) {
      const Field most = pod_limits.entry(limit.name());
      if (!most.is_set() || quantity_of(limit).compare(quantity_of(most)) <= 0) continue;
      const std::string path =
          fmt::format("{}.containers[{}][{}].limits", resources.path().to_string(),
                      container.index(), limit.name());
      limit.shown_at(limit.arena().copy(path))
          .invalid(concatenate({"must be less than or equal to pod limits of ", most.text()}));
    }
  }
}

void check_pod_requirements(const Field& resources) {
  check_requirements(resources, check_pod_resource_name);
}

constexpr Rule kPodResources[] = {
    {"claims", when(is_given), forbidden("claims may not be set for Resources at pod-level")},
    {"", check_pod_requirements},
    {"requests", if_set, check_covers_containers},
    {"limits", if_set, check_covers_containers},
    {"limits", if_set, check_container_limits},
};

}  // namespace

void validate_container_resources(const Field& resources) {
  check_requirements(resources, container_resource_name);
}

void validate_pod_resources(const Field& resources) {
  resources.check(is_for_windows(scope_of(resources).spec)
                      ? forbidden("may not be set for a windows pod")
                      : kPodResources);
}

void validate_overhead(const Field& limits, const Field& whole) {
  check_overhead(limits, whole, check_whole_pages);
}

void validate_pod_overhead(const Field& overhead) {
  check_overhead(overhead.shown_as("overhead.limits"), overhead, check_pages_in_scope);
}

bool has_partial_huge_pages(Arena& arena, Value spec) {
  const auto has_partial = [&](Value list) {
    return std::ranges::any_of(list.entries(), [&](const Entry& entry) {
      return is_partial_pages(arena, entry.key.text(), entry.value);
    });
  };
  return has_partial(spec["overhead"]) || any_container(spec, [&](Value container) {
           const Value resources = container["resources"];
           return has_partial(resources["limits"]) || has_partial(resources["requests"]);
         });
}

}  // namespace usher::validation::pod
