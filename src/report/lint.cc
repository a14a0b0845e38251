#include "report/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "document/json_writer.h"
#include "report/escape.h"
#include "report/excerpt.h"
#include "report/record.h"

namespace usher::report {
namespace {

std::span<const TypeWarning> type_warnings_of(const LintReport& report) {
  return report.type_warnings ? *report.type_warnings : std::span<const TypeWarning>();
}

size_t count_false_alarms(const LintReport& report) {
  return std::ranges::count_if(type_warnings_of(report), &TypeWarning::mistaken);
}

void write_type_checking(std::span<const TypeWarning> warnings, JsonWriter& json) {
  json.key("typeChecking").begin_object();
  if (!warnings.empty()) {
    json.key("expressionWarnings").begin_array();
    for (const TypeWarning& warning : warnings) {
      json.begin_object().key("fieldRef").string(warning.field_ref);
      json.key("warning").string(warning.warning).end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void write_findings(const LintReport& report, JsonWriter& json) {
  json.key("valid").boolean(report.valid).string_if_any("message", report.message);
  if (!report.faults.empty()) {
    json.key("faults").begin_array();
    for (const Diagnostic& fault : report.faults) {
      json.begin_object().key("message").string(fault.message);
      json.key("line").integer(fault.line).end_object();
    }
    json.end_array();
  }
  if (report.type_warnings) write_type_checking(*report.type_warnings, json);
  json.key("advice").begin_array();
  for (const Advice& advice : report.advice) {
    json.begin_object().key("id").string(advice.id).key("message").string(advice.message);
    json.key("line").integer(advice.line).end_object();
  }
  json.end_array();
}

void render_lint_json(std::span<const Answer<LintReport>> answers, bool strict, std::string& out) {
  const auto& [minors, report] = strictest(answers, strict);
  JsonWriter json(out);
  json.begin_object().key("file").string(report.file).key("line").integer(report.line);
  json.key("kind").string(report.kind).key("name").string(report.name);
  write_findings(report, json);
  if (answers.size() > 1) {
    write_versions(minors, json);
    json.key("otherAnswers").begin_array();
    for (const Answer<LintReport>& other : answers) {
      if (&other.value == &report) continue;
      write_versions(other.minors, json.begin_object());
      write_findings(other.value, json);
      json.end_object();
    }
    json.end_array();
  }
  json.end_object();
}

Record as_record(const LintReport& report, bool strict) {
  Record record = {fmt::format("{} {}", report.kind, report.name), report.file, report.line,
                   lint_passes(report, strict) ? Status::kPassed : Status::kFailed};
  const Level doubt = strict ? Level::kError : Level::kWarning;
  for (const Diagnostic& fault : report.faults) {
    record.findings.push_back({Level::kError, "invalid", fault.message, report.file, fault.line});
  }
  for (const TypeWarning& warning : type_warnings_of(report)) {
    if (warning.mistaken) continue;
    record.findings.push_back({doubt, "type-checking",
                               fmt::format("{}: the server's type checker warns:\n{}",
                                           warning.field_ref, trim_space(warning.warning)),
                               report.file, warning.line});
  }
  for (const Advice& advice : report.advice) {
    record.findings.push_back({doubt, advice.id, advice.message, report.file, advice.line});
  }
  return record;
}

void render_lint_text(const Record& record, bool valid, std::string_view versions,
                      const Style& style, std::string& out) {
  constexpr Paint kPaints[] = {Paint::kRed, Paint::kYellow, Paint::kCyan};
  if (record.findings.empty() && versions.empty()) return;
  out += fmt::format("{}: {} {}{}\n", describe_place(record.file, record.line),
                     style.paint(Paint::kBold, printable(record.title)),
                     valid ? "is valid" : style.paint(Paint::kRed, "is invalid"), versions);
  for (const Finding& finding : record.findings) {
    out += fmt::format("  {}: {}: {}\n", describe_place(finding.file, finding.line),
                       style.paint(kPaints[static_cast<size_t>(finding.level)], finding.rule),
                       indented_lines(finding.message, "    "));
  }
}

}  // namespace

bool lint_passes(const LintReport& report, bool strict) {
  return report.valid && (!strict || (report.advice.empty() && type_warnings_of(report).size() ==
                                                                   count_false_alarms(report)));
}

void render_lint(std::span<const Answer<LintReport>> answers, bool strict, const Style& style,
                 Fragment& out) {
  const bool differs = answers.size() > 1;
  if (style.format == Format::kText) {
    for (const auto& [minors, report] : answers) {
      render_lint_text(as_record(report, strict), report.valid,
                       differs ? " on " + describe_versions(minors) : "", style, out.text);
    }
  } else if (is_json(style.format)) {
    render_lint_json(answers, strict, out.text);
    if (style.format == Format::kJsonl) out.text += '\n';
  } else {
    Record all = as_record(answers.back().value, strict);
    if (differs) {
      all.findings.clear();
      for (const auto& [minors, report] : answers)
        add_answer(as_record(report, strict), minors, all);
    }
    out.records.push_back(std::move(all));
  }
}

const Answer<LintReport>& strictest(std::span<const Answer<LintReport>> answers, bool strict) {
  const auto failing = std::find_if(answers.rbegin(), answers.rend(), [&](const auto& answer) {
    return !lint_passes(answer.value, strict);
  });
  return failing == answers.rend() ? answers.back() : *failing;
}

Summary summarise_lint(std::span<const LintReport> reports, bool strict, size_t errors) {
  size_t invalid = 0;
  size_t warnings = 0;
  size_t false_alarms = 0;
  size_t advice = 0;
  bool passed = errors == 0;
  for (const LintReport& report : reports) {
    invalid += report.valid ? 0 : 1;
    warnings += type_warnings_of(report).size();
    false_alarms += count_false_alarms(report);
    advice += report.advice.size();
    passed = passed && lint_passes(report, strict);
  }
  std::string sentence =
      fmt::format("{}: {} valid, {} invalid", counted(reports.size(), "document"),
                  reports.size() - invalid, invalid);
  if (warnings > false_alarms) sentence += "; " + counted(warnings - false_alarms, "type warning");
  if (false_alarms > 0) {
    sentence +=
        fmt::format("; {} of the server's type checker", counted(false_alarms, "false alarm"));
  }
  if (advice > 0) sentence += "; " + counted(advice, "piece of advice", "pieces of advice");
  if (errors > 0) sentence += "; " + counted(errors, "error");
  return {{{"documents", reports.size()},
           {"invalid", invalid},
           {"typeWarnings", warnings},
           {"falseAlarms", false_alarms},
           {"advice", advice},
           {"errors", errors}},
          sentence,
          passed};
}

}  // namespace usher::report
