#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "usher/attestations.h"

namespace usher::registry {

// All empty for a registry that the user has not logged in to.
struct Credentials {
  bool operator==(const Credentials&) const = default;

  std::string basic;           // "USER:PASSWORD"
  std::string identity_token;  // OAuth's refresh token.
  std::string registry_token;  // A bearer token for the registry itself.
};

// Asked only once a registry, named as "HOST[:PORT]", has wanted credentials.
using CredentialStore = std::function<Result<Credentials>(std::string_view host, Deadline)>;

// From the text of Docker's config.json; runs the credential helper that it names, if any.
Result<Credentials> credentials_in_config(std::string_view config, std::string_view host,
                                          Deadline deadline);

// The first for the host in $DOCKER_AUTH_CONFIG, Docker's config.json and Podman's auth.json. The
// files are read anew each time.
CredentialStore stored_credentials();

// "docker.io" for each of Docker Hub's names; any other host in lower case.
std::string canonical_host(std::string_view host);

}  // namespace usher::registry
