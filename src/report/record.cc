#include "report/record.h"

#include <fmt/core.h>

#include "base/text.h"
#include "document/json_writer.h"
#include "report/escape.h"

namespace usher::report {
namespace {

void render_sarif_result(const Record& record, const Finding& finding, std::string& out) {
  constexpr std::string_view kLevels[] = {"error", "warning", "note"};
  JsonWriter json(out);
  json.begin_object().key("ruleId").string(finding.rule);
  json.key("level").string(kLevels[static_cast<size_t>(finding.level)]);
  json.key("message").begin_object();
  json.key("text").string(escape_sarif_text(record.title + ": " + finding.message)).end_object();
  if (!finding.file.empty()) {
    json.key("locations").begin_array().begin_object().key("physicalLocation").begin_object();
    json.key("artifactLocation").begin_object();
    json.key("uri").string(path_as_uri(finding.file)).end_object();
    if (finding.line > 0) {
      json.key("region").begin_object().key("startLine").integer(finding.line).end_object();
    }
    json.end_object().end_object().end_array();
  }
  json.end_object();
}

void render_sarif(const Record& record, std::string& out) {
  for (const Finding& finding : record.findings) {
    if (&finding != record.findings.data()) out += ",\n";
    render_sarif_result(record, finding, out);
  }
}

// A suite for each record, since a suite states its counts first and the report is streamed.
void render_junit(const Record& record, std::string& out) {
  std::string headline;
  std::string details;
  for (const Finding& finding : record.findings) {
    if (headline.empty() && finding.level == Level::kError) headline = finding.message;
    details += escape_xml_text(
        fmt::format("{}:{}: {} [{}]\n", finding.file, finding.line, finding.message, finding.rule));
  }
  const std::string file = escape_xml_attribute(record.file);
  out += fmt::format(
      "<testsuite name=\"{0}\" tests=\"1\" failures=\"{1:d}\" errors=\"{2:d}\">"
      "<testcase name=\"{3}\" classname=\"{0}\" file=\"{0}\" line=\"{4}\">",
      file, record.status == Status::kFailed, record.status == Status::kUndecided,
      escape_xml_attribute(record.title), record.line);
  if (record.status != Status::kPassed) {
    out += fmt::format("<{0} message=\"{1}\">{2}</{0}>",
                       record.status == Status::kFailed ? "failure" : "error",
                       escape_xml_attribute(headline), details);
  } else if (!details.empty()) {
    out += fmt::format("<system-out>{}</system-out>", details);
  }
  out += "</testcase></testsuite>\n";
}

void render_github(const Record& record, std::string& out) {
  constexpr std::string_view kCommands[] = {"error", "warning", "notice"};
  for (const Finding& finding : record.findings) {
    out += fmt::format("::{} ", kCommands[static_cast<size_t>(finding.level)]);
    if (!finding.file.empty()) out += fmt::format("file={},", escape_github_property(finding.file));
    if (finding.line > 0) out += fmt::format("line={},", finding.line);
    out += fmt::format("title={}::{}\n", escape_github_property(finding.rule),
                       escape_github_message(record.title + ": " + finding.message));
  }
}

}  // namespace

void render_record(const Record& record, Format format, std::string& out) {
  if (format == Format::kSarif) render_sarif(record, out);
  if (format == Format::kJunit) render_junit(record, out);
  if (format == Format::kGithub) render_github(record, out);
}

}  // namespace usher::report
