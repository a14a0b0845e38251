#include "validation/resources.h"

#include "base/text.h"
#include "kube/resource_amounts.h"
#include "validation/values.h"

namespace usher::validation {
namespace {

bool has_domain(std::string_view name) { return contains(name, '/'); }

bool is_standard_container_resource(std::string_view name) {
  return kube::is_compute(name) || name == "ephemeral-storage" || kube::is_huge_pages(name);
}

bool is_object_count(std::string_view name) {
  return Field::is_among(name,
                         "pods resourcequotas services replicationcontrollers secrets configmaps "
                         "persistentvolumeclaims services.nodeports services.loadbalancers");
}

Field key_of(const Field& entry) { return entry.with_value(Value::string(entry.name())); }

}  // namespace

bool is_native_resource(std::string_view name) {
  return !has_domain(name) || name.find("kubernetes.io/") != std::string_view::npos;
}

// A quota must be able to name it, with "requests." in front.
bool is_extended_resource(std::string_view name) {
  return !is_native_resource(name) && !name.starts_with("requests.") &&
         formats::qualified_name_faults(concatenate({"requests.", name})).empty();
}

bool can_overcommit(std::string_view name) {
  return is_native_resource(name) && !kube::is_huge_pages(name);
}

bool is_standard_quota_resource(std::string_view name) {
  return is_standard_container_resource(name) || is_object_count(name) ||
         name.starts_with("requests.hugepages-") ||
         Field::is_among(name,
                         "requests.cpu requests.memory requests.storage requests.ephemeral-storage "
                         "limits.cpu limits.memory limits.ephemeral-storage");
}

bool is_fractional(const Field& quantity) {
  // Decoding has made it canonical, so it has no decimal point.
  if (quantity.size() <= 8 && (quantity.text().ends_with("Mi") || quantity.text().ends_with("Gi")))
    return false;
  const formats::Quantity amount = quantity_of(quantity);
  if (const auto thousandths = amount.scaled(formats::Quantity::kMilli)) {
    return *thousandths % 1000 != 0;
  }
  // The server's count overflows, so it takes 1Ei for a fraction, though not 1E.
  const std::optional<int64_t> units = amount.scaled(0);
  const char suffix = quantity.text().back();
  return units && (amount.is_big() || is_digit(suffix) || suffix == 'k' || suffix == 'M') &&
         static_cast<int64_t>(static_cast<uint64_t>(*units) * 1000) % 1000 != 0;
}

void resource_name(const Field& entry) {
  const std::string_view name = entry.name();
  if (!key_of(entry).check(qualified_name)) return;
  if (has_domain(name) || name == "storage" || is_standard_quota_resource(name)) return;
  key_of(entry).invalid("must be a standard resource type or fully qualified");
}

void container_resource_name(const Field& entry) {
  const std::string_view name = entry.name();
  if (kube::is_compute(name)) return;
  resource_name(entry);
  if (!has_domain(name) && !is_standard_container_resource(name)) {
    key_of(entry).invalid("must be a standard resource for containers");
  } else if (!is_native_resource(name) && !is_extended_resource(name)) {
    key_of(entry).invalid("doesn't follow extended resource name standard");
  }
}

void quota_resource_name(const Field& entry) {
  resource_name(entry);
  if (!has_domain(entry.name()) && !is_standard_quota_resource(entry.name())) {
    key_of(entry).invalid("must be a standard resource for quota");
  }
}

void resource_quantity(const Field& entry) {
  non_negative_quantity(entry);
  if (kube::is_compute(entry.name())) return;
  if ((is_object_count(entry.name()) || is_extended_resource(entry.name())) &&
      is_fractional(entry)) {
    entry.invalid("must be an integer");
  }
}

}  // namespace usher::validation
