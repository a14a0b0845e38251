#include "sigstore/timestamp.h"

#include <openssl/ts.h>

#include "base/text.h"
#include "sigstore/x509_store.h"

namespace usher::sigstore {
namespace {

bool has_imprint_of(TS_TST_INFO* info, std::string_view stamped) {
  TS_MSG_IMPRINT* imprint = TS_TST_INFO_get_msg_imprint(info);
  const char* name = OBJ_nid2ln(OBJ_obj2nid(TS_MSG_IMPRINT_get_algo(imprint)->algorithm));
  const std::string_view algorithm = hash_named(name ? name : "");
  const ASN1_OCTET_STRING* hash = TS_MSG_IMPRINT_get_msg(imprint);
  return !algorithm.empty() && Digest::of(stamped, algorithm).bytes ==
                                   as_text(ASN1_STRING_get0_data(hash), ASN1_STRING_length(hash));
}

bool is_signed_by(const Authority& authority, PKCS7* token, int64_t time) {
  const std::vector<Certificate> anchors = certificates_of(authority.anchors);
  const Store store = store_of(anchors);
  X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(store.get()), time);
  // The response may lack its signer's certificate.
  std::vector<Certificate> known = certificates_of(authority.others);
  known.insert(known.end(), anchors.begin(), anchors.end());
  return TS_RESP_verify_signature(token, stack_of(known).get(), store.get(), nullptr) == 1;
}

}  // namespace

Result<int64_t> verified_time(std::string_view response, std::string_view stamped,
                              std::span<const Authority> authorities) {
  const ErrorQueueGuard guard;
  // OpenSSL gives a token only to a response that was granted.
  const auto read = from_der<TS_RESP, d2i_TS_RESP, TS_RESP_free>(response);
  TS_TST_INFO* info = read ? TS_RESP_get_tst_info(read.get()) : nullptr;
  const int64_t time = info ? unix_seconds(TS_TST_INFO_get_time(info), -1) : -1;
  if (time < 0) return failure("the timestamp is not a granted RFC 3161 response");
  if (!has_imprint_of(info, stamped)) return failure("the timestamp is of another signature");
  for (const Authority& authority : authorities) {
    if (authority.period.has(time) && is_signed_by(authority, TS_RESP_get_token(read.get()), time))
      return time;
  }
  return failure("the timestamp is by no authority that was trusted and valid at {}",
                 describe_time(time));
}

}  // namespace usher::sigstore
