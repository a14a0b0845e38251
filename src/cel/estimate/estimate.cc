#include "cel/estimate/estimate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "base/limit.h"
#include "base/text.h"
#include "cel/estimate/standard_estimates.h"
#include "cel/runtime/cost.h"

namespace usher::cel {
namespace {

constexpr uint64_t kNewListEstimate = 10;
constexpr uint64_t kNewMapEstimate = 30;
constexpr uint64_t kNewMessageEstimate = 40;

using InputPath = std::span<std::string_view>;

// The sizes of the keys and values of a list or map that the expression builds.
struct EntrySizes {
  bool is_list;
  SizeRange key;
  SizeRange value;
};

struct Estimate {
  uint64_t cost = 0;
  std::optional<SizeRange> size = {};  // If unset, the path or the type may tell it.
  InputPath path = {};
  std::optional<EntrySizes> entries = {};
  std::optional<SizeRange> last_resort = {};  // The size, if neither does.
};

struct Local {
  Estimate estimate;           // Of reading it.
  std::string_view step = {};  // If set, each reading adds it to the path anew.
};

uint64_t total(std::initializer_list<uint64_t> costs) {
  uint64_t sum = 0;
  for (const uint64_t cost : costs) sum = saturated_sum(sum, cost);
  return sum;
}

SizeRange either(SizeRange a, SizeRange b) {
  return {std::min(a.least, b.least), std::max(a.most, b.most)};
}

std::optional<EntrySizes> either(const std::optional<EntrySizes>& a,
                                 const std::optional<EntrySizes>& b) {
  if (!a || !b) return {};
  return EntrySizes{a->is_list, either(a->key, b->key), either(a->value, b->value)};
}

bool has_unit_size(const Type& type, SizeTracking tracking) {
  using enum TypeKind;
  constexpr TypeKind kScalars[] = {kBool, kInt, kUint, kDouble, kDuration, kTimestamp};
  return type.kind == kOptional && tracking == SizeTracking::kFull
             ? has_unit_size(*type.parameters[0], tracking)
             : contains(kScalars, type.kind);
}

bool may_take(const Type* declared, const Type* given) {
  if (!declared || !given) return true;
  if (declared->kind == TypeKind::kParameter || declared->kind == TypeKind::kDyn ||
      given->kind == TypeKind::kDyn) {
    return true;
  }
  return declared->name == given->name && may_take(declared->parameters[0], given->parameters[0]) &&
         may_take(declared->parameters[1], given->parameters[1]);
}

bool may_be_taken(const Overload& overload, const Expr& call) {
  if (call.overload) return call.overload == &overload;
  if (overload.is_member != call.is_member || overload.arity() != call.children.size())
    return false;
  for (size_t i = 0; i < call.children.size(); ++i) {
    if (!may_take(overload.parameters[i], call[i].type)) return false;
  }
  return true;
}

// The depth of its recursion is bounded by the parser.
class CostEstimator {
 public:
  CostEstimator(const Ast& ast, const InputSizes& sizes, std::span<const EstimateRule> rules,
                SizeTracking tracking)
      : sizes_(sizes), rules_(rules), tracking_(tracking), locals_(ast.local_count) {}

  Estimate of(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::kLiteral:
        return {0, SizeRange{cost_size(expr.literal), cost_size(expr.literal)}};
      case ExprKind::kIdentifier:
        if (expr.binding == Binding::kLocal) return of_local(expr);
        return {.cost = 1, .path = extended({}, expr.name)};
      case ExprKind::kSelect:
        return of_selection(expr);
      case ExprKind::kHas:
        return {of(expr[0]).cost};
      case ExprKind::kIndex:
        return of_index(expr);
      case ExprKind::kCall:
        return of_call(expr);
      case ExprKind::kAnd:
      case ExprKind::kOr:
        return {total({of(expr[0]).cost, of(expr[1]).cost})};
      case ExprKind::kConditional:
        return of_conditional(expr);
      case ExprKind::kList:
      case ExprKind::kMap:
        return of_aggregate(expr);
      case ExprKind::kMessage:
        return {saturated_sum(of_aggregate(expr).cost, kNewMessageEstimate - kNewMapEstimate)};
      case ExprKind::kMacro:
        break;
    }
    if (expr.macro == Macro::kBind) return of_bind(expr);
    return expr.maps_optional() ? of_optional_map(expr) : of_loop(expr);
  }

