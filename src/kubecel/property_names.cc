#include "kubecel/property_names.h"

#include <fmt/core.h>

#include "base/text.h"

namespace usher::kubecel {

bool is_reserved_word(std::string_view name) {
  constexpr std::string_view kWords[] = {
      "as",       "break",   "const",  "continue", "else", "false", "for",
      "function", "if",      "import", "in",       "let",  "loop",  "namespace",
      "null",     "package", "return", "true",     "var",  "void",  "while"};
  return contains(kWords, name);
}

std::string escape_property_name(std::string_view name) {
  if (name.empty() || is_digit(name[0])) return "";
  if (is_reserved_word(name)) return fmt::format("__{}__", name);
  std::string escaped;
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (name.substr(i, 2) == "__") {
      escaped += "__underscores__";
      ++i;
    } else if (c == '.' || c == '-' || c == '/') {
      escaped += c == '.' ? "__dot__" : c == '-' ? "__dash__" : "__slash__";
    } else if (is_letter(c) || is_digit(c) || c == '_') {
      escaped += c;
    } else {
      return "";
    }
  }
  return escaped;
}

std::optional<std::string> unescape_property_name(std::string_view name) {
  std::string plain;
  for (size_t at = 0; at < name.size();) {
    const size_t end = name.substr(at, 2) == "__" ? name.find('_', at + 2) : std::string_view::npos;
    if (end == std::string_view::npos || end == at + 2 || name.substr(end, 2) != "__") {
      plain += name[at++];
      continue;
    }
    const std::string_view word = name.substr(at + 2, end - at - 2);
    if (word.size() + 4 == name.size() && is_reserved_word(word)) return std::string(word);
    const std::string_view meaning = word == "underscores" ? "__"
                                     : word == "dot"       ? "."
                                     : word == "dash"      ? "-"
                                     : word == "slash"     ? "/"
                                                           : "";
    if (meaning.empty()) return std::nullopt;
    plain += meaning;
    at = end + 2;
  }
  return plain;
}

}  // namespace usher::kubecel
