#include "kube/decode/round_trip.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/base64.h"
#include "base/text.h"
#include "document/builder.h"
#include "document/json_writer.h"
#include "formats/quantity.h"
#include "kube/decode/timestamp.h"
#include "kube/edit.h"

namespace usher::kube {
namespace {

bool is_go_zero(Value value) {
  return is_blank(value) || value.is_false() || (value.is_int() && value.as_int() == 0);
}

bool is_number(Value value) { return value.is_int() || value.is_double(); }

// Most quantities are written as the server would write them, and need no arithmetic.
[[gnu::flatten]] bool is_plainly_canonical(std::string_view quantity) {
  constexpr size_t kMostDigits = 6;
  size_t digits = 0;
  int number = 0;
  for (; digits < std::min(quantity.size(), kMostDigits) && is_digit(quantity[digits]); ++digits) {
    number = number * 10 + quantity[digits] - '0';
  }
  if (digits == 0 || quantity[0] == '0') return false;
  const std::string_view suffix = quantity.substr(digits);
  if (suffix == "Mi" || suffix == "Gi") return number % 1024 != 0;
  return (suffix.empty() || suffix == "m") && number % 1000 != 0;
}

std::string hint_for_mismatch(const Schema& schema, Value value) {
  if (schema.type == SchemaType::kString && (value.is_bool() || is_number(value))) {
    return "put the value in quotes";
  }
  if (schema.type == SchemaType::kArray && !value.is_list()) return "this field is a list";
  const std::string_view text = value.text();
  const bool quoted_number =
      schema.type == SchemaType::kInteger && !text.empty() && std::ranges::all_of(text, is_digit);
  const bool quoted_bool =
      schema.type == SchemaType::kBoolean && (text == "true" || text == "false");
  return quoted_number || quoted_bool ? "take the quotes off the value" : "";
}

// The depth of its recursion is bounded by that of the document.
class GoRoundTrip {
 public:
  GoRoundTrip(Arena& arena, Reading reading, DecodeFaults& faults, DecodeFaults::Pass pass)
      : arena_(arena), reading_(reading), faults_(faults), pass_(pass) {}

  [[gnu::always_inline]] Value convert(const Schema& schema, Value value, const Trail& trail) {
    switch (schema.type) {
      case SchemaType::kString:
        if (schema.format != SchemaFormat::kNone) return formatted(schema, value, trail);
        return value.is_string() ? value : mismatch(schema, value, trail, str(""));
      case SchemaType::kBoolean:
        return value.is_bool() ? value : mismatch(schema, value, trail, Value::boolean(false));
      case SchemaType::kInteger:
        return integer(schema, value, trail);
      case SchemaType::kNumber:
        if (value.is_int()) return Value::real(static_cast<double>(value.as_int()));
        return value.is_double() ? value : mismatch(schema, value, trail, Value::real(0));
      case SchemaType::kIntOrString:
        return value.is_string() ? value : integer(schema, value, trail);
      case SchemaType::kQuantity:
        return quantity(value, trail);
      case SchemaType::kArray:
        return value.is_list() ? list(schema, value, trail) : mismatch(schema, value, trail, {});
      case SchemaType::kMap:
        return value.is_map() ? map(schema, value, trail) : mismatch(schema, value, trail, {});
      case SchemaType::kObject:
        return object(schema, value.is_map() ? value : mismatch(schema, value, trail, {}), trail);
      case SchemaType::kAny:
        break;
    }
    return schema.items ? schema_union(schema, value, trail) : value;
  }

 private:
  using Decoder = DecodeFaults::Decoder;

  // Gives `zero`, which is no fault for a null.
  Value mismatch(const Schema& schema, Value value, const Trail& trail, Value zero) {
    if (!value.is_null()) report_mismatch(schema, value, trail);
    return zero;
  }

  [[gnu::cold, gnu::noinline]] void report_mismatch(const Schema& schema, Value value,
                                                    const Trail& trail) {
    // These types decode themselves, through a plain type.
    std::string_view inner_type;
    if (schema.type == SchemaType::kIntOrString) inner_type = "int32";
    if (schema.format == SchemaFormat::kDateTime || schema.format == SchemaFormat::kMicroDateTime) {
      inner_type = "string";
    }
    const bool is_quoted =
        is_number(value) && (schema.type == SchemaType::kInteger || inner_type == "int32");
    faults_.add_mismatch(trail, go_json_type(value), is_quoted ? to_json(value) : "",
                         inner_type.empty() ? schema.go_type : inner_type,
                         inner_type.empty() ? Decoder::kReadsOn : Decoder::kStops,
                         hint_for_mismatch(schema, value));
  }

  Value integer(const Schema& schema, Value value, const Trail& trail) {
    const bool wide = schema.type == SchemaType::kInteger && schema.format != SchemaFormat::kInt32;
    if (value.is_int() && (wide || std::in_range<int32_t>(value.as_int()))) return value;
    return mismatch(schema, value, trail, Value::integer(0));
  }

  [[gnu::noinline]] Value quantity(Value value, const Trail& trail) {
    if (value.is_null()) return str("0");
    if (is_plainly_canonical(value.text())) return value;
    const std::string_view text =
        value.is_string() ? trim_space(value.as_string()) : arena_.copy(to_json(value));
    const Result<formats::Quantity> parsed = formats::Quantity::parse(arena_, text);
    if (parsed) return str(parsed->text(arena_));
    faults_.add_malformed(trail, parsed.error().message);
    return str("0");
  }

