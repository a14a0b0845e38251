#include "sigstore/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <charconv>
#include <span>

#include "sigstore/openssl.h"

namespace usher::sigstore {

std::string_view hash_named(std::string_view name) {
  for (const std::string_view own : {"sha256", "sha384", "sha512"}) {
    if (name == own || (name.starts_with("SHA2_") && name.substr(5) == own.substr(3))) return own;
  }
  return {};
}

std::optional<std::string> from_hex(std::string_view hex) {
  if (hex.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (const char* at = hex.data(); at != hex.data() + hex.size(); at += 2) {
    unsigned char byte = 0;
    if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::optional<Digest> Digest::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const std::string_view algorithm = hash_named(text.substr(0, colon));
  if (algorithm.empty() || colon == text.npos) return std::nullopt;
  std::optional<std::string> bytes = from_hex(text.substr(colon + 1));
  if (!bytes || std::to_string(bytes->size() * 8) != algorithm.substr(3)) return std::nullopt;
  return Digest{algorithm, *std::move(bytes)};
}

Digest Digest::of(std::string_view message, std::string_view algorithm) {
  unsigned char hash[EVP_MAX_MD_SIZE];
  size_t size = 0;
  if (EVP_Q_digest(nullptr, std::string(algorithm).c_str(), nullptr, message.data(), message.size(),
                   hash, &size) != 1) {
    throw std::runtime_error(fmt::format("OpenSSL cannot compute {}", algorithm));
  }
  return {algorithm, std::string(as_text(hash, size))};
}

std::string Digest::hex() const {
  return fmt::format("{:02x}", fmt::join(std::span(unsigned_data(bytes), bytes.size()), ""));
}

std::string Digest::text() const { return fmt::format("{}:{}", algorithm, hex()); }

}  // namespace usher::sigstore
