#include "validation/network/addresses.h"

#include <fmt/core.h>

#include "base/go_format.h"

namespace usher::validation::network {
namespace {

using formats::IpAddress;
using formats::IpNetwork;

bool has_host_bits(const IpNetwork& cidr) { return cidr.address != cidr.address.masked(cidr.bits); }

// These two return null if there is no fault.
const char* ip_fault(std::string_view text, bool is_strict) {
  if (!address_in(text)) return "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)";
  if (!is_strict) return nullptr;
  const Result<IpAddress> address = IpAddress::parse(text);
  if (!address) return "must not have leading 0s";
  return address->is_mapped_v4() ? "must not be an IPv4-mapped IPv6 address" : nullptr;
}

const char* cidr_fault(std::string_view text, bool is_strict) {
  if (!network_in(text)) return "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)";
  if (!is_strict) return nullptr;
  const Result<IpNetwork> cidr = IpNetwork::parse(text);
  if (!cidr) return "must not have leading 0s in IP or prefix length";
  if (cidr->address.is_mapped_v4()) return "must not have an IPv4-mapped IPv6 address";
  return has_host_bits(*cidr) ? "must not have bits set beyond the prefix length" : nullptr;
}

formats::NameFaults form_faults(std::string_view text, const std::string& canonical) {
  if (text == canonical) return {};
  return {fmt::format("must be in canonical form ({})", go::quote(canonical))};
}

bool is_list_item(const Field& field) { return field.path().is_index(); }

bool was_stored(const Field& field) {
  if (!field.run().is_update() || !field.is_filled()) return false;
  ListSearch& lists = field.run().lists;
  const Field& around = field.parent();
  if (is_list_item(field)) return lists.find(around.old(), "", field.value()).has_value();
  if (!is_list_item(around)) return field.text() == field.old().text();
  return lists.find(around.parent().old(), field.name(), field.value()).has_value();
}

// `what` is "IP address" or "CIDR value".
void warn_of_non_standard(const Field& field, std::string_view what, const std::string& standard) {
  const std::string_view fate = field.release().minor() >= 36
                                    ? "is invalid"
                                    : "will be considered invalid in a future Kubernetes release";
  field.warn(fmt::format("non-standard {} {} {}: use {}", what, go::quote(field.text()), fate,
                         go::quote(standard)));
}

void warn_of_ipv6_form(const Field& field, std::string_view what, const std::string& canonical) {
  if (field.text() == canonical) return;
  field.warn(fmt::format("IPv6 {} {} should be in RFC 5952 canonical format ({})", what,
                         go::quote(field.text()), go::quote(canonical)));
}

constexpr int kFirstWithSharedWarnings = 33;

// `what` is "address" or "prefix".
template <typename Parsed>
void warn_in_early_words(const Field& field, std::string_view what) {
  const Result<Parsed> parsed = Parsed::parse(field.text());
  if (!parsed) {
    field.warn(
        fmt::format("IP {} was accepted, but will be invalid in a future Kubernetes release: {}",
                    what, parsed.error().message));
  } else if (const std::string canonical = parsed->to_string(); canonical != field.text()) {
    field.warn(
        fmt::format("IPv6 {} {} is not in RFC 5952 canonical format ({}), which may cause "
                    "controller apply-loops",
                    what, go::quote(field.text()), go::quote(canonical)));
  }
}

}  // namespace

std::optional<IpAddress> address_in(std::string_view text) {
  // Host names come here too, and a failure to parse has a message to format.
  if (text.find_first_not_of("0123456789.:abcdefABCDEF") != std::string_view::npos)
    return std::nullopt;
  const Result<IpAddress> address = IpAddress::parse_lenient(text);
  return address ? std::optional(address->unmapped()) : std::nullopt;
}

std::optional<IpNetwork> network_in(std::string_view text) {
  constexpr int kBitsBeforeMappedV4 = 96;
  const Result<IpNetwork> cidr = IpNetwork::parse_lenient(text);
  if (!cidr) return std::nullopt;
  const IpAddress first = cidr->address.masked(cidr->bits);
  return IpNetwork{first.unmapped(), cidr->bits - (first.is_mapped_v4() ? kBitsBeforeMappedV4 : 0)};
}

void new_legacy_ip(const Field& field) {
  const bool is_strict = field.release().has("StrictIPCIDRValidation");
  if (const char* fault = ip_fault(field.text(), is_strict)) field.invalid(fault);
}

void new_legacy_cidr(const Field& field) {
  const bool is_strict = field.release().has("StrictIPCIDRValidation");
  if (const char* fault = cidr_fault(field.text(), is_strict)) field.invalid(fault);
}

void legacy_ip(const Field& field) {
  if (!was_stored(field)) new_legacy_ip(field);
}

void legacy_cidr(const Field& field) {
  if (!was_stored(field)) new_legacy_cidr(field);
}

formats::NameFaults canonical_ip_faults(std::string_view text) {
  if (const char* fault = ip_fault(text, true)) return {fault};
  return form_faults(text, address_in(text)->to_string());
}

formats::NameFaults canonical_cidr_faults(std::string_view text) {
  if (const char* fault = cidr_fault(text, true)) return {fault};
  return form_faults(text, network_in(text)->to_string());
}

void endpoint_ip(const Field& field) {
  const std::optional<IpAddress> address = address_in(field.text());
  if (!address) {
    field.invalid("must be a valid IP address");
  } else if (address->is_unspecified()) {
    field.invalid(fmt::format("may not be unspecified ({})", field.text()));
  } else if (address->is_loopback()) {
    field.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)");
  } else if (address->is_link_local_unicast()) {
    field.invalid("may not be in the link-local range (169.254.0.0/16, fe80::/10)");
  } else if (address->is_link_local_multicast()) {
    field.invalid("may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)");
  }
}

void warn_of_ip(const Field& field) {
  if (field.release().minor() < kFirstWithSharedWarnings) {
    return warn_in_early_words<IpAddress>(field, "address");
  }
  const std::optional<IpAddress> address = address_in(field.text());
  if (!address) return;
  if (ip_fault(field.text(), true)) {
    warn_of_non_standard(field, "IP address", address->to_string());
  } else if (!address->is_v4()) {
    warn_of_ipv6_form(field, "address", address->to_string());
  }
}

void warn_of_cidr(const Field& field) {
  if (field.release().minor() < kFirstWithSharedWarnings) {
    return warn_in_early_words<IpNetwork>(field, "prefix");
  }
  const Result<IpNetwork> written = IpNetwork::parse_lenient(field.text());
  if (!written) return;
  const IpNetwork meant = *network_in(field.text());
  if (has_host_bits(*written)) {
    const IpNetwork host = {written->address.unmapped(), 8 * written->address.size};
    field.warn(fmt::format("CIDR value {} is ambiguous in this context (should be {} or {}?)",
                           go::quote(field.text()), go::quote(meant.to_string()),
                           go::quote(host.to_string())));
  }
  if (!IpNetwork::parse(field.text()) || written->address.is_mapped_v4()) {
    warn_of_non_standard(field, "CIDR value", meant.to_string());
  } else if (!has_host_bits(*written) && !meant.address.is_v4()) {
    warn_of_ipv6_form(field, "CIDR value", meant.to_string());
  }
}

}  // namespace usher::validation::network
