#include "cli/options/image_options.h"

#include <cstdlib>
#include <filesystem>

#include "base/go_format.h"
#include "base/os/environment.h"
#include "base/os/read_file.h"
#include "base/text.h"
#include "image/policy/policy.h"
#include "registry/sources.h"

namespace usher::cli {
namespace {

registry::TokenSource grafeas_token(const std::string& file) {
  const std::string_view variable = environment_variable("USHER_GRAFEAS_TOKEN");
  return [file, fallback = std::string(variable)]() -> Result<std::string> {
    const Result<std::string> text = file.empty() ? fallback : read_file(file);
    if (!text) return text.error();
    return std::string(trim_space(*text));
  };
}

// A pipe, as from <(gcloud auth print-access-token), can be read only once.
Result<registry::TokenSource> checked_grafeas_token(const std::string& file) {
  const registry::TokenSource source = grafeas_token(file);
  Result<std::string> first = source();
  if (!first) return first.error();
  if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) return source;
  return registry::TokenSource([first] { return first; });
}

}  // namespace

void ImageOptions::add_flags(Flags& flags, StateOptions& state) {
  flags.insert(flags.end(), {{"--cluster", &cluster_, "LOCATION.NAME",
                              "The cluster, for an image policy's cluster rules"},
                             {"--trust-domain", &trust_domain_, "DOMAIN",
                              "For its Istio rules (default: PROJECT.svc.id.goog)"},
                             {"--system-policy", &state.system_image_policy, "FILE",
                              "Google's system policy, in place of the built-in stand-in"},
                             {"--grafeas", &grafeas_, "URL",
                              "Look up attestations in Container Analysis or Grafeas"},
                             {"--grafeas-token-file", &grafeas_token_file_, "FILE",
                              "Its bearer token (default: $USHER_GRAFEAS_TOKEN)"}});
  lookups_.add_flags(flags);
}

void ImageOptions::load(Request& request, Remarks& remarks) {
  // A mistyped cluster would quietly get the default rule.
  if (!cluster_.empty() && !image::is_cluster_id(cluster_)) {
    remarks.errors.push_back(failure("--cluster takes LOCATION.NAME, such as us-east1.prod, not {}",
                                     go::quote(cluster_)));
  }
  if (const Result<> made = make_sources(); !made) remarks.errors.push_back(made.error());
  request.cluster = cluster_;
  request.trust_domain = trust_domain_;
  for (const auto& source : sources_) request.attestation_sources.push_back(source.get());
}

Result<> ImageOptions::make_sources() {
  if (Result<> checked = lookups_.check(); !checked) return checked;
  if (grafeas_.empty() && !grafeas_token_file_.empty()) {
    return failure("--grafeas-token-file needs --grafeas");
  }
  if (!grafeas_.empty()) {
    const Result<registry::LookupOptions> options = lookups_.settings();
    if (!options) return options.error();
    const Result<registry::TokenSource> token = checked_grafeas_token(grafeas_token_file_);
    if (!token) return token.error();
    const auto source = registry::make_grafeas_source(grafeas_, *token, *options);
    if (!source) return failure("--grafeas: {}", source.error().message);
    sources_.push_back(*source);
  }
  const Result<Sources> registries = lookups_.cosign_sources();
  if (!registries) return registries.error();
  sources_.insert(sources_.end(), registries->begin(), registries->end());
  return {};
}

}  // namespace usher::cli
