// The language server: the input as a stream of messages, and as a buffer with a NUL for the
// cursor.

#include "document/json_writer.h"
#include "document/parse.h"
#include "lsp/framing.h"
#include "lsp/server.h"
#include "support.h"

namespace usher::fuzz {
namespace {

struct EmptyProject final : lsp::Project {
  void set_root(const std::string& /*folder*/) override {}
  Settings read_settings() override { return {}; }
  std::string stamp_without(const Texts& /*files*/) const override { return "unchanged"; }
  std::optional<StateInput> read_state(const Texts& /*unsaved*/, const std::string& /*left_out*/,
                                       std::vector<Diagnostic>& /*errors*/) const override {
    return StateInput();
  }
};

}  // namespace

void try_input(std::string_view input) {
  EmptyProject project;
  size_t replies = 0;
  lsp::Server server(project, [&](std::string_view body) {
    Arena arena;
    const Result<Value> message = parse_json(arena, body);
    require(message && (*message)["error"]["code"].as_int() != -32603,
            "each message is JSON, and no internal error");
    replies += message->find("result") ? 1 : 0;
  });
  lsp::Framing framing;
  framing.add(input);
  for (auto body = framing.next(); body && *body; body = framing.next()) server.receive(**body);

  const auto [before, after] = halves(input);
  const std::string params = fmt::format(
      R"({{"textDocument": {{"uri": "a", "text": {0}}}, "position": {{"line": {1}, "character": {2}}},
          "range": {{"start": {{"line": 0}}, "end": {{"line": 9999}}}}}})",
      to_json(Value::string(fmt::format("{}{}", before, after))), std::ranges::count(before, '\n'),
      before.size() - (before.rfind('\n') + 1));
  server.receive(fmt::format(R"({{"method": "textDocument/didOpen", "params": {}}})", params));
  replies = 0;
  for (const char* method : {"completion", "hover", "definition", "codeAction"}) {
    server.receive(
        fmt::format(R"({{"id": 1, "method": "textDocument/{}", "params": {}}})", method, params));
  }
  require(replies == 4, "each request is answered");
}

}  // namespace usher::fuzz
