#include "cli/options/lookup_options.h"

#include "base/go_format.h"
#include "base/os/environment.h"
#include "base/os/read_file.h"
#include "formats/image_reference.h"

namespace usher::cli {
namespace {

constexpr int kLongestLookupSeconds = 3600;

}  // namespace

void LookupOptions::add_flags(Flags& flags) {
  flags.insert(
      flags.end(),
      {{"--cosign-registry", &registries_, "HOST",
        "Look up cosign signatures of images under [http://]HOST[:PORT][/PATH]; repeatable"},
       {"--cosign-repository", &repository_, "NAME",
        "Also look for them in this listed repository (default: $COSIGN_REPOSITORY)"},
       {"--lookup-timeout", &timeout_seconds_, "SECONDS",
        "For one look-up with its retries (default: 10)"},
       {"--lookup-ca", &ca_file_, "FILE",
        "Certificate authorities that look-ups trust, in place of the system's"}});
}

Result<> LookupOptions::check() const {
  if (timeout_seconds_ >= 1 && timeout_seconds_ <= kLongestLookupSeconds) return {};
  return failure("--lookup-timeout takes 1 to {} seconds", kLongestLookupSeconds);
}

Result<registry::LookupOptions> LookupOptions::settings() const {
  if (const Result<> checked = check(); !checked) return checked.error();
  const Result<std::string> ca = ca_file_.empty() ? std::string() : read_file(ca_file_);
  if (!ca) return ca.error();
  if (!ca_file_.empty() && ca->find("-----BEGIN") == std::string::npos) {
    return Diagnostic{"--lookup-ca needs certificates in PEM form", ca_file_};
  }
  return registry::LookupOptions{.http = net::make_http_client({.ca_pem = *ca}),
                                 .timeout = std::chrono::seconds(timeout_seconds_)};
}

Result<Sources> LookupOptions::cosign_sources(std::string_view also_listed) const {
  std::vector<std::string> listed = registries_;
  if (!also_listed.empty()) listed.emplace_back(also_listed);
  if (listed.empty()) {
    return repository_.empty() ? Result<Sources>(Sources())
                               : failure("--cosign-repository needs --cosign-registry");
  }
  const Result<registry::LookupOptions> options = settings();
  if (!options) return options.error();
  const std::string other(repository_.empty() ? environment_variable("COSIGN_REPOSITORY")
                                              : repository_);
  if (const auto parts = formats::parse_image_reference(other);
      !other.empty() && (!parts || parts->repository != other)) {
    return failure("the repository of signatures, {}, is not HOST/PATH", go::quote(other));
  }
  Sources sources;
  for (const std::string& repository : {other, std::string()}) {
    const auto source =
        registry::make_cosign_source(listed, registry::stored_credentials(), *options, repository);
    if (!source) return failure("--cosign-registry: {}", source.error().message);
    sources.push_back(*source);
    if (repository.empty()) break;
  }
  return sources;
}

}  // namespace usher::cli
