#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "net/http_client.h"

namespace usher::cluster {

// A program that prints an ExecCredential.
struct ExecPlugin {
  std::string api_version;
  std::vector<std::string> arguments;
  std::vector<std::pair<std::string, std::string>> environment = {};
  std::string install_hint = {};
  std::string interactive_mode = {};
  std::string cluster_info = {};  // JSON for `spec.cluster`, if the plugin asks for it.
};

// Where an API server is, and who usher is there. Files are read again while usher runs, since
// their contents rotate.
struct Connection {
  net::Url server;  // Its path, if any, is put before every request's.
  net::HttpOptions http = {};
  std::string ca_file = {};
  std::string certificate_file = {};
  std::string key_file = {};

  std::string authorization = {};  // The header's value.
  std::string token_file = {};
  std::optional<ExecPlugin> exec = {};
  std::vector<net::Header> impersonation = {};
};

}  // namespace usher::cluster
