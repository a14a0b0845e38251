#include "registry/credentials.h"

#include <filesystem>

#include "base/base64.h"
#include "base/go_format.h"
#include "base/os/environment.h"
#include "base/os/read_file.h"
#include "base/os/subprocess.h"
#include "base/text.h"
#include "document/parse.h"

namespace usher::registry {
namespace {

// Docker has written its keys both as hosts and as URLs.
Value entry_for_host(Value map, std::string_view host) {
  if (const Value* exact = map.find(host)) return *exact;
  for (const Entry& entry : map.entries()) {
    std::string_view key = entry.key.text();
    if (const size_t scheme = key.find("://"); scheme != key.npos) key.remove_prefix(scheme + 3);
    if (canonical_host(key.substr(0, key.find('/'))) == host) return entry.value;
  }
  return {};
}

Result<Credentials> ask_credential_helper(std::string_view helper, std::string_view host,
                                          Deadline deadline) {
  if (contains(helper, '/')) return failure("{} is no helper's name", go::quote(helper));
  const std::string name = fmt::format("docker-credential-{}", helper);
  const Result<ProgramOutcome> outcome =
      run_program({.arguments = {name, "get"},
                   .input = std::string(host == "docker.io" ? "https://index.docker.io/v1/" : host),
                   .deadline = deadline});
  if (!outcome) return outcome.error();
  if (!outcome->succeeded) {
    if (outcome->output.starts_with("credentials not found")) return Credentials();
    return failure("{} failed for {}", name, host);
  }
  Arena arena;
  const Result<Value> json = parse_json(arena, outcome->output);
  if (!json) return failure("{} did not print JSON", name);
  const std::string_view user = (*json)["Username"].text();
  const std::string_view secret = (*json)["Secret"].text();
  if (secret.empty()) return Credentials();
  if (user == "<token>") return Credentials{.identity_token = std::string(secret)};
  return Credentials{.basic = fmt::format("{}:{}", user, secret)};
}

// Docker's, then Podman's.
std::vector<std::string> config_paths() {
  std::vector<std::string> paths;
  const auto add = [&](const char* variable, std::string_view rest) {
    const std::string_view start = environment_variable(variable);
    if (!start.empty()) paths.push_back(concatenate({start, rest}));
    return !start.empty();
  };
  if (!add("DOCKER_CONFIG", "/config.json")) add("HOME", "/.docker/config.json");
  if (!add("REGISTRY_AUTH_FILE", "")) add("XDG_RUNTIME_DIR", "/containers/auth.json");
  return paths;
}

}  // namespace

std::string canonical_host(std::string_view host) {
  std::string lower = to_lower(host);
  const bool is_hub =
      lower.empty() || lower == "index.docker.io" || lower == "registry-1.docker.io";
  return is_hub ? "docker.io" : lower;
}

Result<Credentials> credentials_in_config(std::string_view config, std::string_view host,
                                          Deadline deadline) {
  if (trim_space(config).empty()) return Credentials();
  Arena arena;
  const Result<Value> json = parse_json(arena, config);
  // The parser's own words could quote a password.
  if (!json) return Diagnostic{.message = "not valid JSON", .line = json.error().line};

  const Value own_helper = entry_for_host((*json)["credHelpers"], host);
  const Value helper = own_helper.is_string() ? own_helper : (*json)["credsStore"];
  if (!helper.text().empty()) return ask_credential_helper(helper.text(), host, deadline);

  const Value entry = entry_for_host((*json)["auths"], host);
  std::optional<std::string> basic = base64::decode_lenient(entry["auth"].text());
  if (!basic) return failure("the auth of {} is not base64", host);
  if (basic->empty() && !entry["username"].text().empty()) {
    basic = fmt::format("{}:{}", entry["username"].text(), entry["password"].text());
  }
  return Credentials{*std::move(basic), std::string(entry["identitytoken"].text()),
                     std::string(entry["registrytoken"].text())};
}

CredentialStore stored_credentials() {
  return [paths = config_paths(), given = std::string(environment_variable("DOCKER_AUTH_CONFIG"))](
             std::string_view host, Deadline deadline) -> Result<Credentials> {
    std::string origin = "$DOCKER_AUTH_CONFIG";
    Result<Credentials> found = credentials_in_config(given, host, deadline);
    for (const std::string& path : paths) {
      if (!found || *found != Credentials()) break;
      if (std::error_code ignored; !std::filesystem::exists(path, ignored)) continue;
      const Result<std::string> text = read_file(path);
      if (!text) return text.error();
      origin = path;
      found = credentials_in_config(*text, host, deadline);
    }
    if (found) return found;
    return Diagnostic{found.error().message, origin, found.error().line};
  };
}

}  // namespace usher::registry
