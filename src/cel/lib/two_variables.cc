#include "cel/library.h"

namespace usher::cel {
namespace {

// For the checker: the loops insert by themselves.
constexpr Overload kMapInsertOverloads[] = {
    global("cel.@mapInsert", {&kMapOf<kA, kB>, &kA, &kB}, kMapOf<kA, kB>),
    global("cel.@mapInsert", {&kMapOf<kA, kB>, &kMapOf<kA, kB>}, kMapOf<kA, kB>),
};

constexpr Library kTwoVariableLibrary = {.overloads = kMapInsertOverloads,
                                         .features = {.two_variable_macros = true}};

}  // namespace

const Library& two_variable_library() { return kTwoVariableLibrary; }

}  // namespace usher::cel
