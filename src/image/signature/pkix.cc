#include "image/signature/pkix.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include "base/base64.h"
#include "sigstore/openssl.h"
#include "sigstore/public_key.h"

namespace usher::image {
namespace {

using Scheme = Algorithm::Scheme;

// The first that fits a key is its usual one.
constexpr Algorithm kAlgorithms[] = {
    {"ECDSA_P256_SHA256", "EC_SIGN_P256_SHA256", Scheme::kEcdsa, 256, "SHA256"},
    {"ECDSA_P384_SHA384", "EC_SIGN_P384_SHA384", Scheme::kEcdsa, 384, "SHA384"},
    {"ECDSA_P521_SHA512", "EC_SIGN_P521_SHA512", Scheme::kEcdsa, 521, "SHA512"},
    {"RSA_SIGN_PKCS1_2048_SHA256", "", Scheme::kRsaPkcs1, 2048, "SHA256"},
    {"RSA_SIGN_PKCS1_3072_SHA256", "", Scheme::kRsaPkcs1, 3072, "SHA256"},
    {"RSA_SIGN_PKCS1_4096_SHA256", "", Scheme::kRsaPkcs1, 4096, "SHA256"},
    {"RSA_SIGN_PKCS1_4096_SHA512", "", Scheme::kRsaPkcs1, 4096, "SHA512"},
    {"RSA_PSS_2048_SHA256", "RSA_SIGN_PSS_2048_SHA256", Scheme::kRsaPss, 2048, "SHA256"},
    {"RSA_PSS_3072_SHA256", "RSA_SIGN_PSS_3072_SHA256", Scheme::kRsaPss, 3072, "SHA256"},
    {"RSA_PSS_4096_SHA256", "RSA_SIGN_PSS_4096_SHA256", Scheme::kRsaPss, 4096, "SHA256"},
    {"RSA_PSS_4096_SHA512", "RSA_SIGN_PSS_4096_SHA512", Scheme::kRsaPss, 4096, "SHA512"},
};

using sigstore::ErrorQueueGuard, sigstore::no_password, sigstore::reader_of,
    sigstore::unsigned_data;
using DigestContext = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

std::string curve_of(const EVP_PKEY* key) {
  char name[64] = "";
  EVP_PKEY_get_group_name(key, name, sizeof name, nullptr);
  return name;
}

bool fits(const EVP_PKEY* key, const Algorithm& algorithm) {
  if (EVP_PKEY_get_bits(key) != algorithm.key_bits) return false;
  if (algorithm.scheme != Scheme::kEcdsa) return EVP_PKEY_is_a(key, "RSA") == 1;
  const std::string curve = curve_of(key);
  return EVP_PKEY_is_a(key, "EC") == 1 &&
         (curve == "prime256v1" || curve == "secp384r1" || curve == "secp521r1");
}

std::string describe_key(const EVP_PKEY* key) {
  const std::string curve = curve_of(key);
  const char* type = EVP_PKEY_get0_type_name(key);
  return fmt::format("{}, {}", type ? type : "unknown type",
                     curve.empty() ? fmt::format("{} bits", EVP_PKEY_get_bits(key)) : curve);
}

// MGF1 takes the signature's hash by default.
bool set_padding(EVP_PKEY_CTX* context, Scheme scheme, int salt_length) {
  return scheme != Scheme::kRsaPss ||
         (EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) > 0 &&
          EVP_PKEY_CTX_set_rsa_pss_saltlen(context, salt_length) > 0);
}

}  // namespace

const Algorithm* find_algorithm(std::string_view name) {
  for (const Algorithm& algorithm : kAlgorithms) {
    if (!name.empty() && (name == algorithm.name || name == algorithm.alias)) return &algorithm;
  }
  return nullptr;
}

