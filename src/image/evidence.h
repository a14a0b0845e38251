#pragma once

#include <string>
#include <vector>

#include "image/judge.h"
#include "image/policy_set_data.h"
#include "image/reference.h"

namespace usher::image {

struct Evidence {
  Conformity conformity = Conformity::kViolates;
  std::vector<std::string> reasons;
  std::string failure;  // Why it is unknown.
};

// Whether one attestor accepts an image that is given by digest. The set's own attestations come
// first, and no source is asked once one has served.
Evidence gather_evidence(const PolicySet& set, const Attestor& attestor, const Reference& image,
                         const Request& request);

}  // namespace usher::image
