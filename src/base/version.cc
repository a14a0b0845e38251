#include "base/version.h"

#include "base/version.inc"

namespace usher {

std::string_view version() { return USHER_VERSION; }

}  // namespace usher
