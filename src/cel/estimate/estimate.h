#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "cel/ast.h"

// The most that an expression can cost, told from its syntax as cel-go tells it. The server refuses
// expressions by this number, so its oddities are copied. All sums and products saturate.
namespace usher::cel {

inline constexpr uint64_t kUnbounded = UINT64_MAX;

constexpr uint64_t saturated_sum(uint64_t a, uint64_t b) {
  return a > kUnbounded - b ? kUnbounded : a + b;
}
constexpr uint64_t saturated_product(uint64_t a, uint64_t b) {
  return b != 0 && a > kUnbounded / b ? kUnbounded : a * b;
}
// Rounded up, after a multiplication in floating point.
uint64_t scaled(uint64_t size, double factor);

// What reading one character costs, and one of a pattern.
inline constexpr double kScanFactor = 0.1;
inline constexpr double kPatternFactor = 0.25;
uint64_t estimated_match_cost(uint64_t text_size, uint64_t pattern_size);

// Characters, bytes, items or entries.
struct SizeRange {
  uint64_t least = 0;
  uint64_t most = kUnbounded;
};

// The receiver of a call, or an argument.
struct EstimatedOperand {
  const Expr* expr;
  SizeRange size;
  uint64_t most_per_item;  // Of a list among the inputs; otherwise unbounded.
};

// One of the overloads that a call may take.
struct EstimatedCall {
  const Overload& overload;
  std::span<const EstimatedOperand> operands;

  uint64_t most(size_t index) const { return operands[index].size.most; }
  TypeKind declared(size_t index) const { return overload.parameters[index]->kind; }
  // Of an operand that is a literal int; a negative one counts as 0.
  std::optional<uint64_t> literal_count(size_t index) const;
};

// Without that of the operands.
struct CallEstimate {
  uint64_t cost = 1;
  std::optional<SizeRange> size = {};
};

// Nothing leaves the call to the next rule for the function. With none, a call costs 1.
struct EstimateRule {
  std::string_view function;
  std::optional<CallEstimate> (*estimate)(const EstimatedCall& call);
};

// The steps of a path, beside a variable's name and fields.
inline constexpr std::string_view kItemsStep = "@items";
inline constexpr std::string_view kIndicesStep = "@indices";
inline constexpr std::string_view kValuesStep = "@values";
inline constexpr std::string_view kKeysStep = "@keys";

// The largest size of the input at a path such as {"self", "ports", "@items"}, if it is known.
// The path of a part of a computed value starts with that part's step.
using InputSizes = std::function<std::optional<uint64_t>(std::span<const std::string_view> path)>;

// Before 0.23, cel-go knows the size of an input by its path, but follows no size through a
// variable, `dyn`, an optional, or the entries of what the expression builds.
enum class SizeTracking : bool { kByPath, kFull };

// `rules` come before those of CEL's own libraries.
uint64_t estimate_cost(const Ast& ast, const InputSizes& sizes, std::span<const EstimateRule> rules,
                       SizeTracking tracking);

}  // namespace usher::cel
