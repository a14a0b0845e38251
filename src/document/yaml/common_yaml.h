#pragma once

#include <optional>
#include <string_view>

#include "document/parse.h"

// The two readers behind parse_yaml().
namespace usher {

// Reads the YAML that manifests are usually written in, several times as fast as libyaml. For
// anything else, and for all that deserves an error or a warning, it gives nothing and leaves the
// arena as it was. Throws ArenaExhausted.
std::optional<Value> parse_common_yaml(Arena& arena, std::string_view text, int first_line);

// The same, with an error for a document that passes a limit.
std::optional<Result<Value>> try_common_yaml(Arena& arena, std::string_view text,
                                             const ParseOptions& options);

// Reads all YAML, and gives the same values and lines where parse_common_yaml() gives any.
Result<Value> parse_any_yaml(Arena& arena, std::string_view text, const ParseOptions& options);

}  // namespace usher
