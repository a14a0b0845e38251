#include "lsp/findings.h"

#include "admission/lint.h"
#include "advice/skip.h"
#include "base/text.h"
#include "document/manifest.h"
#include "image/policy/policy_set.h"
#include "kyverno/policy.h"

namespace usher::lsp {
namespace {

using Severity = Finding::Severity;

constexpr size_t kMostFindings = 500;

std::string_view last_key_of(std::string_view field) {
  return field.ends_with(']') ? "" : field.substr(field.rfind('.') + 1);
}

// An editor shows the place itself, so the quoted line and its caret only get in the way.
std::string without_excerpts(std::string_view message) {
  if (const size_t cause = message.find("compilation failed: ");
      cause != message.npos && message.starts_with("spec.")) {
    message.remove_prefix(cause);
  }
  std::vector<std::string_view> lines = split(message, '\n');
  std::erase_if(lines,
                [](std::string_view line) { return line.empty() || line.starts_with(" | "); });
  return join(lines, "\n");
}

class Examination {
 public:
  Examination(const std::string& path, Workspace& workspace)
      : path_(path), workspace_(workspace), text_(workspace.buffers().at(path).text) {}

  std::vector<Finding> run() && {
    read();
    if (!linted_.empty()) lint_policies();
    if (!judged_.empty()) judge_manifests();
    if (findings_.size() > kMostFindings) findings_.resize(kMostFindings);
    return std::move(findings_);
  }

 private:
  Finding& add(Severity severity, std::string_view code, const Diagnostic& said,
               std::string_view key = {}) {
    return findings_.emplace_back(Finding{severity, text_.range_at(said.line, said.column, key),
                                          std::string(code), without_excerpts(said.message)});
  }

  // A document that is broken spoils no other. Templates and other tools' files are left alone.
  void read() {
    const std::string& content = text_.content();
    const bool is_ours = content.find("apiVersion") != std::string::npos;
    for (DocumentSplitter splitter(read_from(content));;) {
      Result<std::optional<RawDocument>> next = splitter.next();
      if (!next && is_ours) add(Severity::kError, "syntax", next.error());
      if (!next || !*next) return;
      const bool is_template = (*next)->text.find("{{") != std::string::npos;
      const Result<ParsedManifests> parsed = parse_manifests(**std::move(next), path_);
      if (!parsed) {
        if (is_ours && !is_template) add(Severity::kError, "syntax", parsed.error());
        continue;
      }
      for (const Diagnostic& warning : parsed->warnings) {
        if (is_ours) add(Severity::kWarning, "syntax", warning);
      }
      for (const ManifestPtr& manifest : parsed->manifests) sort(manifest);
    }
  }

  void sort(const ManifestPtr& manifest) {
    const std::string_view kind = manifest->kind();
    const bool is_crd = kind == "CustomResourceDefinition";
    if (is_crd || kind.find("AdmissionPolicy") != kind.npos || kyverno::is_policy(*manifest) ||
        (workspace_.is_of_state(path_) && image::is_image_document(manifest->value()))) {
      linted_.push_back(document_of(manifest));
      has_crd_ |= is_crd;
    } else if (check_is_object(*manifest) &&
               !manifest->api_version().starts_with("kustomize.config.")) {
      judged_.push_back(document_of(manifest));
    }
    all_.push_back(document_of(manifest));
  }

  void tell_of_fault(const Workspace::Built& built, int line, bool has_older) {
    if (!built.fault) return;
    add(has_older ? Severity::kWarning : Severity::kError, "state",
        {fmt::format("{}: {}", has_older ? "usher goes by an earlier state" : "not judged",
                     built.fault->to_string()),
         "", line})
        .related = *built.fault;
  }

  void lint_policies() {
    const Workspace::Built& built = workspace_.for_policies_in(path_);
    tell_of_fault(built, linted_[0].line(), true);
    LintResults results = has_crd_ || !built.state
                              ? lint(all_, built.input)
                              : admission::lint_in(*built.state, all_, built.input);
    for (const Diagnostic& error : results.errors) {
      add(Severity::kError, "state", error.file == path_ ? error : Diagnostic{error.to_string()});
    }
    std::vector<std::string> skipped = workspace_.settings().skipped_advice;
    // The other half may be in any file.
    if (workspace_.settings().state_paths.empty())
      skipped.emplace_back("unbound-policy,missing-policy");
    for (LintReport& report : results.reports) {
      advice::skip(skipped, report);
      if (report.file == path_) add_report(report);
    }
  }

  void add_report(const LintReport& report) {
    for (const Diagnostic& fault : report.faults) add(Severity::kError, "invalid", fault);
    for (const TypeWarning& warning : report.type_warnings.value_or(std::vector<TypeWarning>())) {
      if (warning.mistaken) continue;
      add(Severity::kWarning, "type-checking", {warning.warning, "", warning.line, warning.column});
    }
    for (const Advice& advice : report.advice) {
      Finding& finding = add(Severity::kWarning, advice.id, {advice.message, "", advice.line});
      if (advice.range.line > 0) finding.range = advice.range;
      finding.fixes = advice.fixes;
    }
  }

  void judge_manifests() {
    const Workspace::Built& built = workspace_.for_manifests();
    tell_of_fault(built, judged_[0].line(), built.state.has_value());
    if (!built.state) return;
    const State state = built.state->after(all_);
    for (const Document& document : judged_) {
      if (findings_.size() > kMostFindings) return;
      const Result<Verdict> verdict = state.admit(document, workspace_.settings().request);
      if (!verdict) {
        add(Severity::kError, "undecided", verdict.error());
        continue;
      }
      add_verdict(*verdict, document, "");
      if (verdict->pods) add_verdict(*verdict->pods, document, "its Pods: ");
    }
  }

  void add_verdict(const Verdict& verdict, const Document& document, std::string_view whose) {
    const size_t before = findings_.size();
    const auto said = [&](std::string_view message, std::string_view more, int line) {
      return Diagnostic{concatenate({whose, message, more.empty() ? "" : "\n", more}), "",
                        line > 0 ? line : document.line()};
    };
    for (const Fault& fault : verdict.faults) {
      add(fault.is_warning ? Severity::kWarning : Severity::kError, fault.stage,
          said(fault.message, fault.hint, fault.line), last_key_of(fault.field));
    }
    for (const Violation& violation : verdict.violations) {
      const Severity severity = contains(violation.actions, Action::kDeny) ? Severity::kError
                                : contains(violation.actions, Action::kWarn)
                                    ? Severity::kWarning
                                    : Severity::kInformation;
      add(severity, violation.policy,
          said(violation.message, join(violation.explanation, "\n"), violation.line),
          last_key_of(violation.field))
          .related = {"the rule", violation.policy_file, violation.policy_line};
    }
    if (!verdict.allowed && findings_.size() == before) {
      add(Severity::kError, "denied", said(verdict.message, "", 0));
    }
  }

  const std::string& path_;
  Workspace& workspace_;
  const Text& text_;
  std::vector<Document> all_;
  std::vector<Document> linted_;
  std::vector<Document> judged_;
  bool has_crd_ = false;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> examine(const std::string& path, Workspace& workspace) {
  return Examination(path, workspace).run();
}

}  // namespace usher::lsp
