#pragma once

#include <string>
#include <vector>

#include "lsp/cursor.h"
#include "usher/state.h"

// What an editor offers at a cursor within an expression.
namespace usher::lsp {

struct Completion {
  // As the protocol numbers them.
  enum class Sort : uint8_t { kMethod = 2, kFunction = 3, kField = 5, kVariable = 6 };

  std::string label;
  Sort sort;
  std::string detail;
};

std::vector<Completion> complete(const Cursor& cursor, const State& state);

// Plain text; empty if there is nothing to say.
std::string describe_word(const Cursor& cursor, const State& state);

// The line on which the policy's variable under the cursor is defined, or 0.
int line_of_definition(const Cursor& cursor);

}  // namespace usher::lsp
