#include "registry/oci_client.h"

#include <algorithm>

#include "base/base64.h"
#include "base/go_format.h"
#include "formats/image_reference.h"

namespace usher::registry {
namespace {

constexpr size_t kAuthorizationCacheBytes = size_t{1} << 20;
constexpr std::chrono::seconds kUsualTokenLifetime(60);
constexpr std::chrono::seconds kLongestTokenLifetime(3600);

// Without this a registry says that an OCI manifest does not exist.
constexpr std::string_view kAcceptedTypes =
    "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, "
    "application/vnd.docker.distribution.manifest.v2+json, "
    "application/vnd.docker.distribution.manifest.list.v2+json, */*";

// Registries whose token service is known to be on another host.
constexpr std::pair<std::string_view, std::string_view> kTokenServices[] = {
    {"docker.io", "https://auth.docker.io"},
    {"registry.gitlab.com", "https://gitlab.com"},
};

net::HttpRequest token_request(net::Url realm, const Repository& repository,
                               const Challenge& challenge, const Credentials& credentials) {
  // The scope is usher's own, whatever the challenge suggests: it never needs more than to pull.
  const std::string scope = fmt::format("repository:{}:pull", repository.path);
  if (!credentials.identity_token.empty()) {
    return {.url = std::move(realm),
            .method = "POST",
            .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
            .body = fmt::format(
                "grant_type=refresh_token&client_id=usher&service={}&scope={}&refresh_token={}",
                net::percent_encode(challenge.service), net::percent_encode(scope),
                net::percent_encode(credentials.identity_token))};
  }
  net::HttpRequest request{.url = std::move(realm)};
  if (!challenge.service.empty()) request.url.add_query("service", challenge.service);
  request.url.add_query("scope", scope);
  if (!credentials.basic.empty()) {
    request.headers.push_back({"Authorization", "Basic " + base64::encode(credentials.basic)});
  }
  return request;
}

}  // namespace

Result<ListedRegistry> parse_listed_registry(std::string_view text) {
  const bool has_scheme = text.find("://") != text.npos;
  std::optional<net::Url> url =
      net::parse_url(fmt::format("{}{}", has_scheme ? "" : "https://", text));
  if (url) {
    std::string_view name = has_scheme ? text.substr(text.find("://") + 3) : text;
    if (name.ends_with('/')) name.remove_suffix(1);
    const std::string probe = fmt::format("{}/image", name);
    if (const auto reference = formats::parse_image_reference(probe);
        reference && !reference->host.empty()) {
      ListedRegistry listed{
          canonical_host(reference->host), *url,
          std::string(name.substr(std::min(name.size(), reference->host.size() + 1)))};
      if (listed.host == "docker.io") listed.url.host = "registry-1.docker.io";
      return listed;
    }
  }
  return failure("{} is not [http://]HOST[:PORT][/PATH]", go::quote(text));
}

net::Url Repository::url(std::string_view rest) const {
  net::Url url = registry->url;
  url.target = fmt::format("/v2/{}/{}", path, rest);
  return url;
}

OciClient::OciClient(std::vector<ListedRegistry> listed, CredentialStore credentials,
                     LookupOptions options)
    : listed_(std::move(listed)),
      credentials_(std::move(credentials)),
      options_(std::move(options)),
      authorizations_(kAuthorizationCacheBytes) {}

std::optional<Repository> OciClient::locate(std::string_view repository) const {
  const std::optional<formats::ImageReference> reference =
      formats::parse_image_reference(repository);
  if (!reference) return std::nullopt;
  const std::string host = canonical_host(reference->host);
  std::string path(reference->path);
  if (host == "docker.io" && !contains(path, '/')) path.insert(0, "library/");
  for (const ListedRegistry& listed : listed_) {
    if (listed.host == host &&
        (listed.path.empty() || (path + "/").starts_with(listed.path + "/"))) {
      return Repository{&listed, path};
    }
  }
  return std::nullopt;
}

Result<Fetched> OciClient::get(const Repository& repository, const net::Url& url, Deadline deadline,
                               size_t most_bytes) const {
  const auto send = [&](const std::string& authorization) {
    net::HttpRequest request{.url = url,
                             .headers = {{"Accept", std::string(kAcceptedTypes)}},
                             .deadline = deadline,
                             .max_reply_bytes = most_bytes};
    if (!authorization.empty()) request.headers.push_back({"Authorization", authorization});
    return fetch(options_, std::move(request));
  };
  Result<Fetched> reply = send(authorizations_.peek(repository.name()).value_or(""));
  // A host that the registry redirected to has no claim on its credentials.
  if (!reply || reply->status != 401 || reply->url.origin() != url.origin()) return reply;

  if (const std::optional<Challenge> challenge = find_challenge(*reply)) {
    const Result<Authorization> authorization = authorize(repository, *challenge, deadline);
    if (!authorization) return authorization.error();
    if (!authorization->value.empty()) {
      reply = send(authorization->value);
      if (!reply || reply->status != 401) {
        authorizations_.put(repository.name(), *authorization);
        return reply;
      }
    }
  }
  return failure("{}; check the credentials for {} in Docker's config.json",
                 reply->refusal().message, repository.registry->host);
}

Result<OciClient::Authorization> OciClient::authorize(const Repository& repository,
                                                      const Challenge& challenge,
                                                      Deadline deadline) const {
  const Result<Credentials> credentials = credentials_(repository.registry->host, deadline);
  if (!credentials) return credentials.error();
  std::string header;
  if (!challenge.is_bearer) {
    if (!credentials->basic.empty()) header = "Basic " + base64::encode(credentials->basic);
  } else if (credentials->registry_token.empty()) {
    return fetch_token(repository, challenge, *credentials, deadline);
  } else {
    header = "Bearer " + credentials->registry_token;
  }
  return Authorization{header, header.size(), kUsualTokenLifetime};
}

bool OciClient::may_receive_credentials(const ListedRegistry& registry,
                                        const net::Url& realm) const {
  const std::string origin = realm.origin();
  return contains(kTokenServices,
                  std::pair<std::string_view, std::string_view>(registry.host, origin)) ||
         std::ranges::any_of(
             listed_, [&](const ListedRegistry& listed) { return listed.url.origin() == origin; });
}

Result<OciClient::Authorization> OciClient::fetch_token(const Repository& repository,
                                                        const Challenge& challenge,
                                                        const Credentials& credentials,
                                                        Deadline deadline) const {
  const ListedRegistry& registry = *repository.registry;
  const std::optional<net::Url> realm = net::parse_url(challenge.realm);
  if (!realm || !may_follow(registry.url, *realm)) {
    return failure("{} names a token service that is malformed or has no TLS: {}", registry.host,
                   go::quote(challenge.realm));
  }
  const bool has_credentials = !credentials.basic.empty() || !credentials.identity_token.empty();
  const bool withheld = has_credentials && !may_receive_credentials(registry, *realm);
  net::HttpRequest request =
      token_request(*realm, repository, challenge, withheld ? Credentials() : credentials);
  request.deadline = deadline;
  request.max_reply_bytes = kLargestRegistryReply;
  const Result<Fetched> reply = fetch(options_, std::move(request));
  if (!reply) return reply.error();
  if (!reply->is_success()) {
    return failure("{} gave no token: {}{}", registry.host, reply->refusal().message,
                   withheld ? "; that host is not listed, so it was sent no credentials" : "");
  }

  Arena arena;
  const Result<Value> json = reply->json(arena);
  if (!json) return json.error();
  std::string_view token = (*json)["token"].text();
  if (token.empty()) token = (*json)["access_token"].text();
  if (token.empty()) return failure("{}: the reply has no token", realm->without_query());
  const Value seconds = (*json)["expires_in"];
  const auto lifetime =
      seconds.is_int() && seconds.as_int() > 0
          ? std::min(std::chrono::seconds(seconds.as_int()), kLongestTokenLifetime)
          : kUsualTokenLifetime;
  return Authorization{fmt::format("Bearer {}", token), token.size(), lifetime};
}

}  // namespace usher::registry
