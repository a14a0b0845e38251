#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "net/http_client.h"
#include "registry/credentials.h"
#include "usher/attestations.h"

// The sources of attestations that use the network. Making one contacts nothing.
namespace usher::registry {

struct LookupOptions {
  std::shared_ptr<const net::HttpClient> http;
  // For one image in one source, with all its requests and retries.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  // Before the first retry; the second waits twice as long.
  std::chrono::milliseconds backoff = std::chrono::milliseconds(100);
  // How long an answer is kept. One with no attestations is kept for a sixth of this, since an
  // image is often signed just after it was refused.
  std::chrono::milliseconds cache_lifetime = std::chrono::seconds(30);
  size_t cache_bytes = size_t{4} << 20;
};

// cosign's signatures, in both its layouts. Each of `registries` is
// "[http://]HOST[:PORT][/PATH]"; an image that lies under none of them is not looked up. If
// `kept_in` names a repository, every image's signatures are looked for there.
Result<std::shared_ptr<const AttestationSource>> make_cosign_source(
    const std::vector<std::string>& registries, CredentialStore credentials,
    const LookupOptions& options, std::string_view kept_in = {});

// Gives a bearer token, or an empty text for none. It is asked at each look-up, so tokens may
// rotate.
using TokenSource = std::function<Result<std::string>()>;

// The occurrences of a Container Analysis or Grafeas server. If `endpoint` does not end in a
// version, /v1 is tried and then /v1beta1.
Result<std::shared_ptr<const AttestationSource>> make_grafeas_source(std::string_view endpoint,
                                                                     TokenSource token,
                                                                     const LookupOptions& options);

}  // namespace usher::registry
