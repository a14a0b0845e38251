#pragma once

#include "cel/ast.h"
#include "cel/issue_list.h"

namespace usher::cel {

// Refuses, in a checked expression: lists and maps of mixed types; literal durations, timestamps
// and patterns that are invalid; and literal format strings that do not suit their arguments.
void validate_literals(Ast& ast, IssueList& issues);

}  // namespace usher::cel