 private:
  // A quirk: cel-go appends to a Go slice, so paths with one parent may share their last step. A
  // loop over `x.a` whose body reads `x.b` is then given the size of `x.b`.
  InputPath extended(InputPath path, std::string_view step) {
    std::string_view* steps = path.data();
    if (path.empty() || std::has_single_bit(path.size())) {
      steps = arena_.allocate_array<std::string_view>(std::max<size_t>(1, 2 * path.size()));
      std::ranges::copy(path, steps);
    }
    steps[path.size()] = step;
    return {steps, path.size() + 1};
  }

  std::optional<SizeRange> size_of(const Estimate& estimate, const Expr& expr) const {
    if (estimate.size) return estimate.size;
    if (const auto most = estimate.path.empty() ? std::nullopt : sizes_(estimate.path)) {
      return SizeRange{0, *most};
    }
    return has_unit_size(*expr.type, tracking_) ? SizeRange{1, 1} : estimate.last_resort;
  }

  SizeRange known_size(const Estimate& estimate, const Expr& expr) const {
    return size_of(estimate, expr).value_or(SizeRange());
  }

  // Its size is always set.
  Estimate measured(const Expr& expr) {
    Estimate estimate = of(expr);
    estimate.size = known_size(estimate, expr);
    return estimate;
  }

  // By paths alone, an operand is measured only once the others may have changed its path.
  Estimate of_operand(const Expr& expr) { return tracks_fully() ? measured(expr) : of(expr); }

  bool tracks_fully() const { return tracking_ == SizeTracking::kFull; }

  Estimate of_local(const Expr& expr) {
    auto [estimate, step] = locals_[static_cast<size_t>(expr.slot)];
    if (!step.empty()) estimate.path = extended(estimate.path, step);
    return estimate;
  }

  Estimate of_selection(const Expr& expr) {
    const Estimate operand = of(expr[0]);
    if (expr.is_optional) return {saturated_sum(operand.cost, 1)};
    const TypeKind kind = expr[0].type->kind;
    const bool is_charged = kind == TypeKind::kMap || kind == TypeKind::kObject;
    return {.cost = saturated_sum(operand.cost, is_charged ? 1 : 0),
            .path = extended(operand.path, expr.name)};
  }

  Estimate of_index(const Expr& expr) {
    const Estimate operand = of(expr[0]);
    Estimate item = {total({operand.cost, of(expr[1]).cost, 1})};
    const TypeKind kind = expr[0].type->kind;
    if (expr.is_optional || kind == TypeKind::kOptional) return item;
    item.path = extended(operand.path, kind == TypeKind::kList ? kItemsStep : kValuesStep);
    if (tracks_fully()) item.size = operand.entries ? operand.entries->value : size_of(item, expr);
    return item;
  }

  Estimate of_conditional(const Expr& expr) {
    const uint64_t condition = of(expr[0]).cost;
    const Estimate yes = of_operand(expr[1]);
    const Estimate no = of_operand(expr[2]);
    return {.cost = saturated_sum(condition, std::max(yes.cost, no.cost)),
            .size = either(known_size(yes, expr[1]), known_size(no, expr[2])),
            .entries = either(yes.entries, no.entries)};
  }

