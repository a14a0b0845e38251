#pragma once

#include <functional>
#include <string>

#include "base/arena.h"
#include "document/value.h"
#include "registry/sources.h"

namespace usher::registry {

struct Fetched : net::HttpReply {
  net::Url url;  // After redirects.

  // Of a reply that was not the one wanted: the URL, the status and the server's own words.
  Diagnostic refusal() const;
  // The body, which must be a JSON object.
  Result<Value> json(Arena& arena) const;
};

// Whether a server at `from` may send usher on to `to`, by a redirect or for a token. Without TLS
// it may not leave its own host, and with TLS it may not give TLS up.
bool may_follow(const net::Url& from, const net::Url& to);

// Sends a request, three times if the failure may pass (no reply, 408, 429, 5xx). Follows a GET's
// redirects, and drops Authorization on leaving the origin. A reply that is too large is an error.
Result<Fetched> fetch(const LookupOptions& options, net::HttpRequest request);

}  // namespace usher::registry
