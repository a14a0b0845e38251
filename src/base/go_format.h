#pragma once

#include <string>
#include <string_view>

// Values as Go prints them, since they reach the API server's messages that way.
namespace usher::go {

// fmt's %q.
std::string quote(std::string_view text);

// fmt's %g, with the fewest digits that read back the same: 1e+06, 0.5, NaN, +Inf.
std::string format_g(double value);
std::string format_g(float value);

// encoding/json's form of a finite number: 1000000, 1e-7, 1e+21.
void append_json_number(std::string& out, double value);

enum class JsonEscape {
  kControls,  // Control characters, those of terminals beyond ASCII too.
  kHtml,      // As encoding/json does by default: also <, > and &.
};

// A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text,
                        JsonEscape escape = JsonEscape::kControls);

// Copies `text`, and tells whether it surely needs no escape.
bool copy_plain_json(std::string_view text, JsonEscape escape, char* to);

}  // namespace usher::go
