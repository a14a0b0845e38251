#include "registry/challenge.h"

#include <algorithm>

#include "base/text.h"

namespace usher::registry {
namespace {

// Each of these takes its part off the front of `rest`.
std::string_view take_until(std::string_view& rest, std::string_view stops) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(stops));
  rest.remove_prefix(taken.size());
  return taken;
}

std::string take_parameter_value(std::string_view& rest) {
  if (!rest.starts_with('"')) return std::string(take_until(rest, " \t,"));
  std::string value;
  size_t at = 1;
  for (; at < rest.size() && rest[at] != '"'; ++at) {
    if (rest[at] == '\\' && at + 1 < rest.size()) ++at;
    value += rest[at];
  }
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return value;
}

}  // namespace

std::optional<Challenge> find_challenge(const net::HttpReply& reply) {
  std::optional<Challenge> best;
  for (const net::Header& header : reply.headers) {
    if (header.name != "www-authenticate") continue;
    bool in_bearer = false;
    for (std::string_view rest = header.value; !rest.empty();) {
      const std::string word = to_lower(take_until(rest, " \t,="));
      const bool is_parameter = rest.starts_with('=');
      if (!rest.empty()) rest.remove_prefix(1);
      if (is_parameter) {
        std::string value = take_parameter_value(rest);
        if (in_bearer && word == "realm") best->realm = value;
        if (in_bearer && word == "service") best->service = value;
      } else if (!word.empty()) {
        in_bearer = word == "bearer";
        if (in_bearer || (word == "basic" && !best)) best = Challenge{.is_bearer = in_bearer};
      }
    }
  }
  return best;
}

}  // namespace usher::registry
