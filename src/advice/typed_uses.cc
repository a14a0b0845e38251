#include "advice/typed_uses.h"

#include <fmt/core.h>

#include "base/text.h"

namespace usher::advice {
namespace {

constexpr std::string_view kEqualities[] = {"_==_", "_!=_"};
constexpr std::string_view kOrderings[] = {"_<_", "_<=_", "_>_", "_>=_"};
constexpr std::string_view kSums[] = {"_+_", "_-_"};

// The part of an input that an operand surely is, or null.
const InputPart* sole_part(const Fact& fact) {
  return fact.parts.size() == 1 && fact.parts[0].schema ? fact.parts.data() : nullptr;
}

// The conversion that gives a field of this schema its documented type, or empty.
std::string_view conversion_of(const InputPart* part) {
  switch (part ? part->schema->format : kube::SchemaFormat::kNone) {
    case kube::SchemaFormat::kDate:
    case kube::SchemaFormat::kDateTime:
    case kube::SchemaFormat::kMicroDateTime:
      return "timestamp";
    case kube::SchemaFormat::kDuration:
      return "duration";
    default:
      return "";
  }
}

bool is_time_type(const cel::Expr& expr) {
  return *expr.type == cel::kTimestamp || *expr.type == cel::kDuration;
}

// Whether the field meets another operand in a way that is wrong for its text.
bool is_used_as_time(const cel::Expr& call, const InputPart& field, const cel::Expr& other_expr,
                     const InputPart* other) {
  const bool is_sum = contains(kSums, call.name);
  const bool is_ordering = contains(kOrderings, call.name);
  if (is_time_type(other_expr)) return is_sum || is_ordering || contains(kEqualities, call.name);
  // The times of built-in kinds are all in UTC, so their texts sort rightly.
  const bool sorts_as_text = !field.schema->source && conversion_of(&field) == "timestamp";
  return !conversion_of(other).empty() && (is_sum || (is_ordering && !sorts_as_text));
}

std::string describe_time(const InputPart& field) {
  const bool is_day = field.schema->format == kube::SchemaFormat::kDate;
  return fmt::format(
      "a policy reads {} as a string, whatever its schema says; convert it with {}({})", field.path,
      conversion_of(&field), is_day ? "... + 'T00:00:00Z'" : "");
}

std::string describe_list_use(const cel::Expr& call, const InputPart& list, const Fact& other) {
  const kube::ListType type = list.schema->list_type;
  if (type == kube::ListType::kAtomic ||
      (other.constant && other.constant->size() < 2 && call.name != "_+_")) {
    return "";
  }
  // Policies join and compare containers and the like as the plain lists that they are.
  if (!list.schema->source && !(type == kube::ListType::kSet && other.constant)) return "";
  if (contains(kEqualities, call.name)) {
    return fmt::format(
        "a policy compares {} in order, whatever its list type; use sets.equivalent()", list.path);
  }
  if (call.name != "_+_") return "";
  return fmt::format(
      "in a policy `+` appends to {} and keeps repeats, whatever its list type; filter() them out",
      list.path);
}

}  // namespace

std::string describe_typed_use(const cel::Expr& call, std::span<const Fact> operands) {
  if (call.kind != cel::ExprKind::kCall || operands.empty()) return "";
  // getHours() and its kin.
  if (const InputPart* receiver = sole_part(operands[0]);
      call.is_member && call.name.starts_with("get") && !conversion_of(receiver).empty()) {
    return describe_time(*receiver);
  }
  for (size_t side = 0; operands.size() == 2 && side < 2; ++side) {
    const InputPart* field = sole_part(operands[side]);
    if (!field) continue;
    const Fact& other = operands[1 - side];
    if (!conversion_of(field).empty() &&
        is_used_as_time(call, *field, call[1 - side], sole_part(other))) {
      return describe_time(*field);
    }
    if (field->schema->format == kube::SchemaFormat::kByte && *call[1 - side].type == cel::kBytes) {
      return fmt::format(
          "a policy reads {} as base64 text, not as bytes; compare it with such text", field->path);
    }
    if (std::string advice = describe_list_use(call, *field, other); !advice.empty()) return advice;
  }
  return "";
}

}  // namespace usher::advice
