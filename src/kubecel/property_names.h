#pragma once

#include <optional>
#include <string>
#include <string_view>

// Property names that are no CEL identifiers, and how Kubernetes spells them as such.
namespace usher::kubecel {

bool is_reserved_word(std::string_view name);

// The name by which the server's type checker knows a property: "x-y" is "x__dash__y" and "if" is
// "__if__". Empty if it has none.
std::string escape_property_name(std::string_view name);

// The reverse. None if the name has an escape that means nothing.
std::optional<std::string> unescape_property_name(std::string_view name);

}  // namespace usher::kubecel
