#pragma once

#include "cel/ast.h"
#include "cel/issue_list.h"

namespace usher::cel {

// Reads ast.source into ast.root, which is of no use if there are issues.
void parse(Ast& ast, IssueList& issues);

}  // namespace usher::cel
