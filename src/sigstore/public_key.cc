#include "sigstore/public_key.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include "sigstore/openssl.h"

namespace usher::sigstore {
namespace {

constexpr int kFewestRsaBits = 2048;
constexpr int kMostRsaBits = 8192;
constexpr int kFewestCurveBits = 256;

EVP_PKEY* read_pkcs1(EVP_PKEY** key, const unsigned char** cursor, long size) {
  return d2i_PublicKey(EVP_PKEY_RSA, key, cursor, size);
}

// Nearly every log has such a key, and OpenSSL's general decoder takes as long as three checks.
Owned<EVP_PKEY, EVP_PKEY_free> read_p256(std::string_view der) {
  using namespace std::string_view_literals;
  constexpr auto kHead =
      "\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07"
      "\x03\x42\x00"sv;
  constexpr size_t kPointSize = 65;
  if (!der.starts_with(kHead) || der.size() != kHead.size() + kPointSize) return nullptr;
  std::string curve = "P-256";
  std::string point(der.substr(kHead.size()));
  OSSL_PARAM parts[] = {OSSL_PARAM_construct_utf8_string("group", curve.data(), 0),
                        OSSL_PARAM_construct_octet_string("pub", point.data(), point.size()),
                        OSSL_PARAM_construct_end()};
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr));
  EVP_PKEY* key = nullptr;
  if (context && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parts);
  }
  return Owned<EVP_PKEY, EVP_PKEY_free>(key);
}

}  // namespace

std::vector<std::string> pem_contents(std::string_view pem, const char* label) {
  const ErrorQueueGuard guard;
  const auto reader = reader_of(pem);
  std::vector<std::string> contents;
  unsigned char* der = nullptr;
  long size = 0;
  while (PEM_bytes_read_bio(&der, &size, nullptr, label, reader.get(), no_password, nullptr) == 1) {
    contents.emplace_back(as_text(der, size));
    OPENSSL_free(der);
  }
  return contents;
}

Result<PublicKey> PublicKey::share(EVP_PKEY* key) {
  if (!key) return failure("not a public key");
  const int bits = EVP_PKEY_get_bits(key);
  const bool is_sound = EVP_PKEY_is_a(key, "RSA") == 1
                            ? bits >= kFewestRsaBits && bits <= kMostRsaBits
                            : EVP_PKEY_is_a(key, "ED25519") == 1 ||
                                  (EVP_PKEY_is_a(key, "EC") == 1 && bits >= kFewestCurveBits);
  if (!is_sound) return failure("not an ECDSA or Ed25519 key, nor RSA of 2048 to 8192 bits");
  EVP_PKEY_up_ref(key);
  return PublicKey({key, EVP_PKEY_free});
}

Result<PublicKey> PublicKey::from_der(std::string_view der) {
  const ErrorQueueGuard guard;
  auto key = read_p256(der);
  if (!key) key = sigstore::from_der<EVP_PKEY, d2i_PUBKEY, EVP_PKEY_free>(der);
  if (!key) key = sigstore::from_der<EVP_PKEY, read_pkcs1, EVP_PKEY_free>(der);
  return share(key.get());
}

Result<PublicKey> PublicKey::from_pem(std::string_view pem) {
  const std::vector<std::string> blocks = pem_contents(pem, PEM_STRING_PUBLIC);
  if (blocks.size() != 1) {
    return failure("not one public key in PEM form (-----BEGIN PUBLIC KEY-----)");
  }
  return from_der(blocks[0]);
}

std::string PublicKey::der() const { return to_der<i2d_PUBKEY>(key_.get()); }

std::string PublicKey::ed25519_bytes() const {
  unsigned char bytes[32];
  size_t size = sizeof bytes;
  const bool has_them = EVP_PKEY_is_a(key_.get(), "ED25519") == 1 &&
                        EVP_PKEY_get_raw_public_key(key_.get(), bytes, &size) == 1;
  return std::string(as_text(bytes, has_them ? size : 0));
}

bool PublicKey::verifies(std::string_view message, std::string_view signature,
                         std::string_view hash) const {
  if (EVP_PKEY_is_a(key_.get(), "ED25519") == 1) {
    const ErrorQueueGuard guard;
    const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    return context &&
           EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
           EVP_DigestVerify(context.get(), unsigned_data(signature), signature.size(),
                            unsigned_data(message), message.size()) == 1;
  }
  const auto verifies_with = [&](std::string_view algorithm) {
    return verifies_digest(Digest::of(message, algorithm), signature);
  };
  if (!hash.empty()) return verifies_with(hash);
  const int bits = EVP_PKEY_get_bits(key_.get());
  return (bits == 384 && verifies_with("sha384")) || (bits == 521 && verifies_with("sha512")) ||
         verifies_with("sha256");
}

bool PublicKey::verifies_digest(const Digest& digest, std::string_view signature) const {
  const ErrorQueueGuard guard;
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new(key_.get(), nullptr));
  const Owned<EVP_MD, EVP_MD_free> hash(
      EVP_MD_fetch(nullptr, std::string(digest.algorithm).c_str(), nullptr));
  return context && hash && EVP_PKEY_verify_init(context.get()) == 1 &&
         EVP_PKEY_CTX_set_signature_md(context.get(), hash.get()) == 1 &&
         EVP_PKEY_verify(context.get(), unsigned_data(signature), signature.size(),
                         unsigned_data(digest.bytes), digest.bytes.size()) == 1;
}

}  // namespace usher::sigstore
