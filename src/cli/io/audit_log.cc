#include "cli/io/audit_log.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <system_error>

#include "base/os/write_file.h"
#include "base/text.h"
#include "document/json_writer.h"
#include "document/manifest.h"
#include "image/policy/judge.h"
#include "report/escape.h"

namespace usher::cli {
namespace {

bool used_breakglass(const Verdict& verdict) {
  return std::ranges::any_of(verdict.audit_annotations, [](const auto& annotation) {
    return annotation.first == std::string(image::kWebhookName) + "/break-glass";
  });
}

// Empty if there is nothing to record.
std::string_view audit_event(const Verdict& verdict) {
  if (!verdict.allowed) return verdict.undecided ? "undecided" : "deny";
  if (used_breakglass(verdict)) return "breakglass";
  const auto is_audited = [](const Violation& one) {
    return contains(one.actions, Action::kAudit);
  };
  return std::ranges::any_of(verdict.violations, is_audited) ? "dry-run" : "";
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &parts))};
}

std::string_view requesting_user(const Document& document, const Request& request) {
  if (document.kind() != "AdmissionReview") return request.user.name;
  return manifest_of(document)->value()["request"]["userInfo"]["username"].text();
}

// `verdict` is that of `object`, or of its Pods.
void write_audit_line(const Document& document, const Request& request, const Verdict& object,
                      const Verdict& verdict, std::string& out) {
  const std::string_view event = audit_event(verdict);
  if (event.empty()) return;
  JsonWriter json(out);
  json.begin_object().key("time").string(time_now()).key("event").string(event);
  json.key("allowed").boolean(verdict.allowed);
  json.string_if_any("user", requesting_user(document, request));
  json.string_if_any("cluster", request.cluster).string_if_any("file", document.file());
  if (document.line() > 0) json.key("line").integer(document.line());
  json.string_if_any("kind", object.kind).string_if_any("namespace", object.namespace_name);
  json.string_if_any("name", object.name);
  if (&verdict != &object) json.key("pods").boolean(true);
  json.string_if_any("message", verdict.message).key("violations").begin_array();
  for (const Violation& violation : verdict.violations) {
    json.begin_object().string_if_any("policy", violation.policy);
    json.string_if_any("binding", violation.binding).string_if_any("image", violation.image);
    json.key("message").string(violation.message).end_object();
  }
  json.end_array().end_object();
  out += '\n';
}

Diagnostic audit_log_error(const std::string& path) {
  return {"cannot write the audit log: " + std::generic_category().message(errno), path};
}

}  // namespace

AuditLog::~AuditLog() {
  if (descriptor_ >= 0) close(descriptor_);
}

Flag AuditLog::flag() {
  return {"--audit-log", &path_, "FILE",
          "Append a JSON line for each denial, dry-run violation and breakglass"};
}

Result<> AuditLog::open() {
  if (path_.empty()) return {};
  descriptor_ = open_for_appending(path_);
  if (descriptor_ < 0) return audit_log_error(path_);
  return {};
}

std::string AuditLog::lines_for(const Document& document, const Request& request,
                                const Verdict& verdict) const {
  std::string lines;
  if (path_.empty()) return lines;
  write_audit_line(document, request, verdict, verdict, lines);
  if (verdict.pods) write_audit_line(document, request, verdict, *verdict.pods, lines);
  return report::without_runner_commands(lines, report::Format::kJsonl);
}

Result<> AuditLog::append(std::string_view lines) const {
  while (!lines.empty()) {
    const ssize_t written = write(descriptor_, lines.data(), lines.size());
    if (written < 0 && errno != EINTR) return audit_log_error(path_);
    if (written > 0) lines.remove_prefix(written);
  }
  return {};
}

}  // namespace usher::cli