  Estimate of_aggregate(const Expr& expr) {
    const bool is_list = expr.kind == ExprKind::kList;
    const uint64_t count = expr.children.size() / (is_list ? 1 : 2);
    const SizeRange none = {count == 0 ? 0 : kUnbounded, 0};
    EntrySizes entries = {is_list, is_list ? SizeRange{1, 1} : none, none};
    uint64_t cost = is_list ? kNewListEstimate : kNewMapEstimate;
    for (size_t i = 0; i < expr.children.size(); ++i) {
      const Estimate part = measured(expr[i]);
      cost = saturated_sum(cost, part.cost);
      SizeRange& so_far = is_list || i % 2 == 1 ? entries.value : entries.key;
      so_far = either(so_far, *part.size);
    }
    return {.cost = cost,
            .size = SizeRange{count, count},
            .entries = tracks_fully() ? std::optional(entries) : std::nullopt};
  }

  uint64_t most_per_item(InputPath list) const {
    if (list.empty()) return kUnbounded;
    std::vector<std::string_view> path(list.begin(), list.end());
    path.push_back(kItemsStep);
    return sizes_(path).value_or(kUnbounded);
  }

  CallEstimate of_overload(const EstimatedCall& call) const {
    for (const std::span<const EstimateRule> rules : {rules_, standard_estimates()}) {
      for (const EstimateRule& rule : rules) {
        if (rule.function != call.overload.function) continue;
        if (const std::optional<CallEstimate> estimate = rule.estimate(call)) return *estimate;
      }
    }
    return {};
  }

  Estimate of_call(const Expr& expr) {
    TimeLimit::check();
    if (expr.name == "dyn" && tracks_fully()) {
      const Estimate inner = measured(expr[0]);
      return {.cost = saturated_sum(inner.cost, 1), .size = inner.size, .entries = inner.entries};
    }
    const size_t count = expr.children.size();
    std::array<EstimatedOperand, kMaxArguments> operands = {};
    std::array<Estimate, kMaxArguments> parts;
    const auto describe = [&](size_t i) {
      const bool is_list = expr[i].type->kind == TypeKind::kList;
      operands[i] = {&expr[i], known_size(parts[i], expr[i]),
                     is_list ? most_per_item(parts[i].path) : kUnbounded};
    };
    Estimate call;
    for (size_t turn = 0; turn < count; ++turn) {
      const size_t i = expr.is_member ? (turn + 1) % count : turn;  // The receiver comes last.
      parts[i] = of_operand(expr[i]);
      call.cost = saturated_sum(call.cost, parts[i].cost);
      if (tracks_fully()) describe(i);
    }
    for (size_t i = 0; !tracks_fully() && i < count; ++i) describe(i);
    uint64_t dearest = 0;
    for (const Overload* overload : expr.function->overloads) {
      if (!may_be_taken(*overload, expr)) continue;
      const auto [cost, size] = of_overload({*overload, std::span(operands).first(count)});
      dearest = std::max(dearest, cost);
      if (size) call.size = either(*size, call.size.value_or(*size));
    }
    call.cost = saturated_sum(call.cost, dearest);
    if (expr.name == "_+_") call.entries = either(parts[0].entries, parts[1].entries);
    return call;
  }

  // It expands to a loop over an empty list.
  Estimate of_bind(const Expr& macro) {
    locals_[static_cast<size_t>(macro.slot)] = {of(macro[0])};
    Estimate& local = locals_[static_cast<size_t>(macro.slot)].estimate;
    local.size = size_of(local, macro[0]);
    const uint64_t value_cost = std::exchange(local.cost, 1);
    const Estimate body = of(macro[1]);
    return {.cost = total({kNewListEstimate, value_cost, body.cost}),
            .size = size_of(body, macro[1]),
            .entries = body.entries};
  }

  // It expands to `x.hasValue() ? optional.of(bind(x.value(), body)) : optional.none()`.
  Estimate of_optional_map(const Expr& macro) {
    const uint64_t call = saturated_sum(of(macro[0]).cost, 1);
    // A quirk: by its path alone, the variable is taken for an input.
    locals_[static_cast<size_t>(macro.slot)] = {{1}, tracks_fully() ? "" : macro.variables[0]};
    const uint64_t wrapping = macro.macro == Macro::kOptMap ? 1 : 0;
    return {total({call, call, kNewListEstimate, of(macro[1]).cost, wrapping})};
  }

