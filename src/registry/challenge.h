#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/http_client.h"

namespace usher::registry {

// What a WWW-Authenticate header asks for.
struct Challenge {
  bool is_bearer = false;  // Otherwise Basic.
  std::string realm;
  std::string service;
};

// The reply's Bearer challenge, or else its Basic one.
std::optional<Challenge> find_challenge(const net::HttpReply& reply);

}  // namespace usher::registry
