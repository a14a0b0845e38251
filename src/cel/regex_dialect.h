#pragma once

#include <string>
#include <string_view>

namespace usher::cel {

// A pattern of Go's, in RE2's words. The two are the same but for named groups, the names of
// Unicode classes, \C and two limits, so all other mistakes are left for RE2 to find.
struct TranslatedPattern {
  std::string text;  // If there is a problem, only what comes before it.
  std::string_view problem = {};
  std::string_view culprit = {};
  // The source from the last bracket that opens a class.
  std::string_view last_class = {};
};

// Whether RE2 accepts this between brackets.
using KnownClass = bool (*)(std::string_view members);

TranslatedPattern translate_go_pattern(std::string_view pattern, KnownClass is_known);

}  // namespace usher::cel
