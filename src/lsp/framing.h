#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace usher::lsp {

// Cuts a stream into the bodies of the protocol's messages.
class Framing {
 public:
  static constexpr size_t kLargestMessage = size_t{64} << 20;

  void add(std::string_view bytes) { pending_ += bytes; }

  // None until a whole message has come. After an error the stream cannot be followed.
  Result<std::optional<std::string>> next();

 private:
  std::string pending_;
};

std::string framed(std::string_view body);

}  // namespace usher::lsp
