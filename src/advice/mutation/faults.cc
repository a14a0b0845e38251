#include "advice/mutation/faults.h"

#include "advice/fields.h"
#include "advice/place.h"
#include "base/text.h"

namespace usher::advice {

void MutationFaults::note(const Site& site, const Scenario& scenario, bool is_certain,
                          std::optional<MutationFault> fault) {
  Tally& tally = tallies_[site];
  tally.may_work |= !fault;
  if (!fault) return;
  Kinds& kinds = tally.faults[*std::move(fault)];
  kinds.all.insert(scenario.kind());
  if (is_certain && scenario.is_named) kinds.certain.insert(scenario.kind());
}

void MutationFaults::advise(const policy::Policy& policy, std::vector<Advice>& advice) const {
  for (const auto& [site, tally] : tallies_) {
    for (const auto& [fault, kinds] : tally.faults) {
      const std::set<std::string_view>& failing = tally.may_work ? kinds.certain : kinds.all;
      if (failing.empty()) continue;
      advice.push_back({std::string(fault.id),
                        fmt::format("in {}, {}", describe_kinds(failing), fault.message),
                        line_of(policy, *site.expression, *site.expr)});
    }
  }
}

void MutationTrial::each_result(const cel::Expr& expr, bool is_certain, const Visit& visit) const {
  const auto is_reached = [this](const cel::Expr& part) {
    return reached.contains({&expression, &part});
  };
  if (!is_reached(expr) || is_call(expr, "optional.none")) return;
  if (expr.kind == cel::ExprKind::kConditional) {
    each_result(expr[1], is_certain && !is_reached(expr[2]), visit);
    each_result(expr[2], is_certain && !is_reached(expr[1]), visit);
  } else if (is_call(expr, "dyn") || is_call(expr, "optional.of")) {
    each_result(expr[0], is_certain, visit);
  } else {
    visit(expr, is_certain);
  }
}

}  // namespace usher::advice
