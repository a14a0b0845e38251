#pragma once

#include <string>
#include <string_view>

// Each makes any bytes read as plain text in its format. What the format cannot hold, or a terminal
// would act on, is written as a visible escape such as \x1b.
namespace usher::report {

std::string escape_xml_text(std::string_view text);
std::string escape_xml_attribute(std::string_view text);

std::string escape_github_message(std::string_view text);
std::string escape_github_property(std::string_view text);

// SARIF reads [text](target) as a link.
std::string escape_sarif_text(std::string_view text);

// A relative reference, or a file: URI for an absolute path.
std::string path_as_uri(std::string_view path);

// For a terminal. Lines after the first start with `indent`.
std::string indented_lines(std::string_view text, std::string_view indent);

}  // namespace usher::report
