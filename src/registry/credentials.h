#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "usher/attestations.h"

namespace usher::registry {

// All empty for a registry that the user has not logged in to.
struct Credentials {
  std::string basic;           // "USER:PASSWORD"
  std::string identity_token;  // OAuth's refresh token.
  std::string registry_token;  // A bearer token for the registry itself.
};

// Asked only once a registry, named as "HOST[:PORT]", has wanted credentials.
using CredentialStore = std::function<Result<Credentials>(std::string_view host, Deadline)>;

// From the text of Docker's config.json; runs the credential helper that it names, if any.
Result<Credentials> credentials_in_config(std::string_view config, std::string_view host,
                                          Deadline deadline);

// Reads $DOCKER_CONFIG/config.json, or else ~/.docker/config.json, anew each time.
CredentialStore docker_credentials();

// "docker.io" for each of Docker Hub's names; any other host in lower case.
std::string canonical_host(std::string_view host);

}  // namespace usher::registry
