#pragma once

#include "cel/ast.h"
#include "cel/issue_list.h"

namespace usher::cel {

// If the call is one of a macro, turns it into kHas or kMacro, or reports what is wrong with it.
// Macros are not expanded: the checker and the planner act as if they had been.
void recognize_macro(Expr& call, Ast& ast, IssueList& issues);

}  // namespace usher::cel
