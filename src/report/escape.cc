#include "report/escape.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "base/percent.h"
#include "base/text.h"

namespace usher::report {
namespace {

using Replacements = std::initializer_list<std::pair<char, std::string_view>>;

std::string replace_each(std::string_view text, Replacements replacements) {
  std::string out;
  for (const char c : text) {
    const auto* found = std::ranges::find(replacements, c, &Replacements::value_type::first);
    out += found == replacements.end() ? std::string_view(&c, 1) : found->second;
  }
  return out;
}

}  // namespace

std::string escape_xml_text(std::string_view text) {
  return replace_each(indented_lines(text, ""), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
}

std::string escape_xml_attribute(std::string_view text) {
  return replace_each(escape_xml_text(text), {{'"', "&quot;"}, {'\n', "&#10;"}});
}

std::string escape_github_message(std::string_view text) {
  return replace_each(indented_lines(text, ""), {{'%', "%25"}, {'\n', "%0A"}});
}

std::string escape_github_property(std::string_view text) {
  return replace_each(escape_github_message(text), {{':', "%3A"}, {',', "%2C"}});
}

std::string escape_sarif_text(std::string_view text) {
  // Only "[text](target)" is a link, so other brackets can stay as they are.
  if (text.find("](") == std::string_view::npos) return std::string(text);
  return replace_each(text, {{'\\', "\\\\"}, {'[', "\\["}, {']', "\\]"}});
}

std::string path_as_uri(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return (path.starts_with('/') ? "file://" : "") + percent_encode(path, "/-._~");
}

std::string indented_lines(std::string_view text, std::string_view indent) {
  std::string out;
  for (const std::string_view line : split(text, '\n')) {
    if (line.data() != text.data()) out.append("\n").append(indent);
    out += printable(line);
  }
  return out;
}

}  // namespace usher::report
