#pragma once

#include "cel/library.h"

namespace usher::cel {

// string.format(list), with numbers in the English locale as the server's version has them.
Value call_format(const Call& call);

}  // namespace usher::cel
