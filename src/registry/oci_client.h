#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/cache.h"
#include "registry/challenge.h"
#include "registry/fetch.h"

namespace usher::registry {

inline constexpr size_t kLargestRegistryReply = size_t{1} << 20;

// A registry that the user has listed, or a part of one.
struct ListedRegistry {
  std::string host;  // As canonical_host() gives it.
  net::Url url;      // Where its API is.
  std::string path;  // Empty for all of it.
};

// From "[http://]HOST[:PORT][/PATH]".
Result<ListedRegistry> parse_listed_registry(std::string_view text);

struct Repository {
  const ListedRegistry* registry;
  std::string path;

  std::string name() const { return registry->host + "/" + path; }
  // For `rest` such as "manifests/TAG".
  net::Url url(std::string_view rest) const;
};

// Reads from the listed registries, and logs in where one asks for it. Thread-safe.
class OciClient {
 public:
  OciClient(std::vector<ListedRegistry> listed, CredentialStore credentials, LookupOptions options);

  // Nothing if an image's repository lies under no listed registry.
  std::optional<Repository> locate(std::string_view repository) const;

  // Any reply but a refusal of the credentials is returned as it is. `url` is in the registry.
  Result<Fetched> get(const Repository& repository, const net::Url& url, Deadline deadline,
                      size_t most_bytes = kLargestRegistryReply) const;

 private:
  // The value of an Authorization header; empty if there is nothing to offer.
  using Authorization = Cache<std::string>::Loaded;

  Result<Authorization> authorize(const Repository& repository, const Challenge& challenge,
                                  Deadline deadline) const;
  Result<Authorization> fetch_token(const Repository& repository, const Challenge& challenge,
                                    const Credentials& credentials, Deadline deadline) const;
  bool may_receive_credentials(const ListedRegistry& registry, const net::Url& realm) const;

  std::vector<ListedRegistry> listed_;
  CredentialStore credentials_;
  LookupOptions options_;
  mutable Cache<std::string> authorizations_;  // By repository.
};

}  // namespace usher::registry
