#include "policy/causes.h"

#include "policy/explain.h"

namespace usher::policy {

void Origin::point_at(std::span<const PathStep> field, Violation& violation) const {
  if (field.empty()) return;
  Path whole(prefix.begin(), prefix.end());
  if (!whole.empty()) {
    whole.insert(whole.end(), field.begin(), field.end());
    field = whole;
  }
  violation.field = path_to_string(field);
  violation.line = manifest->line_of(field);
}

std::string describe_param(const Param& param) {
  const std::string_view in_namespace = param.object["metadata"]["namespace"].text();
  const int line = param.manifest->line();
  return fmt::format("{} {}{}{} ({}{})", param.object["kind"].text(), in_namespace,
                     in_namespace.empty() ? "" : "/", param.name, param.manifest->file(),
                     line > 0 ? fmt::format(":{}", line) : "");
}

void CauseFinder::add(size_t violation, const Validator& validator, const Param& param,
                      const Decision& decision) {
  if (!decision.expression || !origin_.manifest) return;
  waiting_.push_back({violation, &validator.policy, &validator.version, param, decision.expression,
                      decision.stage});
}

void CauseFinder::find(Inputs& inputs, Arena& scratch, std::span<Violation> violations) {
  const Arena::Mark start = scratch.mark();
  const kube::Kind* blamed_version = nullptr;
  for (const Failure& failure : waiting_) {
    const Validator validator = {*failure.policy, inputs, *failure.version, failure.param.object,
                                 scratch};
    Violation& violation = violations[failure.violation];
    try {
      if (blamed_version != failure.version) {
        const bool is_delete = inputs.request().verb == Verb::kDelete;
        const Slots slots = validator.slots(failure.stage);
        blamed_version = nullptr;
        blame_.emplace(slots[is_delete ? kubecel::kOldObjectSlot : kubecel::kObjectSlot], arena_);
        blamed_version = failure.version;
      }
      follow_trace(validator, failure, violation);
    } catch (const LimitExceeded&) {
      // The verdict stands; it only goes without a cause.
      violation.explanation.clear();
    }
    scratch.rewind(start);
  }
}

void CauseFinder::follow_trace(const Validator& validator, const Failure& failure,
                               Violation& violation) {
  const Trace traced = trace(validator, *failure.expression, failure.stage,
                             explains_ ? Detail::kFull : Detail::kBrief);
  if (traced.root) origin_.point_at(blame_->cause_of(*traced.root), violation);
  if (!explains_) return;
  // Reports end up in CI logs.
  const bool has_secrets = validator.inputs.request().kind.kind == "Secret" ||
                           failure.param.object["kind"].text() == "Secret";
  if (traced.root) {
    explain(*traced.root, *blame_, has_secrets ? Values::kHidden : Values::kShown,
            violation.explanation);
  }
  if (failure.param.manifest) {
    violation.explanation.push_back("parameter: " + describe_param(failure.param));
  }
  violation.explanation.push_back(
      fmt::format("cost: {} of the {} allowed", traced.cost, cel::kDefaultCostLimit));
}

}  // namespace usher::policy
