#include "lsp/server.h"

#include "base/text.h"
#include "base/version.h"
#include "document/json_writer.h"
#include "document/parse.h"
#include "lsp/assistance.h"

namespace usher::lsp {
namespace {

constexpr int kParseError = -32700;
constexpr int kMethodNotFound = -32601;
constexpr int kInternalError = -32603;

// Whole buffers are sent, since reading one again takes microseconds.
constexpr std::string_view kCapabilities = R"({
  "textDocumentSync": {"openClose": true, "change": 1, "save": true},
  "completionProvider": {"triggerCharacters": [".", "?"]},
  "hoverProvider": true,
  "definitionProvider": true,
  "codeActionProvider": {"codeActionKinds": ["quickfix"]}})";

}  // namespace

void Server::receive(std::string_view body) {
  arena_.reset();
  const Result<Value> message = parse_json(arena_, body);
  const Value request = message ? *message : Value();
  const std::string_view method = request["method"].text();
  MapBuilder reply(arena_);
  reply.add("id", request["id"]);
  const auto refuse = [&](int code, std::string_view cause) {
    send(reply.add("error",
                   make_map(arena_, {{"code", Value::integer(code)}, {"message", text(cause)}})));
  };
  if (!message) return refuse(kParseError, message.error().message);
  if (method.empty()) return;
  if (!request.find("id")) return notice(method, request["params"]);
  try {
    const std::optional<Value> result = answer(method, request["params"]);
    result ? send(reply.add("result", *result)) : refuse(kMethodNotFound, method);
  } catch (const std::exception& fault) {
    refuse(kInternalError, fault.what());
  }
}

void Server::send(MapBuilder& message) {
  send_(to_json(message.add("jsonrpc", text("2.0")).build()));
}

std::optional<Value> Server::answer(std::string_view method, Value params) {
  if (method == "initialize") return initialize(params);
  if (method == "shutdown") return is_shut_down_ = true, Value();
  const bool is_action = method == "textDocument/codeAction";
  if (!is_action && method != "textDocument/completion" && method != "textDocument/hover" &&
      method != "textDocument/definition") {
    return std::nullopt;
  }
  const std::string path = path_of_uri(params["textDocument"]["uri"].text());
  if (!workspace_.buffers().contains(path)) return Value();
  return is_action ? code_actions(params, path) : assist(method, params, path);
}

void Server::notice(std::string_view method, Value params) {
  const Value document = params["textDocument"];
  const std::string path = path_of_uri(document["uri"].text());
  const std::span<const Value> changes = params["contentChanges"].items();
  if (method == "exit") {
    ending_ = is_shut_down_;
  } else if (method == "textDocument/didOpen" ||
             (method == "textDocument/didChange" && !changes.empty())) {
    workspace_.put(path, document["uri"].text(),
                   (changes.empty() ? document : changes.back())["text"].text());
    mark_stale(path, workspace_.is_of_state(path));
  } else if (method == "textDocument/didClose") {
    workspace_.close(path);
    findings_.erase(path);
    send_diagnostics(document["uri"].text(), Value::list());
    mark_stale(path, workspace_.is_of_state(path));
  } else if (method == "textDocument/didSave" || method.starts_with("workspace/didChange")) {
    mark_stale(path, true);
  }
}

Value Server::initialize(Value params) {
  const Value folder = params["workspaceFolders"].items().empty()
                           ? params["rootUri"]
                           : params["workspaceFolders"].items()[0]["uri"];
  if (folder.is_string()) project_.set_root(path_of_uri(folder.text()));
  workspace_.refresh_settings();
  return make_map(
      arena_,
      {{"capabilities", *parse_json(arena_, kCapabilities)},
       {"serverInfo", make_map(arena_, {{"name", text("usher")}, {"version", text(version())}})}});
}

