#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace usher::net {

// An http or https URL. Only plain ones are read (no user, no odd characters), so that libcurl
// cannot take one for another host than the checks made here did.
struct Url {
  bool is_https = true;
  std::string host;  // In lower case; an IPv6 address has its brackets.
  int port = 443;
  std::string target = "/";  // The path and the query.

  // "https://host", with the port unless it is the usual one.
  std::string origin() const;
  std::string to_string() const { return origin() + target; }
  // For messages: a query may hold a secret.
  std::string without_query() const { return origin() + target.substr(0, target.find('?')); }
  bool is_loopback() const;

  // Where a Location or Link header of a reply to this URL leads.
  std::optional<Url> resolve(std::string_view reference) const;

  void add_query(std::string_view name, std::string_view value);
};

std::optional<Url> parse_url(std::string_view text);

// Escapes all but letters, digits and "-._~".
std::string percent_encode(std::string_view text);

}  // namespace usher::net
