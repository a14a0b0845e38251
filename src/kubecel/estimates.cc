#include "kubecel/estimates.h"

#include "base/text.h"

namespace usher::kubecel {
namespace {

using cel::CallEstimate;
using cel::EstimatedCall;
using cel::saturated_product;
using cel::saturated_sum;
using cel::SizeRange;
using MaybeEstimate = std::optional<CallEstimate>;

uint64_t scans_of(uint64_t size, int passes = 1) {
  return cel::scaled(size, passes * cel::kScanFactor);
}

template <uint64_t kCost>
MaybeEstimate estimate_fixed(const EstimatedCall&) {
  return CallEstimate{kCost};
}

// Of `ip(text)`, but not of `cidr.ip()`.
template <int kPasses>
MaybeEstimate estimate_parsing(const EstimatedCall& call) {
  if (call.overload.is_member) return {};
  return CallEstimate{scans_of(call.most(0), kPasses)};
}

MaybeEstimate estimate_copy(const EstimatedCall& call) {
  return CallEstimate{scans_of(call.most(0)), call.operands[0].size};
}

const cel::Type* item_type_of(const cel::EstimatedOperand& list) {
  return list.expr->type->parameters[0];
}

MaybeEstimate estimate_walk(const EstimatedCall& call) {
  const cel::Type* item = item_type_of(call.operands[0]);
  if (!item) return CallEstimate{scans_of(call.most(0))};
  const bool is_text = *item == cel::kString || *item == cel::kBytes;
  const uint64_t per_item = 1 + (is_text ? scans_of(call.operands[0].most_per_item) : 0);
  return CallEstimate{saturated_product(call.most(0), per_item)};
}

MaybeEstimate estimate_replace(const EstimatedCall& call) {
  const uint64_t text = call.most(0);
  const uint64_t shortest_match = call.operands[1].size.least;
  const uint64_t replacement = call.most(2);
  uint64_t result = text;
  if (shortest_match == 0) {
    result = saturated_sum(saturated_product(saturated_sum(text, 1), replacement), text);
  } else if (replacement > shortest_match) {
    result = saturated_product(text / shortest_match + (text % shortest_match > 0), replacement);
  }
  return CallEstimate{scans_of(text, 2), SizeRange{0, result}};
}

MaybeEstimate estimate_split(const EstimatedCall& call) {
  uint64_t parts = call.most(0);
  if (call.operands.size() > 2 && call.literal_count(2)) {
    parts = call.operands[2].expr->literal.as_uint();  // A negative limit wraps around.
  }
  return CallEstimate{scans_of(call.most(0), 2), SizeRange{0, parts}};
}

MaybeEstimate estimate_join(const EstimatedCall& call) {
  const cel::EstimatedOperand& list = call.operands[0];
  uint64_t size = item_type_of(list) ? saturated_product(list.size.most, list.most_per_item) : 0;
  if (call.operands.size() > 1 && list.size.most > 0) {
    size = saturated_sum(size, saturated_product(call.most(1), list.size.most - 1));
  }
  return CallEstimate{scans_of(size), SizeRange{0, size}};
}

MaybeEstimate estimate_find(const EstimatedCall& call) {
  return CallEstimate{cel::estimated_match_cost(call.most(0), call.most(1)),
                      SizeRange{0, call.most(0)}};
}

template <uint64_t kComparison>
MaybeEstimate estimate_containment(const EstimatedCall& call) {
  const bool parses = call.declared(1) == cel::TypeKind::kString;
  return CallEstimate{kComparison + (parses ? scans_of(call.most(1)) : 0)};
}

MaybeEstimate estimate_format_check(const EstimatedCall& call) {
  constexpr double kLongestPattern = 128;
  return CallEstimate{cel::scaled(scans_of(call.most(1)), kLongestPattern * cel::kPatternFactor)};
}

MaybeEstimate estimate_library_equality(const EstimatedCall& call) {
  constexpr std::string_view kSmallTypes[] = {"net.IP", "net.CIDR", "kubernetes.Quantity",
                                              "kubernetes.Semver"};
  constexpr uint64_t kLongestFormat = 64;
  const std::string_view type = call.operands[0].expr->type->name;
  if (type != call.operands[1].expr->type->name) return {};
  if (contains(kSmallTypes, type)) return CallEstimate{1};
  if (type == "kubernetes.NamedFormat") return CallEstimate{scans_of(kLongestFormat)};
  if (type != "kubernetes.URL") return {};
  return CallEstimate{call.most(1) == cel::kUnbounded ? 1 : scans_of(call.most(1))};
}

// Earlier releases lack this many of the first.
constexpr size_t kAddedIn132 = 2;

constexpr cel::EstimateRule kLibraryEstimates[] = {
    {"_==_", estimate_library_equality},
    {"url", estimate_copy},
    {"url", estimate_parsing<1>},
    {"check", estimate_fixed<350'000>},
    {"isSorted", estimate_walk},
    {"sum", estimate_walk},
    {"min", estimate_walk},
    {"max", estimate_walk},
    {"indexOf", estimate_walk},
    {"lastIndexOf", estimate_walk},
    {"lowerAscii", estimate_copy},
    {"upperAscii", estimate_copy},
    {"substring", estimate_copy},
    {"trim", estimate_copy},
    {"replace", estimate_replace},
    {"split", estimate_split},
    {"join", estimate_join},
    {"find", estimate_find},
    {"findAll", estimate_find},
    {"ip", estimate_parsing<1>},
    {"isIP", estimate_parsing<1>},
    {"ip.isCanonical", estimate_parsing<2>},
    {"cidr", estimate_parsing<1>},
    {"isCIDR", estimate_parsing<1>},
    {"containsIP", estimate_containment<4>},
    {"containsCIDR", estimate_containment<7>},
    {"quantity", estimate_parsing<1>},
    {"isQuantity", estimate_parsing<1>},
    {"semver", estimate_parsing<1>},
    {"isSemver", estimate_parsing<1>},
    {"validate", estimate_format_check},
};

}  // namespace

uint64_t estimate_cost(const cel::Ast& ast, const cel::InputSizes& sizes, Version version) {
  return cel::estimate_cost(
      ast, sizes, std::span(kLibraryEstimates).subspan(version.minor >= 32 ? 0 : kAddedIn132),
      version.minor >= 33 ? cel::SizeTracking::kFull : cel::SizeTracking::kByPath);
}

}  // namespace usher::kubecel
