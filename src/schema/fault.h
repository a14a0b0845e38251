#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "document/path.h"
#include "document/value.h"

namespace usher::schema {

// Where a walk stands, as a chain of steps on its stack. The root has no parent.
struct Place {
  const Place* parent = nullptr;
  PathStep step = {};
  bool is_key = false;  // Of a map, where another string names a property.

  Place property(std::string_view name) const { return {this, name}; }
  Place key(std::string_view name) const { return {this, name, true}; }
  Place index(size_t position) const { return {this, position}; }

  Path path() const;
  // "spec.labels[app]"; empty for the root.
  std::string field() const;
};

struct Fault {
  enum class Sort : uint8_t {
    kOrdinary,
    kBlocksRules,  // The server then runs no CEL rule.
    kRuleError,    // A rule gave neither true nor false.
  };

  Path path;          // For its line.
  std::string field;  // As the server names it; empty for the root.
  std::string body;   // "Invalid value: 3: must be even"
  Sort sort = Sort::kOrdinary;

  Fault(const Place& place, std::string text, Sort of_sort = Sort::kOrdinary)
      : path(place.path()), field(place.field()), body(std::move(text)), sort(of_sort) {}

  std::string to_string() const { return (field.empty() ? "<nil>" : field) + ": " + body; }
};

using Faults = std::vector<Fault>;

// The bodies of faults, in apimachinery's words.
std::string shown_value(Value value);
std::string invalid_value(Value value, std::string_view detail);
std::string unsupported_value(Value value, std::span<const Value> supported);

// `KIND.GROUP "NAME" is invalid: ...`
std::string refusal_text(std::string_view kind, std::string_view group, std::string_view name,
                         const Faults& faults);

}  // namespace usher::schema