  [[gnu::noinline]] Value formatted(const Schema& schema, Value value, const Trail& trail) {
    const bool is_bytes = schema.format == SchemaFormat::kByte;
    if (is_bytes && value.is_null() && reading_ == Reading::kStored) return str("");
    if (is_bytes && value.is_list()) return bytes_from_list(value, trail);
    if (!value.is_string()) return mismatch(schema, value, trail, {});
    if (is_bytes) return bytes(value, trail);
    const Result<Value> time =
        canonical_time(arena_, value.as_string(), schema.format == SchemaFormat::kMicroDateTime);
    if (time) return *time;
    faults_.add_malformed(trail, time.error().message);
    return {};
  }

  Value bytes(Value value, const Trail& trail) {
    size_t bad_offset = 0;
    if (auto decoded = base64::decode(value.as_string(), &bad_offset)) {
      const std::string canonical = base64::encode(*decoded);
      return canonical == value.as_string() ? value : Value::string(arena_, canonical);
    }
    faults_.add_malformed(trail, fmt::format("illegal base64 data at input byte {}", bad_offset),
                          Decoder::kReadsOn, "this field holds base64");
    return {};
  }

  Value bytes_from_list(Value list, const Trail& trail) {
    constexpr Schema kByte = {.type = SchemaType::kInteger, .go_type = "uint8"};
    std::string bytes;
    for (Value item : list.items()) {
      if (!item.is_int() || !std::in_range<uint8_t>(item.as_int())) {
        mismatch(kByte, item, trail, {});
      }
      bytes += static_cast<char>(int_or_zero(item));
    }
    return Value::string(arena_, base64::encode(bytes));
  }

  static bool is_plain_string(const Schema& schema) {
    return schema.type == SchemaType::kString && schema.format == SchemaFormat::kNone;
  }

  static bool stays_as_it_is(const Schema& schema, Value value) {
    return value.is_string() ? is_plain_string(schema)
                             : value.is_bool() && schema.type == SchemaType::kBoolean;
  }

  [[gnu::noinline]] Value list(const Schema& schema, Value value, const Trail& trail) {
    const std::span<const Value> items = value.items();
    if (items.empty()) return reading_ == Reading::kStored ? Value() : value;
    if (is_plain_string(*schema.items) && std::ranges::all_of(items, &Value::is_string)) {
      return value;
    }
    ListBuilder converted(arena_, items.size());
    for (size_t index = 0; index < items.size(); ++index) {
      converted.push_back(convert(*schema.items, items[index], {&trail, nullptr, index}));
    }
    return converted.build();
  }

  [[gnu::noinline]] Value map(const Schema& schema, Value value, const Trail& trail) {
    const std::span<const Entry> entries = value.entries();
    if (entries.empty()) return reading_ == Reading::kStored ? Value() : value;
    if (is_plain_string(*schema.items) &&
        std::ranges::all_of(entries, &Value::is_string, &Entry::value)) {
      return value;
    }
    MapBuilder converted(arena_, entries.size());
    for (const Entry& entry : entries) {
      converted.add(Key::of(entry), convert(*schema.items, entry.value, {&trail, &entry.key}));
    }
    if (schema.set_defaults) schema.set_defaults(converted);
    return converted.build();
  }

  [[gnu::noinline]] Value object(const Schema& schema, Value value, const Trail& trail) {
    uint64_t missing = schema.always_present;
    size_t room = value.size();
    for (uint64_t rest = missing; rest != 0; rest &= rest - 1) ++room;
    MapBuilder fields(arena_,
                      std::min(room, schema.properties.size()) + (schema.set_defaults ? 2 : 0));
    for (const Entry& entry : value.entries()) {
      const Property* property = schema.find(Key::of(entry));
      if (!property && reading_ == Reading::kStrict) {
        faults_.add_unknown({&trail, &entry.key}, &schema, pass_);
      }
      if (!property || entry.value.is_null()) continue;
      const Value field =
          stays_as_it_is(*property->schema, entry.value)
              ? entry.value
              : convert(*property->schema, entry.value, {&trail, &entry.key, 0, &schema});
      if (!counts_as_set(*property, field)) continue;
      fields.add(property->name, field);
      missing &= ~(uint64_t{1} << (property - schema.properties.data()));
    }
    for (; missing != 0; missing &= missing - 1) {
      const Property& property = schema.properties[std::countr_zero(missing)];
      const bool stays_null = property.pointer && property.default_value.is_null();
      fields.add(
          property.name,
          stays_null ? Value() : convert(*property.schema, property.default_value.value(), trail));
    }
    if (schema.set_defaults) schema.set_defaults(fields);
    return fields.build();
  }

  static bool counts_as_set(const Property& property, Value field) {
    if (property.pointer || !is_go_zero(field)) return true;
    return property.omit == Omit::kNever && property.default_value.is_null();
  }

  // A CRD's `items` and `additionalProperties` decode themselves, and ignore unknown fields.
  [[gnu::noinline]] Value schema_union(const Schema& schema, Value value, const Trail& trail) {
    if (!value.is_map()) return value;
    return GoRoundTrip(arena_, Reading::kLenient, faults_, pass_)
        .object(*schema.items, value, trail);
  }

  Arena& arena_;
  Reading reading_;
  DecodeFaults& faults_;
  DecodeFaults::Pass pass_;
};

}  // namespace

Value round_trip(Arena& arena, const Schema& schema, Value value, Reading reading,
                 DecodeFaults& faults, const Trail& trail, DecodeFaults::Pass pass) {
  return GoRoundTrip(arena, reading, faults, pass).convert(schema, value, trail);
}

Value round_trip(Arena& arena, const Schema& schema, Value value) {
  DecodeFaults ignored;
  return round_trip(arena, schema, value, Reading::kLenient, ignored);
}

}  // namespace usher::kube
