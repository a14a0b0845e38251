#include "advice/comparisons.h"

#include "advice/enums.h"
#include "advice/place.h"
#include "base/text.h"
#include "formats/quantity.h"

namespace usher::advice {
namespace {

bool is_quantity(const Fact& fact) {
  return !fact.parts.empty() && std::ranges::all_of(fact.parts, [](const InputPart& part) {
    return part.schema && part.schema->type == kube::SchemaType::kQuantity;
  });
}

// The literal of this text, if the comparison itself has it.
std::optional<Site> literal_in(const Site& site, std::string_view text) {
  std::optional<Site> found;
  cel::walk(*site.expr, [&](const cel::Expr& expr) {
    if (expr.kind == cel::ExprKind::kLiteral && same_value(expr.literal, Value::string(text))) {
      found = {site.expression, &expr};
    }
  });
  return found;
}

std::string_view nearest_of(std::string_view typed, const std::vector<std::string_view>& values) {
  const auto same = std::ranges::find(values, to_lower(typed),
                                      [](std::string_view value) { return to_lower(value); });
  return same != values.end() ? *same : closest_spelling(typed, values);
}

}  // namespace

// None if the field may have the constant.
std::optional<std::vector<std::string_view>> ComparisonAdviser::values_of(
    const Fact& field, std::string_view constant) const {
  std::vector<std::string_view> values;
  if (field.request_field == RequestField::kOperation) {
    values.assign(std::begin(kube::kVerbNames), std::end(kube::kVerbNames));
  } else if (field.request_field != RequestField::kNone) {
    // A cluster has other kinds too, so only another form of a known name counts.
    const bool is_kind = field.request_field == RequestField::kKind;
    const std::string lower = to_lower(constant);
    for (const kube::Kind* kind : catalog_.kinds()) {
      const std::string_view name = is_kind ? kind->kind : kind->plural;
      const bool is_own = field.constant && field.constant->text() == name;
      if (lower == kind->plural || lower == kind->singular ||
          (is_own && !closest_spelling(constant, std::span(&name, 1)).empty())) {
        values.insert(is_own ? values.begin() : values.end(), name);
      }
    }
  } else if (!field.may_be_other || field.fallback) {
    for (const InputPart& part : field.parts) {
      const std::vector<std::string_view> own = allowed_values(part);
      if (own.empty()) return std::nullopt;
      std::ranges::copy_if(own, std::back_inserter(values),
                           [&](std::string_view one) { return !contains(values, one); });
    }
  }
  const bool is_default =
      constant.empty() || (field.fallback && field.fallback->text() == constant);
  if (values.empty() || is_default || contains(values, constant)) return std::nullopt;
  return values;
}

void ComparisonAdviser::check_constant(const Site& site, const Fact& field,
                                       std::string_view constant) {
  const Subject subject(site, constant);
  std::string mended;
  std::string message;
  Arena arena;
  if (const auto values = values_of(field, constant)) {
    const bool is_name = field.request_field == RequestField::kKind ||
                         field.request_field == RequestField::kResource;
    mended = is_name ? (*values)[0] : nearest_of(constant, *values);
    message = mended.empty() ? "it is one of " + join(*values, ", ")
                             : fmt::format("did you mean '{}'?", mended);
  } else if (const auto amount = formats::Quantity::parse(arena, arena.copy(constant));
             is_quantity(field) && amount && amount->text(arena) != constant) {
    mended = amount->text(arena);
    message = fmt::format("the server writes that amount as '{}', so use quantity()", mended);
  } else {
    // A kind, or a default for a field that this kind lacks, says nothing of the other kinds.
    if (!field.constant) possible_.insert(subject);
    return;
  }
  const std::optional<Site> literal = literal_in(site, constant);
  Advice advice = advice_at(policy_, literal.value_or(site), "impossible-constant",
                            fmt::format("this is never '{}'; {}", constant, message));
  if (literal && !mended.empty()) add_fix(policy_, *literal, fmt::format("'{}'", mended), advice);
  found_.emplace(subject, std::move(advice));
}

void ComparisonAdviser::check_ordering(const Comparison& comparison) {
  const auto& [site, sides] = comparison;
  if (!is_quantity(sides[0]) && !is_quantity(sides[1])) return;
  std::string amounts[2];
  for (const size_t i : {0, 1}) {
    const cel::Expr& side = (*site.expr)[i];
    const bool is_number = sides[i].constant && !sides[i].constant->is_string();
    amounts[i] = text_of({site.expression, &side});
    if (side.type->kind == cel::TypeKind::kObject) return;
    amounts[i] = fmt::format("quantity({})", is_number ? "string(" + amounts[i] + ")" : amounts[i]);
  }
  const std::string_view name = site.expr->name;
  const std::string mended =
      fmt::format("{}.compareTo({}) {} 0", amounts[0], amounts[1], name.substr(1, name.size() - 2));
  Advice advice = advice_at(
      policy_, site, "quantity-as-text",
      fmt::format(
          "a quantity is a string here, so '900Mi' sorts after '1Gi', and no number compares "
          "with it; write `{}`",
          mended));
  add_fix(policy_, site, mended, advice);
  found_.emplace(Subject(site, ""), std::move(advice));
}

void ComparisonAdviser::check(const Comparison& comparison) {
  const auto& [site, sides] = comparison;
  const std::string_view name = site.expr->name;
  if (name != "_==_" && name != "_!=_" && name != "@in") return check_ordering(comparison);
  for (const size_t i : {0, 1}) {
    const Fact& field = sides[i];
    const Fact& other = sides[1 - i];
    if (!other.constant || other.request_field != RequestField::kNone) continue;
    const auto is_list = [](const InputPart& part) {
      return part.schema && part.schema->type == kube::SchemaType::kArray;
    };
    if (other.constant->is_string()) {
      if (name == "@in" && !std::ranges::all_of(field.parts, is_list)) continue;
      check_constant(site, name == "@in" ? element_of(field) : field, other.constant->text());
    } else if (name != "@in" && is_quantity(field) && other.constant->is_int()) {
      check_ordering(comparison);
    }
    for (const Value item : name == "@in" ? other.constant->items() : std::span<const Value>()) {
      if (item.is_string()) check_constant(site, field, item.text());
    }
  }
}

void ComparisonAdviser::advise(std::vector<Advice>& advice) const {
  for (const auto& [subject, one] : found_) {
    if (!possible_.contains(subject)) advice.push_back(one);
  }
}

bool ComparisonAdviser::has_advice_on(const policy::Expression* expression) const {
  return std::ranges::any_of(found_, [&](const auto& one) {
    return one.first.first.expression == expression && !possible_.contains(one.first);
  });
}

}  // namespace usher::advice
