#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/manifest.h"

// Finds its way in an expression that is being written, which need be neither CEL nor YAML yet.
namespace usher::lsp {

struct Cursor {
  // A macro around the cursor, such as `object.spec.containers.all(c, `.
  struct Loop {
    std::string range;
    std::string macro;
    std::vector<std::string> variables;
  };

  ManifestPtr policy;  // With a stand-in for this expression. Null if it is broken elsewhere too.
  int key_line = 0;
  std::vector<Loop> loops;  // The outermost first.
  std::string receiver;     // What stands before the dot; empty if there is no dot.
  std::string word;         // On both sides of the cursor.
  bool is_called = false;
};

// None outside an expression, and within a string of one.
std::optional<Cursor> cursor_at(std::string_view content, size_t offset);

}  // namespace usher::lsp