  void declare_loop_variables(const Expr& macro, const Estimate& range) {
    const bool is_list =
        range.entries ? range.entries->is_list : macro[0].type->kind == TypeKind::kList;
    for (size_t i = 0; i < macro.variables.size(); ++i) {
      const bool is_value = macro.variables.size() == 1 ? is_list : i == 1;
      const std::string_view step =
          is_value ? (is_list ? kItemsStep : kValuesStep) : (is_list ? kIndicesStep : kKeysStep);
      Local& local = locals_[static_cast<size_t>(macro.slot) + i];
      if (!tracks_fully()) {
        const bool has_path = is_list || macro[0].type->kind == TypeKind::kMap;
        local = has_path ? Local{{.cost = 1, .path = range.path}, step} : Local{{1}};
        continue;
      }
      local = {{.cost = 1, .path = extended(range.path, step)}};
      if (range.entries) {
        local.estimate.last_resort = is_value ? range.entries->value : range.entries->key;
      }
    }
  }

  // The numbers are what the macro's expansion adds, once and for each element.
  Estimate of_loop(const Expr& macro) {
    const Estimate range = of(macro[0]);
    declare_loop_variables(macro, range);
    const uint64_t filter = macro.children.size() == 3 ? of(macro[1]).cost : 0;
    const Expr& body_expr = *macro.children.back();
    const Estimate body = measured(body_expr);
    const SizeRange count = size_of(range, macro[0]).value_or(SizeRange());
    const auto cost = [&](uint64_t once, uint64_t per_element) {
      const uint64_t step = total({filter, body.cost, per_element});
      return total({range.cost, once, saturated_product(count.most, step)});
    };
    // A quirk: by paths alone, even a loop that gives a boolean has the size of its range.
    const std::optional<SizeRange> of_test = tracks_fully() ? std::nullopt : std::optional(count);
    switch (macro.macro) {
      case Macro::kAll:
        return {cost(1, 3), of_test};
      case Macro::kExists:
        return {cost(1, 4), of_test};
      case Macro::kExistsOne:
        return {cost(2, 2), of_test};
      case Macro::kTransformMap:
        return {cost(kNewMapEstimate + 1, 3), count};
      case Macro::kTransformMapEntry:
        return {cost(kNewMapEstimate + 1, 2), count};
      case Macro::kSortBy: {
        const CallEstimate sorting = estimate_sorting(count, body_expr.type->kind);
        return {saturated_sum(cost(2 * kNewListEstimate + 3, kNewListEstimate + 2), sorting.cost),
                sorting.size};
      }
      default:
        return {.cost = cost(kNewListEstimate + 1, kNewListEstimate + 2),
                .size = count,
                .entries = tracks_fully()
                               ? std::optional(EntrySizes{true, {1, 1}, {0, body.size->most}})
                               : std::nullopt};
    }
  }

  const InputSizes& sizes_;
  std::span<const EstimateRule> rules_;
  SizeTracking tracking_;
  Arena arena_;
  std::vector<Local> locals_;
};

}  // namespace

uint64_t scaled(uint64_t size, double factor) {
  const double product = std::ceil(static_cast<double>(size) * factor);
  return product < 0x1p64 ? static_cast<uint64_t>(product) : kUnbounded;
}

uint64_t estimated_match_cost(uint64_t text_size, uint64_t pattern_size) {
  return saturated_product(scaled(saturated_sum(text_size, 1), kScanFactor),
                           scaled(pattern_size, kPatternFactor));
}

std::optional<uint64_t> EstimatedCall::literal_count(size_t index) const {
  const Expr& expr = *operands[index].expr;
  if (expr.kind != ExprKind::kLiteral || !expr.literal.is_int()) return {};
  return static_cast<uint64_t>(std::max<int64_t>(expr.literal.as_int(), 0));
}

uint64_t estimate_cost(const Ast& ast, const InputSizes& sizes, std::span<const EstimateRule> rules,
                       SizeTracking tracking) {
  return CostEstimator(ast, sizes, rules, tracking).of(*ast.root).cost;
}

}  // namespace usher::cel
