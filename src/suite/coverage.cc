#include "suite/coverage.h"

#include <algorithm>

#include "admission/inspect.h"
#include "advice/place.h"

namespace usher::suite {

struct Coverage::Reached final : cel::Tracer {
  void enter(const cel::Expr& expr) override { entered[expr.id] = true; }

  std::vector<bool> entered;
  bool has_run = false;
  bool seen_true = false;
  bool seen_false = false;
  bool has_changed_object = false;
};

namespace {

bool runs_only_at_times(const cel::Expr& parent, size_t child) {
  switch (parent.kind) {
    case cel::ExprKind::kAnd:
    case cel::ExprKind::kOr:
    case cel::ExprKind::kConditional:
      return child > 0;
    case cel::ExprKind::kMacro:
      // The body of filter() is not written in the source.
      return child == 1 || (child == 2 && parent.macro != cel::Macro::kFilter);
    default:
      return false;
  }
}

// A branch inside another that never ran is not listed.
void find_branches_never_run(const cel::Expr& expr, const std::vector<bool>& entered,
                             std::vector<const cel::Expr*>& found) {
  for (size_t i = 0; i < expr.children.size(); ++i) {
    if (entered[expr[i].id]) {
      find_branches_never_run(expr[i], entered, found);
    } else if (runs_only_at_times(expr, i)) {
      found.push_back(&expr[i]);
    }
  }
}

}  // namespace

size_t CoverageReport::covered_validations() const {
  return static_cast<size_t>(std::ranges::count_if(validations, &Validation::is_covered));
}

size_t CoverageReport::covered_mutations() const {
  return static_cast<size_t>(std::ranges::count_if(mutations, &Mutation::has_changed_object));
}

double CoverageReport::percent() const {
  const size_t all = validations.size() + mutations.size();
  const size_t covered = covered_validations() + covered_mutations();
  return all == 0 ? 100 : 100.0 * static_cast<double>(covered) / static_cast<double>(all);
}

Coverage::Coverage() = default;
Coverage::~Coverage() = default;

void Coverage::add_policies(const State& state) {
  for (const auto& bound : admission::policies_of(state).all()) add_policy(bound.policy);
  for (const auto& bound : admission::mutating_policies_of(state).all()) add_policy(bound.policy);
  for (const auto& bound : admission::image_validating_policies_of(state).all())
    add_policy(bound.policy);
}

void Coverage::add_policy(const std::shared_ptr<const policy::Policy>& added) {
  const policy::Policy& policy = *added;
  Covered& covered = policies_[{policy.manifest->file(), policy.manifest->line(),
                                std::string(policy.name), policy.is_mutating}];
  if (!covered.policy) covered = {added, std::vector<Reached>(policy.expressions.size())};
  for (size_t i = 0; i < policy.expressions.size(); ++i) {
    std::vector<bool>& entered = covered.expressions.at(i).entered;
    entered.resize(std::max<size_t>(entered.size(), policy.expressions[i].ast().id_limit));
    reached_[&policy.expressions[i]] = &covered.expressions[i];
  }
}

cel::Tracer& Coverage::begin(const policy::Expression& expression) {
  return *reached_.at(&expression);
}

void Coverage::end(const policy::Expression& expression, const cel::Outcome& outcome) {
  Reached& reached = *reached_.at(&expression);
  reached.has_run = true;
  reached.seen_true = reached.seen_true || outcome.value.is_true();
  reached.seen_false = reached.seen_false || outcome.value.is_false();
  const Path& path = expression.path();
  const bool decides = path[1] != PathStep("variables") && path.back() == PathStep("expression");
  if (decides && outcome.value.is_error()) ++errors_;
}

void Coverage::patched(const policy::Expression& expression, policy::PatchEffect effect) {
  reached_.at(&expression)->has_changed_object |= effect == policy::PatchEffect::kChanged;
  if (effect == policy::PatchEffect::kFailed) ++errors_;
}

CoverageReport Coverage::report() const {
  CoverageReport report;
  for (const auto& [place, covered] : policies_) {
    const policy::Policy& policy = *covered.policy;
    const auto& [file, line, name, is_mutating] = place;
    for (size_t i = 0; i < policy.expressions.size(); ++i) {
      const policy::Expression& expression = policy.expressions[i];
      const Reached& reached = covered.expressions[i];
      const auto validation =
          std::ranges::find(policy.validations, &expression, &policy::Validation::expression);
      if (validation != policy.validations.end()) {
        report.validations.push_back(
            {name, static_cast<size_t>(validation - policy.validations.begin()), file,
             expression.line(), reached.seen_true, reached.seen_false});
      }
      const auto mutation =
          std::ranges::find(policy.mutations, &expression, &policy::Mutation::expression);
      if (mutation != policy.mutations.end()) {
        report.mutations.push_back({name, static_cast<size_t>(mutation - policy.mutations.begin()),
                                    file, expression.line(), reached.has_changed_object});
      }
      std::vector<const cel::Expr*> never_run;
      if (reached.has_run) {
        find_branches_never_run(*expression.ast().root, reached.entered, never_run);
      }
      for (const cel::Expr* branch : never_run) {
        report.branches_never_run.push_back({name, std::string(expression.ast().text_of(*branch)),
                                             file, advice::line_of(policy, expression, *branch)});
      }
    }
  }
  return report;
}

}  // namespace usher::suite
