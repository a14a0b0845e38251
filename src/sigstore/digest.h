#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace usher::sigstore {

// A SHA-2 hash, with its algorithm.
struct Digest {
  // From "sha256:HEX", or with sha384 or sha512.
  static std::optional<Digest> parse(std::string_view text);
  // `algorithm` must be one that hash_named() gives.
  static Digest of(std::string_view message, std::string_view algorithm = "sha256");

  std::string hex() const;
  std::string text() const;
  bool operator==(const Digest&) const = default;

  std::string_view algorithm;
  std::string bytes;
};

// "sha256", "sha384" or "sha512", from that or from protobuf's name, as "SHA2_256". Else empty.
std::string_view hash_named(std::string_view name);

std::optional<std::string> from_hex(std::string_view hex);

}  // namespace usher::sigstore