Value Server::assist(std::string_view method, Value params, const std::string& path) {
  const Workspace::Buffer& buffer = workspace_.buffers().at(path);
  const std::optional<Cursor> cursor =
      cursor_at(buffer.text.content(), buffer.text.offset_of(params["position"]));
  const std::optional<State>& state = workspace_.for_policies_in(path).state;
  if (!cursor || !state) return {};
  if (method.ends_with("definition")) {
    const int line = line_of_definition(*cursor);
    const Value range = buffer.text.range_of(buffer.text.range_at(line, 0, cursor->word), arena_);
    return line == 0 ? Value() : make_map(arena_, {{"uri", text(buffer.uri)}, {"range", range}});
  }
  if (method.ends_with("hover")) {
    const std::string words = describe_word(*cursor, *state);
    const Value contents = make_map(arena_, {{"kind", text("plaintext")}, {"value", text(words)}});
    return words.empty() ? Value() : make_map(arena_, {{"contents", contents}});
  }
  ListBuilder items(arena_);
  for (const auto& [label, sort, detail] : complete(*cursor, *state)) {
    const bool is_function =
        sort == Completion::Sort::kMethod || sort == Completion::Sort::kFunction;
    items.push_back(make_map(arena_, {{"label", text(label)},
                                      {"kind", Value::integer(static_cast<int>(sort))},
                                      {"detail", text(detail)},
                                      {"sortText", text((is_function ? "1" : "0") + label)}}));
  }
  return items.build();
}

Value Server::code_actions(Value params, const std::string& path) {
  // A fix holds only for the text that it was made of.
  if (std::erase(stale_, path) > 0) publish(path);
  const Workspace::Buffer& buffer = workspace_.buffers().at(path);
  const auto line_of = [&](Key end) {
    return params["range"][end]["line"].is_int() ? params["range"][end]["line"].as_int() : 0;
  };
  ListBuilder actions(arena_);
  for (const Finding& finding : findings_[path]) {
    if (finding.range.end_line - 1 < line_of("start") || finding.range.line - 1 > line_of("end"))
      continue;
    for (const Fix& fix : finding.fixes) {
      const Value edit = make_map(arena_, {{"range", buffer.text.range_of(fix.range, arena_)},
                                           {"newText", text(fix.text)}});
      const Value changes =
          make_map(arena_, {{std::string_view(buffer.uri), make_list(arena_, {edit})}});
      actions.push_back(make_map(
          arena_, {{"title", text(fix.title)},
                   {"kind", text("quickfix")},
                   {"diagnostics", make_list(arena_, {as_diagnostic(finding, buffer.text)})},
                   {"edit", make_map(arena_, {{"changes", changes}})}}));
    }
  }
  return actions.build();
}

void Server::mark_stale(const std::string& path, bool with_others) {
  for (const auto& [other, buffer] : workspace_.buffers()) {
    if (with_others && !contains(stale_, other)) stale_.push_back(other);
  }
  std::erase(stale_, path);
  if (workspace_.buffers().contains(path)) stale_.push_back(path);
}

bool Server::catch_up() {
  if (stale_.empty() || is_shut_down_) return false;
  arena_.reset();
  const std::string path = std::move(stale_.back());
  stale_.pop_back();
  publish(path);
  return true;
}

void Server::publish(const std::string& path) {
  const Workspace::Buffer& buffer = workspace_.buffers().at(path);
  std::vector<Finding>& findings = findings_[path];
  try {
    workspace_.refresh_settings();
    findings = examine(path, workspace_);
  } catch (const std::exception& fault) {
    findings = {{Finding::Severity::kError, buffer.text.range_at(1, 0), "undecided",
                 concatenate({"not judged: ", fault.what()})}};
  }
  ListBuilder diagnostics(arena_);
  for (const Finding& finding : findings)
    diagnostics.push_back(as_diagnostic(finding, buffer.text));
  send_diagnostics(buffer.uri, diagnostics.build());
}

void Server::send_diagnostics(std::string_view uri, Value diagnostics) {
  MapBuilder message(arena_);
  send(message.add("method", text("textDocument/publishDiagnostics"))
           .add("params", make_map(arena_, {{"uri", text(uri)}, {"diagnostics", diagnostics}})));
}

Value Server::as_diagnostic(const Finding& finding, const Text& of) {
  MapBuilder diagnostic(arena_);
  diagnostic.add("range", of.range_of(finding.range, arena_))
      .add("severity", Value::integer(static_cast<int>(finding.severity)))
      .add("source", text("usher"))
      .add("code", text(finding.code))
      .add("message", text(finding.message));
  if (const Diagnostic& related = finding.related; !related.file.empty()) {
    const Value location =
        make_map(arena_, {{"uri", text(uri_of_path(related.file))},
                          {"range", of.range_of({related.line, 1, related.line, 1}, arena_)}});
    diagnostic.add("relatedInformation",
                   make_list(arena_, {make_map(arena_, {{"location", location},
                                                        {"message", text(related.message)}})}));
  }
  return diagnostic.build();
}

}  // namespace usher::lsp
