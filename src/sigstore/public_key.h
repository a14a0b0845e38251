#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "sigstore/digest.h"

struct evp_pkey_st;

namespace usher::sigstore {

// The content of each block with this label, such as "CERTIFICATE".
std::vector<std::string> pem_contents(std::string_view pem, const char* label);

// A public key: ECDSA, Ed25519, or RSA with PKCS #1 v1.5. Threads may share it.
class PublicKey {
 public:
  // A SubjectPublicKeyInfo, or else an RSA key in PKCS #1.
  static Result<PublicKey> from_der(std::string_view der);
  static Result<PublicKey> from_pem(std::string_view pem);
  // Takes a reference of its own.
  static Result<PublicKey> share(evp_pkey_st* key);

  // Its SubjectPublicKeyInfo.
  std::string der() const;
  // Empty unless it is an Ed25519 key.
  std::string ed25519_bytes() const;

  // With no `hash`, the curve's own or SHA-256, which older signers use for every curve.
  bool verifies(std::string_view message, std::string_view signature,
                std::string_view hash = {}) const;
  // Never true of Ed25519, which needs the message itself.
  bool verifies_digest(const Digest& digest, std::string_view signature) const;

 private:
  explicit PublicKey(std::shared_ptr<evp_pkey_st> key) : key_(std::move(key)) {}

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace usher::sigstore
