#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "usher/document.h"
#include "usher/request.h"
#include "usher/result.h"
#include "usher/state.h"

namespace usher {

/// A CEL expression of any type, with the functions and variables of a policy's validation.
/// Immutable; copies are cheap and may be used from any thread.
class Expression {
 public:
  /// `params` and `variables` are those of the state's policy of that name. If the state has only
  /// one, it need not be named.
  static Result<Expression> compile(std::string_view source, const State& state,
                                    std::string_view policy = {});

  struct Outcome {
    bool failed = false;
    /// The value as one line of JSON, or the error in the server's words.
    std::string text;
    uint64_t cost = 0;
    std::vector<std::string> notices;
  };

  /// With `object` as a policy would see it. An error means that no policy would get to see it.
  Result<Outcome> evaluate(const State& state, const Document& document,
                           const Request& request = {}) const;
  /// With `object` null.
  Result<Outcome> evaluate(const State& state, const Request& request = {}) const;

 private:
  struct Compiled;
  explicit Expression(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace usher
