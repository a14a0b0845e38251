// The cost is estimated with one list of the inputs given a size and all others one item, for loops
// that run to their end and strings that are short. Bisection then finds the size at the limit.

#include "advice/costs.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "cel/ast.h"

namespace usher::advice {
namespace {

constexpr int kLargestLikelyList = 2000;
constexpr double kAuthorizerCheckCost = 350'000;

struct Estimate {
  double cost = 0;
  double size = 1;
  // Of an input, with oldObject counted as object. For a list that was built, that of its items'
  // list.
  std::string path = {};
  bool is_path = false;  // A further step does not pay for starting a path.
};

// What a macro pays for each element beside its filter and body.
double loop_overhead(cel::Macro macro) {
  switch (macro) {
    case cel::Macro::kAll:
    case cel::Macro::kTransformMap:
      return 3;
    case cel::Macro::kExists:
      return 4;
    case cel::Macro::kMap:
    case cel::Macro::kSortBy:
      return 12;
    default:
      return 0;
  }
}

class CostModel {
 public:
  CostModel(const policy::Policy& policy, std::string_view large_list, int size)
      : large_list_(large_list), size_(size) {
    // A variable reads only those before it, and is not charged to its reader.
    for (const auto& [name, expression] : policy.variables) {
      variables_[name] = estimate(*expression->ast().root);
    }
  }

  double cost_of(const policy::Expression& expression) {
    lists_.clear();
    return estimate(*expression.ast().root).cost;
  }

  // Those that the last expression looped over or compared.
  const std::set<std::string>& lists() const { return lists_; }

 private:
  Estimate estimate(const cel::Expr& expr) {
    switch (expr.kind) {
      case cel::ExprKind::kLiteral:
        return {};
      case cel::ExprKind::kIdentifier:
        if (expr.binding == cel::Binding::kLocal) return at(locals_[expr.slot], 1);
        return at(std::string(expr.name == "oldObject" ? "object" : expr.name), 1);
      case cel::ExprKind::kSelect:
      case cel::ExprKind::kHas:
      case cel::ExprKind::kIndex:
        return step(expr);
      case cel::ExprKind::kMacro:
        return loop(expr);
      default:
        return operation(expr);
    }
  }

  Estimate at(std::string path, double cost) const {
    const double size = path == large_list_ ? size_ : 1;
    return {cost, size, std::move(path), true};
  }

  Estimate step(const cel::Expr& expr) {
    const Estimate operand = estimate(expr[0]);
    const double cost =
        operand.cost + (operand.is_path ? 1 : 2) - (expr.kind == cel::ExprKind::kHas ? 1 : 0);
    if (expr.kind == cel::ExprKind::kIndex) {
      return at(operand.path + "[]", cost + std::max(0.0, estimate(expr[1]).cost - 1));
    }
    if (operand.path != "variables") return at(concatenate({operand.path, ".", expr.name}), cost);
    const Estimate& variable = variables_[expr.name];
    return {cost, variable.size, variable.path, true};
  }

  Estimate loop(const cel::Expr& expr) {
    const Estimate range = estimate(expr[0]);
    lists_.insert(range.path);
    for (size_t i = 0; i < expr.variables.size(); ++i) {
      locals_[expr.slot + static_cast<int>(i)] = range.path + "[]";
    }
    // A filter is taken to keep next to nothing, as one that looks for faults does.
    const double each =
        estimate(expr[1]).cost + (expr.children.size() > 2 ? 0 : loop_overhead(expr.macro));
    const bool gives_list = expr.type->kind == cel::TypeKind::kList;
    return {range.cost + range.size * each + 1, gives_list ? range.size : 1,
            gives_list ? range.path : ""};
  }

  Estimate operation(const cel::Expr& expr) {
    std::vector<Estimate> operands;
    Estimate result;
    for (const cel::Expr* child : expr.children) {
      result.cost += operands.emplace_back(estimate(*child)).cost;
    }
    if (expr.kind == cel::ExprKind::kList) {
      return {result.cost > 0 ? result.cost + 10 : 0, static_cast<double>(operands.size())};
    }
    if (expr.kind == cel::ExprKind::kConditional) {
      const Estimate& larger = operands[operands[1].size >= operands[2].size ? 1 : 2];
      return {operands[0].cost + std::max(operands[1].cost, operands[2].cost), larger.size,
              larger.path};
    }
    if (expr.kind != cel::ExprKind::kCall) return result;
    if (expr.name == "orValue" || expr.name == "or") {
      return {operands[0].cost, operands[0].size, operands[0].path};
    }
    if (expr.name == "_+_") {
      return {result.cost + 1, std::max(operands[0].size, operands[1].size), operands[0].path};
    }
    result.cost += call_cost(expr, operands);
    return result;
  }

  double call_cost(const cel::Expr& call, std::span<const Estimate> operands) {
    const auto size_of = [&](size_t i) {
      lists_.insert(operands[i].path);
      return operands[i].size;
    };
    if (call.name == "check") return kAuthorizerCheckCost;
    if (call.name == "sets.contains" || call.name == "sets.intersects") {
      return 1 + size_of(0) * size_of(1);
    }
    if (call.name == "sets.equivalent") return 1 + 2 * size_of(0) * size_of(1);
    if (call.name == "distinct" || call.name == "sort") return 11 + 2 * size_of(0) * size_of(0);
    // Only a list whose type the checker knows is paid for by its length.
    if (call.name == "@in" && call[1].type->kind == cel::TypeKind::kList &&
        call[1].kind != cel::ExprKind::kList) {
      return size_of(1);
    }
    return 1;
  }

  std::string_view large_list_;
  int size_;
  std::map<std::string_view, Estimate> variables_;
  std::map<int, std::string> locals_;
  std::set<std::string> lists_;
};

// The smallest size of `list` at which the expression passes the limit, if that is a likely one.
std::optional<int> size_at_limit(const policy::Policy& policy, const policy::Expression& expression,
                                 std::string_view list) {
  const auto passes_limit = [&](int size) {
    return CostModel(policy, list, size).cost_of(expression) >
           static_cast<double>(cel::kDefaultCostLimit);
  };
  if (!passes_limit(kLargestLikelyList)) return std::nullopt;
  int low = 0;
  int high = kLargestLikelyList;
  while (high - low > 1) (passes_limit((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

}  // namespace

void advise_on_costs(const policy::Policy& policy, std::vector<Advice>& advice) {
  CostModel survey(policy, "-", 1);
  for (const policy::Expression& expression : policy.expressions) {
    survey.cost_of(expression);
    std::optional<std::pair<int, std::string>> worst;
    for (const std::string& list : survey.lists()) {
      const std::optional<int> size =
          list.empty() ? std::nullopt : size_at_limit(policy, expression, list);
      if (size && (!worst || *size < worst->first)) worst = {*size, list};
    }
    if (!worst) continue;
    advice.push_back(
        {"costly",
         fmt::format("this can pass the cost limit, and then fail, once {} has about {}; "
                     "limit its size in an earlier test, or do less for each item",
                     worst->second, counted(static_cast<size_t>(worst->first), "item")),
         expression.line()});
  }
}

}  // namespace usher::advice