Result<PkixKey> PkixKey::adopt(EVP_PKEY* key, const Algorithm* algorithm) {
  std::shared_ptr<EVP_PKEY> owner(key, EVP_PKEY_free);
  if (algorithm) {
    if (fits(key, *algorithm)) return PkixKey(std::move(owner), algorithm);
    return failure("the key ({}) does not fit {}", describe_key(key), algorithm->name);
  }
  for (const Algorithm& usual : kAlgorithms) {
    if (fits(key, usual)) return PkixKey(std::move(owner), &usual);
  }
  return failure(
      "the key ({}) is none that Binary Authorization takes: ECDSA on P-256, P-384 or P-521, or "
      "RSA of 2048, 3072 or 4096 bits",
      describe_key(key));
}

Result<PkixKey> PkixKey::from_public_pem(std::string_view pem, const Algorithm* algorithm) {
  const ErrorQueueGuard guard;
  const std::vector<std::string> blocks = sigstore::pem_contents(pem, PEM_STRING_PUBLIC);
  EVP_PKEY* key =
      sigstore::from_der<EVP_PKEY, d2i_PUBKEY, EVP_PKEY_free>(blocks.empty() ? "" : blocks[0])
          .release();
  if (!key) return failure("not a public key in PEM form (-----BEGIN PUBLIC KEY-----)");
  return adopt(key, algorithm);
}

Result<PkixKey> PkixKey::from_private_pem(std::string_view pem, const Algorithm* algorithm) {
  const ErrorQueueGuard guard;
  if (EVP_PKEY* key =
          PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_password, nullptr)) {
    return adopt(key, algorithm);
  }
  if (pem.find("SIGSTORE PRIVATE") != pem.npos || pem.find("COSIGN PRIVATE") != pem.npos) {
    return failure(
        "only cosign can read this key: sign with `cosign sign --key FILE IMAGE`, give cosign.pub "
        "to --print-attestor, and check with --cosign-registry");
  }
  if (pem.find("ENCRYPTED") != pem.npos) {
    return failure("the key is encrypted; decrypt it into a pipe, as with `openssl pkey -in FILE`");
  }
  return failure("not a private key in PEM form");
}

std::string PkixKey::default_id() const {
  const std::string der = sigstore::to_der<i2d_PUBKEY>(key_.get());
  return "ni:///sha-256;" + base64::encode_url(sigstore::Digest::of(der).bytes);
}

std::string PkixKey::public_pem() const {
  const sigstore::Owned<BIO, BIO_free> out(BIO_new(BIO_s_mem()));
  PEM_write_bio_PUBKEY(out.get(), key_.get());
  char* text = nullptr;
  const long size = BIO_get_mem_data(out.get(), &text);
  return {text, static_cast<size_t>(size)};
}

bool PkixKey::verifies(std::string_view message, std::string_view signature) const {
  const ErrorQueueGuard guard;
  const DigestContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_PKEY_CTX* options = nullptr;
  return context &&
         EVP_DigestVerifyInit_ex(context.get(), &options, algorithm_->hash, nullptr, nullptr,
                                 key_.get(), nullptr) == 1 &&
         set_padding(options, algorithm_->scheme, RSA_PSS_SALTLEN_AUTO) &&
         EVP_DigestVerify(context.get(), unsigned_data(signature), signature.size(),
                          unsigned_data(message), message.size()) == 1;
}

Result<std::string> PkixKey::sign(std::string_view message) const {
  const ErrorQueueGuard guard;
  const DigestContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_PKEY_CTX* options = nullptr;
  std::string signature(EVP_PKEY_get_size(key_.get()), '\0');
  size_t size = signature.size();
  // A salt as long as the hash is what Cloud KMS makes, so every verifier takes it.
  const bool done =
      context &&
      EVP_DigestSignInit_ex(context.get(), &options, algorithm_->hash, nullptr, nullptr, key_.get(),
                            nullptr) == 1 &&
      set_padding(options, algorithm_->scheme, RSA_PSS_SALTLEN_DIGEST) &&
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                     unsigned_data(message), message.size()) == 1;
  if (!done) return failure("OpenSSL could not sign with this key");
  signature.resize(size);
  return signature;
}

std::string sha256_digest(std::string_view bytes) { return sigstore::Digest::of(bytes).text(); }

}  // namespace usher::image
