#pragma once

#include <string>
#include <vector>

#include "advice/fact.h"
#include "usher/lint.h"

// Where advice points, and how an expression is mended there.
namespace usher::advice {

// The line of the policy's file on which a sub-expression stands.
int line_of(const policy::Policy& policy, const policy::Expression& expression,
            const cel::Expr& expr);

Advice advice_at(const policy::Policy& policy, const Site& site, std::string id,
                 std::string message);

// As written, but on one line.
std::string text_of(const Site& site);

// Adds a fix that puts `text` in place of the bytes from `begin` to `end` of the string at `path`,
// unless the way that string is written does not allow it.
void add_fix(const Manifest& manifest, const Path& path, size_t begin, size_t end,
             std::string_view text, Advice& advice);
void add_fix(const policy::Policy& policy, const Site& site, std::string_view text, Advice& advice);

// From the root of its expression down to the site.
std::vector<const cel::Expr*> way_to(const Site& site);

}  // namespace usher::advice
