#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "document/builder.h"
#include "lsp/findings.h"

namespace usher::lsp {

// The Language Server Protocol, with no input or output of its own.
class Server {
 public:
  using Send = std::function<void(std::string_view body)>;

  Server(Project& project, Send send)
      : project_(project), workspace_(project), send_(std::move(send)) {}

  void receive(std::string_view body);

  // Examines one buffer that has changed, or whose state has; false if there is none. Call it only
  // while no message waits, so that text which is already out of date is skipped.
  bool catch_up();

  // Set once the client has said `exit`: whether it asked for a shutdown first.
  std::optional<bool> ending() const { return ending_; }

 private:
  std::optional<Value> answer(std::string_view method, Value params);
  void notice(std::string_view method, Value params);
  Value initialize(Value params);
  Value assist(std::string_view method, Value params, const std::string& path);
  Value code_actions(Value params, const std::string& path);

  void mark_stale(const std::string& path, bool with_others);
  void publish(const std::string& path);
  void send_diagnostics(std::string_view uri, Value diagnostics);
  Value as_diagnostic(const Finding& finding, const Text& text);
  void send(MapBuilder& message);
  Value text(std::string_view string) { return Value::string(arena_, string); }

  Project& project_;
  Workspace workspace_;
  Send send_;
  Arena arena_;
  std::vector<std::string> stale_;  // The most urgent last.
  std::map<std::string, std::vector<Finding>> findings_;
  bool is_shut_down_ = false;
  std::optional<bool> ending_;
};

}  // namespace usher::lsp
