#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "usher/result.h"

namespace usher {

enum class Action { kDeny, kWarn, kAudit };

/// As a binding writes it.
constexpr std::string_view name_of(Action action) {
  return action == Action::kDeny ? "Deny" : action == Action::kWarn ? "Warn" : "Audit";
}

/// The mutating policy that set a field, and where its mutation is written. Empty if none did.
struct SetBy {
  std::string policy;
  std::string file;
  int line = 0;
};

/// One failure. The API server reports only the first that denies.
struct Violation {
  std::string policy;
  std::string binding;  ///< Empty if the fault is the policy's own, or an image's.
  /// Among the policy's validations, as the server counts. None for a fault of configuration, of
  /// an audit annotation or of an image.
  std::optional<int> expression_index;
  std::string message;
  std::vector<Action> actions;
  /// The policy could not be evaluated, and its failurePolicy is Fail.
  bool is_error = false;
  /// It is usher that cannot tell, for want of a look-up or of a namespace's labels.
  bool is_undecided = false;
  /// The policy is a mutating one, which fails only by an error.
  bool is_mutation = false;
  /// Its messageExpression gave an error, so `message` is the one that the server falls back on.
  bool has_failed_message = false;
  /// The image at fault, if the policy is an image policy.
  std::string image;

  /// The field of the document that made it fail, and its line. Where that field is missing or is
  /// one that the server adds, the line is that of its nearest parent.
  std::string field;
  int line = 0;
  SetBy set_by;
  /// Where the rule that failed is written.
  std::string policy_file;
  int policy_line = 0;

  /// Lines of text for people; their wording may change.
  std::vector<std::string> explanation;
};

/// What the server itself finds wrong with an object, or warns of.
struct Fault {
  /// "decoding", "validation", or the name of an admission plugin, such as "PodSecurity". The stage
  /// "strategy" warns of a field that the server drops because its feature gate is off.
  std::string stage;
  std::string message;  ///< In the server's words, where it has any.
  bool is_warning = false;
  /// As in a Violation.
  std::string field;
  int line = 0;
  SetBy set_by;
  std::string hint;  ///< usher's advice, which may be empty.
};

/// One thing that admission did to an object.
struct FieldChange {
  /// "decoding" for a default, "strategy" for what the server fills in before it stores an object,
  /// or the name of an admission plugin.
  std::string stage;
  SetBy set_by;
  std::string field;
  /// As JSON. `before` is empty if the field was added, and `after` if it was removed.
  std::string before;
  std::string after;
};

/// What the cluster would say of one object.
struct Verdict {
  std::string api_version;
  std::string kind;
  std::string namespace_name;
  std::string name;

  bool allowed = false;
  /// Not allowed only because a look-up failed; the cluster might admit it.
  bool undecided = false;
  /// Whether any policy or CRD rule judged this object, or, in a state with no policies, the
  /// server's own rules. If not, `allowed` says little.
  bool evaluated = false;
  /// Set by an audit: a policy read who asks, so another user might get another verdict.
  bool depends_on_user = false;
  /// The kind has no CRD in the state, so the object was judged as it is written.
  bool lacks_crd = false;

  /// The API server's reply, word for word. The first three are of a denial.
  int code = 0;
  std::string reason;
  std::string message;
  std::vector<std::string> warnings;
  std::vector<std::pair<std::string, std::string>> audit_annotations;

  /// Set if the refusal is the server's own and no policy's: where the first fault is, and usher's
  /// advice, which may be empty.
  std::optional<Diagnostic> malformed;
  /// These two go on past the first refusal, where the server stops.
  std::vector<Fault> faults;
  std::vector<Violation> violations;

  /// Under Request::render: the object as a dry run would return it, as JSON, if it is allowed.
  std::string object;
  std::vector<FieldChange> changes;

  /// Of a workload: the verdict on its Pods, with lines that point into its template.
  std::shared_ptr<const Verdict> pods;

  /// What usher had to assume. The same text comes with every object that it concerns.
  std::vector<std::string> notices;
  /// Why each policy did or did not apply, for people.
  std::vector<std::string> explanation;

  /// Whether the object is admitted, and its Pods would be too.
  bool passes() const { return allowed && (!pods || pods->allowed); }
};

}  // namespace usher
