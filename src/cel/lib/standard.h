#pragma once

#include <array>

#include "cel/library.h"

// The parts of the standard library, which every environment has.
namespace usher::cel {

Library operator_functions();
Library conversion_functions();
Library time_functions();

inline std::array<Library, 3> standard_libraries() {
  return {operator_functions(), conversion_functions(), time_functions()};
}

}  // namespace usher::cel
