#include "net/url.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/percent.h"
#include "base/text.h"

namespace usher::net {
namespace {

bool is_unreserved(char c) {
  return is_letter(c) || is_digit(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

bool is_plain_host(std::string_view host) {
  if (host.size() > 2 && host.starts_with('[') && host.ends_with(']')) {
    return std::ranges::all_of(host.substr(1, host.size() - 2),
                               [](char c) { return hex_value(c) >= 0 || c == ':' || c == '.'; });
  }
  return !host.empty() && std::ranges::all_of(host, is_unreserved);
}

int usual_port(bool is_https) { return is_https ? 443 : 80; }

}  // namespace

std::string Url::origin() const {
  return fmt::format("{}://{}{}", is_https ? "https" : "http", host,
                     port == usual_port(is_https) ? "" : fmt::format(":{}", port));
}

bool Url::is_loopback() const {
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}

std::optional<Url> Url::resolve(std::string_view reference) const {
  const std::string text(reference);
  if (text.empty()) return std::nullopt;
  if (const size_t end = text.find_first_of(":/?#"); end != text.npos && text[end] == ':') {
    return parse_url(text);
  }
  if (text.starts_with("//")) return parse_url((is_https ? "https:" : "http:") + text);
  if (text.starts_with('/')) return parse_url(origin() + text);
  const std::string base = without_query();
  return parse_url((text.starts_with('?') ? base : base.substr(0, base.rfind('/') + 1)) + text);
}

void Url::add_query(std::string_view name, std::string_view value) {
  target += fmt::format("{}{}={}", contains(target, '?') ? '&' : '?', percent_encode(name),
                        percent_encode(value));
}

std::optional<Url> parse_url(std::string_view text) {
  if (!std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7F && c != '\\'; })) {
    return std::nullopt;
  }
  const size_t scheme_end = text.find("://");
  const std::string scheme = to_lower(text.substr(0, scheme_end));
  if (scheme_end == text.npos || (scheme != "http" && scheme != "https")) return std::nullopt;
  text = text.substr(0, text.find('#')).substr(scheme_end + 3);

  Url url{.is_https = scheme == "https"};
  url.port = usual_port(url.is_https);
  std::string_view host = text.substr(0, text.find_first_of("/?"));
  const std::string_view target = text.substr(host.size());
  url.target = fmt::format("{}{}", target.starts_with('/') ? "" : "/", target);
  if (const size_t colon = host.rfind(':'); colon != host.npos && !host.ends_with(']')) {
    const char* end = host.data() + host.size();
    const auto [stop, error] = std::from_chars(host.data() + colon + 1, end, url.port);
    if (error != std::errc() || stop != end || url.port < 1 || url.port > 65535) {
      return std::nullopt;
    }
    host = host.substr(0, colon);
  }
  if (!is_plain_host(host)) return std::nullopt;
  url.host = to_lower(host);
  return url;
}

std::string percent_encode(std::string_view text) { return usher::percent_encode(text, "-._~"); }

}  // namespace usher::net
