#include "formats/names.h"

#include <fmt/core.h>

#include <cstdint>

#include "base/byte_scan.h"
#include "base/text.h"
#include "formats/wording.h"

namespace usher::formats {
namespace {

constexpr size_t kLongestLabel = 63;
constexpr size_t kLongestSubdomain = 253;

enum class Use : uint8_t { kInLabel, kElsewhere };

// The doubled spaces are the server's.
constexpr std::string_view kNotDns1123Label =
    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and "
    "must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used "
    "for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
constexpr std::string_view kNotDns1123Subdomain =
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or "
    "'.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used "
    "for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
constexpr std::string_view kNotDns1035Label =
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an "
    "alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', "
    "regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
constexpr std::string_view kNotNamePart =
    "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an "
    "alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for "
    "validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
constexpr std::string_view kNotLabelValue =
    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', "
    "and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or "
    "'12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

// For find_byte_where().
constexpr auto kIsNotOfDnsLabel = [](auto c) {
  return ((c < 'a') | (c > 'z')) & ((c < '0') | (c > '9')) & (c != '-');
};
constexpr auto kIsNotOfNamePart = [](auto c) {
  return kIsNotOfDnsLabel(c) & ((c < 'A') | (c > 'Z')) & (c != '_') & (c != '.');
};

bool has_dns_label_shape(std::string_view text) {
  return !text.empty() && text.front() != '-' && text.back() != '-' &&
         find_byte_where(text, kIsNotOfDnsLabel) == text.size();
}

bool has_subdomain_shape(std::string_view text) {
  const auto is_edge = [](char c) { return c != '.' && c != '-'; };
  if (text.empty() || !is_edge(text.front()) || !is_edge(text.back())) return false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_lower(text[at]) || is_digit(text[at]) || text[at] == '-') continue;
    if (text[at] != '.' || !is_edge(text[at - 1]) || !is_edge(text[at + 1])) return false;
  }
  return true;
}

bool has_name_part_shape(std::string_view text) {
  const auto is_edge = [](char c) { return is_letter(c) || is_digit(c); };
  return !text.empty() && is_edge(text.front()) && is_edge(text.back()) &&
         find_byte_where(text, kIsNotOfNamePart) == text.size();
}

[[gnu::cold, gnu::noinline]] NameFaults word_faults(std::string_view text, size_t longest,
                                                    bool has_shape, std::string_view shape_fault,
                                                    Use use) {
  NameFaults faults;
  if (text.size() > longest) {
    faults.push_back(
        fmt::format("must be no more than {} {}", longest,
                    use == Use::kInLabel ? wording().label_length_unit : "characters"));
  }
  if (!has_shape) faults.emplace_back(shape_fault);
  return faults;
}

NameFaults length_and_shape_faults(std::string_view text, size_t longest, bool has_shape,
                                   std::string_view shape_fault, Use use = Use::kElsewhere) {
  if (has_shape && text.size() <= longest) return {};
  return word_faults(text, longest, has_shape, shape_fault, use);
}

NameFaults subdomain_faults(std::string_view name, Use use) {
  return length_and_shape_faults(name, kLongestSubdomain, has_subdomain_shape(name),
                                 kNotDns1123Subdomain, use);
}

}  // namespace

[[gnu::flatten]] NameFaults dns1123_label_faults(std::string_view name) {
  const bool has_shape = has_dns_label_shape(name);
  return length_and_shape_faults(
      name, kLongestLabel, has_shape,
      !has_shape && has_subdomain_shape(name) ? "must not contain dots" : kNotDns1123Label);
}

NameFaults dns1123_subdomain_faults(std::string_view name) {
  return subdomain_faults(name, Use::kElsewhere);
}

NameFaults dns1035_label_faults(std::string_view name) {
  return length_and_shape_faults(name, kLongestLabel,
                                 has_dns_label_shape(name) && is_lower(name[0]), kNotDns1035Label);
}

NameFaults qualified_name_faults(std::string_view name) {
  const size_t slash = name.find('/');
  const std::string_view part = name.substr(slash + 1);
  if (part.size() <= kLongestLabel && has_name_part_shape(part) &&
      (slash == std::string_view::npos ||
       (slash <= kLongestSubdomain && has_subdomain_shape(name.substr(0, slash))))) {
    return {};
  }
  if (slash != std::string_view::npos && contains(name.substr(slash + 1), '/')) {
    return {
        fmt::format("{} {} with an optional DNS subdomain prefix and '/' (e.g. "
                    "'example.com/MyName')",
                    wording().label_key, kNotNamePart)};
  }
  NameFaults faults;
  if (slash == 0) {
    faults.emplace_back("prefix part must be non-empty");
  } else if (slash != std::string_view::npos) {
    for (const std::string& fault : subdomain_faults(name.substr(0, slash), Use::kInLabel)) {
      faults.push_back("prefix part " + fault);
    }
  }
  if (slash != std::string_view::npos) name.remove_prefix(slash + 1);
  if (name.empty()) faults.emplace_back("name part must be non-empty");
  for (const std::string& fault : length_and_shape_faults(
           name, kLongestLabel, has_name_part_shape(name), kNotNamePart, Use::kInLabel)) {
    faults.push_back("name part " + fault);
  }
  return faults;
}

[[gnu::flatten]] NameFaults label_value_faults(std::string_view value) {
  return length_and_shape_faults(value, kLongestLabel, value.empty() || has_name_part_shape(value),
                                 kNotLabelValue, Use::kInLabel);
}

NameFaults path_segment_faults(std::string_view name) {
  if (name == "." || name == "..") return {fmt::format("may not be '{}'", name)};
  return path_segment_prefix_faults(name);
}

NameFaults path_segment_prefix_faults(std::string_view prefix) {
  NameFaults faults;
  for (const char forbidden : {'/', '%'}) {
    if (contains(prefix, forbidden)) {
      faults.push_back(fmt::format("may not contain '{}'", forbidden));
    }
  }
  return faults;
}

std::string mask_trailing_dash(std::string_view prefix) {
  if (prefix.size() < 2 || prefix.back() != '-') return std::string(prefix);
  // The server drops the byte before the dash too.
  return std::string(prefix.substr(0, prefix.size() - 2)) + 'a';
}

}  // namespace usher::formats
