#include "kubecel/quantity.h"

#include "formats/quantity.h"
#include "kubecel/libraries.h"

namespace usher::kubecel {
namespace {

struct QuantityValue final : cel::Opaque {
  QuantityValue(const formats::Quantity& quantity, bool computed)
      : amount(quantity), is_sum(computed) {}

  const cel::Type& type() const override { return kQuantityType; }
  std::string_view go_type() const override { return is_sum ? "*cel.Quantity" : "cel.Quantity"; }
  std::string_view go_content_type() const override { return "*resource.Quantity"; }
  std::string text() const override {
    Arena scratch;
    return std::string(amount.text(scratch));
  }
  Value equals(Value other, Arena& /*arena*/) const override {
    const auto* right = cel::opaque_if<QuantityValue>(other, kQuantityType);
    // The server does not know a sum for a quantity when it stands on the right.
    if (!right || right->is_sum) return cel::kNoSuchOverload;
    return Value::boolean(amount.compare(right->amount) == 0);
  }

  mutable formats::Quantity amount;  // No quantity is a constant, so only one thread sees it.
  bool is_sum;
};

formats::Quantity amount_of(Value value) {
  if (value.is_int())
    return formats::Quantity(value.as_int(), 0, formats::Quantity::Notation::kExponent);
  return cel::as_opaque<QuantityValue>(value).amount;
}

Value parse_quantity(const cel::Call& call) {
  const Result<formats::Quantity> parsed =
      formats::Quantity::parse(call.arena, call[0].as_string());
  if (!parsed) return cel::error(call.arena.copy(parsed.error().message));
  return call.arena.make<QuantityValue>(*parsed, false)->value();
}

Value is_quantity(const cel::Call& call) {
  return Value::boolean(formats::Quantity::parse(call.arena, call[0].as_string()).ok());
}

int quantity_order(const cel::Call& call) {
  formats::Quantity& receiver = cel::as_opaque<QuantityValue>(call[0]).amount;
  const formats::Quantity other = amount_of(call[1]);
  // On the server the receiver stays a big decimal, and so is no longer an integer.
  if (other.is_big()) receiver = receiver.as_big(call.arena);
  return receiver.compare(other);
}

Value quantity_as_integer(const cel::Call& call) {
  const std::optional<int64_t> number = amount_of(call[0]).as_integer();
  return number ? Value::integer(*number) : cel::error("cannot convert value to integer");
}

template <auto kOperation>
Value combine_quantities(const cel::Call& call) {
  const std::optional<formats::Quantity> result =
      (amount_of(call[0]).*kOperation)(call.arena, amount_of(call[1]));
  if (!result) throw LimitExceeded(formats::kSumIsTooLong);
  if (result->is_big()) TimeLimit::check();
  return call.arena.make<QuantityValue>(*result, true)->value();
}

constexpr cel::Parameters kTwoQuantities = {&kQuantityType, &kQuantityType};
constexpr cel::Parameters kQuantityAndInt = {&kQuantityType, &cel::kInt};

constexpr cel::Overload kQuantityOverloads[] = {
    cel::global("quantity", {&cel::kString}, kQuantityType, parse_quantity, cel::cost_of_scan),
    cel::global("isQuantity", {&cel::kString}, cel::kBool, is_quantity, cel::cost_of_scan),
    // Global on the server, although documented as a member.
    cel::global("sign", {&kQuantityType}, cel::kInt,
                [](const cel::Call& call) { return Value::integer(amount_of(call[0]).sign()); }),
    cel::member("isGreaterThan", kTwoQuantities, cel::kBool,
                [](const cel::Call& call) { return Value::boolean(quantity_order(call) > 0); }),
    cel::member("isLessThan", kTwoQuantities, cel::kBool,
                [](const cel::Call& call) { return Value::boolean(quantity_order(call) < 0); }),
    cel::member("compareTo", kTwoQuantities, cel::kInt,
                [](const cel::Call& call) { return Value::integer(quantity_order(call)); }),
    cel::member("asApproximateFloat", {&kQuantityType}, cel::kDouble,
                [](const cel::Call& call) {
                  return Value::real(amount_of(call[0]).as_approximate_double());
                }),
    cel::member("asInteger", {&kQuantityType}, cel::kInt, quantity_as_integer),
    cel::member("isInteger", {&kQuantityType}, cel::kBool,
                [](const cel::Call& call) {
                  return Value::boolean(amount_of(call[0]).as_integer().has_value());
                }),
    cel::member("add", kTwoQuantities, kQuantityType, combine_quantities<&formats::Quantity::plus>),
    cel::member("add", kQuantityAndInt, kQuantityType,
                combine_quantities<&formats::Quantity::plus>),
    cel::member("sub", kTwoQuantities, kQuantityType,
                combine_quantities<&formats::Quantity::minus>),
    cel::member("sub", kQuantityAndInt, kQuantityType,
                combine_quantities<&formats::Quantity::minus>),
};

}  // namespace

const formats::Quantity* quantity_in(Value value) {
  const auto* quantity = cel::opaque_if<QuantityValue>(value, kQuantityType);
  return quantity ? &quantity->amount : nullptr;
}

const cel::Library& quantity_library() {
  static constexpr cel::Library kLibrary = {kQuantityOverloads};
  return kLibrary;
}

}  // namespace usher::kubecel
