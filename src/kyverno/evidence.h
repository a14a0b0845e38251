#pragma once

#include <string>
#include <vector>

#include "kyverno/rules.h"
#include "usher/request.h"

namespace usher::kyverno {

// What the state's bundles and the registries show of one attestor and one image.
struct Evidence {
  enum class Outcome : uint8_t {
    kVerified,
    kNotVerified,
    kNotSought,  // The image has no digest, or usher was given no place to look.
    kUnknown,    // A look-up failed.
  };

  Outcome outcome = Outcome::kNotSought;
  std::string statement = {};  // The last that was verified.
  std::vector<std::string> reasons = {};
  std::string failure = {};
};

// An empty `predicate_type` asks for a signature.
Evidence gather_evidence(const Rules& rules, const Attestor& attestor, std::string_view image,
                         std::string_view predicate_type, const Request& request);

}  // namespace usher::kyverno
