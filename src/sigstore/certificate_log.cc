#include "sigstore/certificate_log.h"

#include <openssl/ct.h>
#include <openssl/x509v3.h>

#include "base/text.h"
#include "sigstore/openssl.h"

namespace usher::sigstore {
namespace {

constexpr int kMostScts = 16;

std::string big_endian(uint64_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> (8 * bytes));
  return text;
}

template <auto kGet>
std::string_view part_of(const SCT* sct) {
  unsigned char* bytes = nullptr;
  const size_t size = kGet(sct, &bytes);
  return as_text(bytes, size);
}

// What the log was shown: the certificate before it had any SCT.
std::string precertificate_of(Certificate& leaf, const Certificate& issuer) {
  X509_EXTENSION_free(
      X509_delete_ext(leaf.get(), X509_get_ext_by_NID(leaf.get(), NID_ct_precert_scts, -1)));
  const std::string body = to_der<i2d_re_X509_tbs>(leaf.get());
  const std::string issuer_key = to_der<i2d_X509_PUBKEY>(X509_get_X509_PUBKEY(issuer.get()));
  return concatenate({Digest::of(issuer_key).bytes, big_endian(body.size(), 3), body});
}

// RFC 6962, 3.2.
bool is_signed_by(const Log& log, const SCT* sct, std::string_view precertificate) {
  constexpr uint64_t kPrecertificateEntry = 1;
  const uint64_t milliseconds = SCT_get_timestamp(sct);
  const std::string_view extensions = part_of<SCT_get0_extensions>(sct);
  return log.period.has(static_cast<int64_t>(milliseconds / 1000)) && log.key.get() &&
         log.key.get()->verifies(concatenate({big_endian(0, 2), big_endian(milliseconds, 8),
                                              big_endian(kPrecertificateEntry, 2), precertificate,
                                              big_endian(extensions.size(), 2), extensions}),
                                 part_of<SCT_get0_signature>(sct));
}

}  // namespace

Result<> check_certificate_is_logged(Certificate& leaf, const Certificate& issuer,
                                     std::span<const Log> logs) {
  const ErrorQueueGuard guard;
  const Owned<STACK_OF(SCT), SCT_LIST_free> scts(static_cast<STACK_OF(SCT)*>(
      X509_get_ext_d2i(leaf.get(), NID_ct_precert_scts, nullptr, nullptr)));
  if (sk_SCT_num(scts.get()) < 1) return failure("the certificate carries no SCT");
  const std::string precertificate = precertificate_of(leaf, issuer);
  bool knows_log = false;
  for (int i = 0; i < std::min(sk_SCT_num(scts.get()), kMostScts); ++i) {
    const SCT* sct = sk_SCT_value(scts.get(), i);
    for (const Log& log : logs) {
      if (log.id != part_of<SCT_get0_log_id>(sct)) continue;
      if (is_signed_by(log, sct, precertificate)) return {};
      knows_log = true;
    }
  }
  return Diagnostic{knows_log ? "the SCT is not signed by its log, or not while that was trusted"
                              : "the SCT is from a log that is not in the trusted root"};
}

}  // namespace usher::sigstore
