#include "kyverno/lint.h"

#include <set>

#include "base/text.h"
#include "cel/ast.h"

namespace usher::kyverno {
namespace {

// Whether each branch of its outermost alternation starts with `^`.
bool is_anchored(std::string_view pattern) {
  const auto starts_anchored = [](std::string_view branch) {
    for (const std::string_view opening : {"(?i)", "(?:", "("}) {
      if (branch.starts_with(opening)) branch.remove_prefix(opening.size());
    }
    return branch.starts_with('^') || branch.starts_with("\\A");
  };
  int depth = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '|' && depth == 0 && !starts_anchored(pattern.substr(i + 1))) return false;
    depth += pattern[i] == '(' || pattern[i] == '[' ? 1 : 0;
    depth -= pattern[i] == ')' || pattern[i] == ']' ? 1 : 0;
    if (pattern[i] == '\\') ++i;
  }
  return starts_anchored(pattern);
}

// As "^https://github.com/shop", which shop-evil matches too.
bool is_open_ended(std::string_view pattern) {
  return is_letter(pattern.back()) && !pattern.ends_with("\\z");
}

class Adviser {
 public:
  Adviser(const ImagePolicy& policy, std::vector<Advice>& advice)
      : policy_(policy), spec_(policy.manifest->value()["spec"]), advice_(advice) {}

  void advise() {
    for (size_t i = 0; const Attestor& attestor : policy_.attestors) {
      const Value cosign = spec_["attestors"].items()[i++]["cosign"];
      const Path path = attestor.path / "cosign";
      for (size_t j = 0; const Value identity : cosign["keyless"]["identities"].items()) {
        check_identity(identity, path / "keyless" / "identities" / j++);
      }
      if (cosign["ctlog"].is_map() && cosign["ctlog"]["url"].size() == 0 &&
          !attestor.trust.waives_log) {
        add("ctlog-without-url", path / "ctlog",
            "Kyverno verifies nothing with a ctlog that has no url, though usher needs none");
      }
    }
    check_names();
  }

 private:
  void add(std::string_view id, const Path& path, std::string message) {
    advice_.push_back({std::string(id), std::move(message), policy_.manifest->line_of(path)});
  }

  void check_identity(Value identity, const Path& path) {
    for (const char* field : {"subjectRegExp", "issuerRegExp"}) {
      const std::string_view pattern = identity[field].text();
      if (pattern.empty()) continue;
      if (!is_anchored(pattern)) {
        add("identity-unanchored", path / field,
            fmt::format("this matches anywhere in an identity, such as in a stranger's branch "
                        "name; write ^(?:{})$",
                        pattern));
      } else if (is_open_ended(pattern)) {
        add("identity-unanchored", path / field,
            fmt::format("this also matches longer names; write {}$, or end it with /", pattern));
      }
    }
    for (const char* field : {"subject", "issuer"}) {
      if (!contains(identity[field].text(), '*')) continue;
      add("identity-wildcard", path / field,
          fmt::format("{} is compared exactly, so * stands for itself; use {}RegExp", field,
                      field));
    }
  }

  // The NAME of `variable.NAME` or `variable['NAME']`, and "*" for any other use of the variable.
  static std::optional<std::string_view> member_of(const cel::Expr& expr,
                                                   std::string_view variable) {
    if (expr.children.empty() || expr[0].kind != cel::ExprKind::kIdentifier ||
        expr[0].name != variable)
      return std::nullopt;
    if (expr.kind == cel::ExprKind::kSelect) return expr.name;
    const bool is_index = expr.kind == cel::ExprKind::kIndex && expr[1].literal.is_string();
    return is_index ? expr[1].literal.text() : "*";
  }

  void check_names() {
    std::set<std::string_view> lists;
    const policy::Expression* reader_of_containers = nullptr;
    for (const policy::Expression& expression : policy_.expressions) {
      cel::walk(*expression.ast().root, [&](const cel::Expr& expr) {
        if (const auto list = member_of(expr, "images")) {
          lists.insert(*list);
          if (*list == "containers" && !reader_of_containers) reader_of_containers = &expression;
        }
        check_declared(expression, expr, "attestors", policy_.attestors_by_name);
        check_declared(expression, expr, "attestations", policy_.attestation_names);
      });
    }
    if (!reader_of_containers || lists.contains("initContainers") || lists.contains("*")) return;
    add("containers-only", reader_of_containers->path(),
        fmt::format("init and ephemeral containers are not checked, so {}; write "
                    "(images.containers + images.initContainers + images.ephemeralContainers)",
                    policy_.needs_verification
                        ? "their images are denied though signed, or pass on another policy's word"
                        : "they may run any image"));
  }

  void check_declared(const policy::Expression& expression, const cel::Expr& expr,
                      std::string_view variable, Value declared) {
    const std::optional<std::string_view> name = member_of(expr, variable);
    if (!name || *name == "*" || declared.find(*name)) return;
    add("undeclared-name", expression.path(),
        fmt::format("spec.{} has no {}, so this is an error", variable, *name));
  }

  const ImagePolicy& policy_;
  const Value spec_;
  std::vector<Advice>& advice_;
};

template <typename T>
LintReport report_on_file(const Manifest& manifest, std::string kind, const Result<T>& read) {
  LintReport report = {manifest.file(), manifest.line(), std::move(kind), "", bool{read}};
  if (read) return report;
  report.message = read.error().message;
  report.faults = {manifest.diagnostic(report.message)};
  return report;
}

}  // namespace

LintReport lint(const ManifestPtr& manifest, const policy::Libraries& libraries) {
  const Value value = manifest->value();
  if (sigstore::is_bundle(value)) {
    return report_on_file(*manifest, "SigstoreBundle", sigstore::read_bundle(value));
  }
  if (sigstore::is_trusted_root(value)) {
    return report_on_file(*manifest, "TrustedRoot", sigstore::read_trusted_root(value));
  }
  policy::Reading<ImagePolicy> reading = read_policy(manifest, libraries);
  LintReport report = {manifest->file(),
                       manifest->line(),
                       std::string(kPolicyKind),
                       std::string(manifest->name()),
                       reading.value != nullptr,
                       std::move(reading.rejection.message),
                       std::move(reading.rejection.faults)};
  if (reading.value) Adviser(*reading.value, report.advice).advise();
  return report;
}

}  // namespace usher::kyverno
