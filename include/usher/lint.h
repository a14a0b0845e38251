#pragma once

#include <optional>
#include <string>
#include <vector>

#include "usher/document.h"
#include "usher/request.h"
#include "usher/result.h"
#include "usher/state.h"

namespace usher {

/// An entry of a policy's `status.typeChecking`.
struct TypeWarning {
  std::string field_ref;
  std::string warning;
  int line = 0;
  /// The server's checker is wrong here: the expression works when it runs.
  bool mistaken = false;
  int column = 0;
};

/// One way to follow a piece of advice: put `text` in place of the range.
struct Fix {
  std::string title;
  TextRange range;
  std::string text;  ///< Escaped as the file needs it there.
};

/// A finding of usher's own.
struct Advice {
  std::string id;
  std::string message;
  int line = 0;
  TextRange range = {};  ///< Known only within an expression.
  std::vector<Fix> fixes = {};
};

/// Would the cluster accept this document, and will it do what it seems to?
struct LintReport {
  std::string file;
  int line = 0;
  std::string kind;
  std::string name;

  bool valid = false;
  /// The server's refusal, word for word.
  std::string message;
  /// The same faults one by one, each at its line, with usher's hints.
  std::vector<Diagnostic> faults;
  /// Of a valid ValidatingAdmissionPolicy.
  std::optional<std::vector<TypeWarning>> type_warnings;
  std::vector<Advice> advice;
};

struct LintResults {
  /// One for each policy and binding, those among the static manifests first.
  std::vector<LintReport> reports;
  /// Faults of the state. If there are any, there are no reports.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> notices;
};

/// Checks `documents` as the cluster would if they were created there. Others among them, such as
/// CRDs and parameters, count as part of the state. With an `author`, the server's check that they
/// may read a policy's parameters is made too.
LintResults lint(const std::vector<Document>& documents, const StateInput& cluster,
                 const std::optional<User>& author = {});

}  // namespace usher
