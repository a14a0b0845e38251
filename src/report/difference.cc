#include "report/difference.h"

#include <fmt/core.h>

#include "document/json_writer.h"
#include "document/yaml/yaml_writer.h"
#include "prove/change.h"
#include "report/escape.h"
#include "report/excerpt.h"

namespace usher::report {
namespace {

using prove::Direction;
using prove::Example;

constexpr std::string_view kProofAssumes[] = {
    "objects follow their kinds' schemas",
    "no expression is stopped, as at the cost limit",
};

// Why one state denies an example. Its lines are those of `yaml`.
struct Denial {
  std::string yaml;
  std::string message;
  std::optional<Violation> violation = {};
  prove::ChangedLine changed = {};
};

Denial denial_of(const Example& example, Direction direction, const State& before,
                 const State& after) {
  Denial denial = {to_yaml(example.object), ""};
  const Result<ParsedManifests> parsed = parse_manifests(denial.yaml, "<example>");
  const Result<Verdict> verdict = example.judge(
      direction == Direction::kNewlyAdmitted ? before : after, *parsed->manifests.at(0), {});
  denial.message = verdict->message;
  for (const Violation& violation : verdict->violations) {
    if (denial.violation || !contains(violation.actions, Action::kDeny)) continue;
    denial.violation = violation;
    denial.changed = prove::find_changed_line(before, after, violation);
  }
  return denial;
}

void write_example(const Example& example, const Denial& denial, JsonWriter& json) {
  json.begin_object().key("operation").string(kube::name_of(example.verb));
  json.key("object").value(example.object);
  if (!example.old_object.is_null()) json.key("oldObject").value(example.old_object);
  json.string_if_any("subresource", example.subresource);
  if (example.user.size() > 0) {
    const Value name = example.user["username"];
    json.key("user")
        .begin_object()
        .key("username")
        .string(name.is_null() ? User().name : name.text());
    for (const auto& [key, value] : example.user.entries()) {
      if (key.text() != "username") json.key(key.text()).value(value);
    }
    json.end_object();
  }
  if (example.is_dry_run) json.key("dryRun").boolean(true);
  if (!example.state.empty()) json.key("state").value(Value::list(example.state));
  json.key("denial").begin_object().key("message").string(denial.message);
  if (const auto& violation = denial.violation) {
    json.key("policy").string(violation->policy).string_if_any("field", violation->field);
    json.key("policyFile")
        .string(violation->policy_file)
        .key("policyLine")
        .integer(violation->policy_line);
  }
  json.end_object().end_object();
}

void write_report(const DifferenceReport& report, const State& before, const State& after,
                  JsonWriter& json) {
  const prove::Finding& finding = report.finding;
  json.key(report.direction == Direction::kNewlyAdmitted ? "newlyAdmitted" : "newlyDenied");
  json.begin_object().key("result").string(prove::kFindingNames[static_cast<size_t>(finding.kind)]);
  if (finding.example) {
    json.key("examples").begin_array();
    write_example(*finding.example, denial_of(*finding.example, report.direction, before, after),
                  json);
    json.end_array();
  } else if (finding.kind == prove::Finding::Kind::kUnknown) {
    json.key("reason").string(finding.reason);
  } else {
    json.key("assumes").strings(kProofAssumes);
  }
  if (finding.kind == prove::Finding::Kind::kBounded) {
    json.key("bounds").begin_object().key("objectsInList").integer(finding.bounds.objects);
    json.key("otherItems").integer(finding.bounds.others).end_object();
  }
  if (report.objects) {
    json.key("objects").begin_array();
    for (const ChangedObject& object : *report.objects) {
      json.begin_object().key("file").string(object.file).key("line").integer(object.line);
      json.key("kind").string(object.kind).string_if_any("namespace", object.namespace_name);
      json.key("name").string(object.name).end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void append_yaml(std::string_view yaml, const Violation* marked, const Style& style,
                 std::string& out) {
  if (yaml.ends_with('\n')) yaml.remove_suffix(1);
  for (int number = 1; const std::string_view line : split(yaml, '\n')) {
    out += "    " + printable(line);
    if (marked && !marked->field.empty() && marked->line == number) {
      out += style.paint(Paint::kYellow, "  # <-- " + printable(marked->field));
    }
    out += '\n';
    ++number;
  }
}

void append_changed_line(const prove::ChangedLine& changed, const Style& style, std::string& out) {
  const auto append = [&](std::string_view side, const Manifest* manifest, int line) {
    if (!manifest || line == 0) return;
    out += fmt::format("  {} {}\n", side, describe_place(manifest->file(), line));
    append_excerpt(line, manifest->source_line(line), style, out);
  };
  append("was at", changed.before, changed.line_before);
  append("is at", changed.after, changed.line_after);
}

void append_example(const Example& example, const Denial& denial, Direction direction,
                    const Style& style, std::string& out) {
  std::string request(kube::name_of(example.verb));
  if (!example.subresource.empty()) request += " of " + example.subresource;
  if (example.user.size() > 0) request += " by " + to_json(example.user, kGoJson);
  out +=
      fmt::format("this {}{}\n\n", printable(request), example.is_dry_run ? ", as a dry run" : "");
  append_yaml(denial.yaml, denial.violation ? &*denial.violation : nullptr, style, out);
  if (!example.old_object.is_null() && !example.is_review()) {
    out += "\n  in place of\n\n";
    append_yaml(to_yaml(example.old_object), nullptr, style, out);
  }
  for (const Value object : example.state) {
    out += "\n  with\n\n";
    append_yaml(to_yaml(object), nullptr, style, out);
  }
  const std::string_view verb = direction == Direction::kNewlyAdmitted ? "was" : "is";
  if (const auto& violation = denial.violation) {
    out += fmt::format("\n  It {} denied by {} ({}): {}\n", verb, printable(violation->policy),
                       describe_place(violation->policy_file, violation->policy_line),
                       indented_lines(violation->message, "    "));
  } else {
    out += fmt::format("\n  It {} refused: {}\n", verb, indented_lines(denial.message, "    "));
  }
  append_changed_line(denial.changed, style, out);
}

void append_report(const DifferenceReport& report, const State& before, const State& after,
                   const Style& style, std::string& out) {
  const prove::Finding& finding = report.finding;
  const Paint paint = finding.example                               ? Paint::kRed
                      : finding.kind == prove::Finding::Kind::kNone ? Paint::kGreen
                                                                    : Paint::kYellow;
  out += style.paint(
      paint, report.direction == Direction::kNewlyAdmitted ? "Newly admitted: " : "Newly denied: ");
  if (finding.example) {
    append_example(*finding.example, denial_of(*finding.example, report.direction, before, after),
                   report.direction, style, out);
  } else if (finding.kind == prove::Finding::Kind::kUnknown) {
    out += fmt::format("unknown: {}\n", indented_lines(finding.reason, "  "));
  } else if (finding.kind == prove::Finding::Kind::kBounded) {
    out += fmt::format(
        "nothing with up to {} objects in a list, and {} other items; beyond that, unknown\n",
        finding.bounds.objects, finding.bounds.others);
  } else {
    out += "nothing, for lists and strings of any length\n";
  }
  if (!report.objects) return;
  out += fmt::format("  Among your manifests: {}\n",
                     report.objects->empty() ? "none" : counted(report.objects->size(), "object"));
  for (const ChangedObject& object : *report.objects) {
    out += fmt::format("    {}: {} {}\n", describe_place(object.file, object.line),
                       printable(object.kind), printable(object.name));
  }
}

}  // namespace

std::string render_difference(const State& before, const State& after,
                              std::span<const DifferenceReport> reports, const Style& style) {
  std::string out;
  if (is_json(style.format)) {
    JsonWriter json(out);
    json.begin_object();
    for (const DifferenceReport& report : reports) write_report(report, before, after, json);
    json.end_object();
    return out + "\n";
  }
  bool has_proof = false;
  for (const DifferenceReport& report : reports) {
    if (!out.empty()) out += '\n';
    append_report(report, before, after, style, out);
    has_proof |= report.finding.kind == prove::Finding::Kind::kNone ||
                 report.finding.kind == prove::Finding::Kind::kBounded;
  }
  if (has_proof)
    out += style.paint(Paint::kFaint,
                       "\nA proof assumes that " + join(kProofAssumes, ", and that ") + ".") +
           "\n";
  return out;
}

}  // namespace usher::report
