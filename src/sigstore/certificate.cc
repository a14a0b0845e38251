#include "sigstore/certificate.h"

#include <openssl/x509v3.h>

#include "base/go_format.h"
#include "base/text.h"
#include "sigstore/x509_store.h"

namespace usher::sigstore {
namespace {

// The last numbers of Fulcio's object identifiers.
enum FulcioField : uint8_t {
  kOlderIssuer = 1,
  kUserName = 7,
  kIssuer = 8,
  kSourceRepository = 12,
  kSourceRef = 14,
};

Owned<ASN1_OBJECT, ASN1_OBJECT_free> identifier_of(FulcioField field) {
  const std::string dotted = fmt::format("1.3.6.1.4.1.57264.1.{}", static_cast<int>(field));
  return Owned<ASN1_OBJECT, ASN1_OBJECT_free>(OBJ_txt2obj(dotted.c_str(), 1));
}

std::string text_of(const ASN1_STRING* string) {
  if (!string) return "";
  return std::string(as_text(ASN1_STRING_get0_data(string), ASN1_STRING_length(string)));
}

// The older fields are bare bytes, and the newer ones DER strings.
std::string read_field(const X509* certificate, FulcioField field) {
  const int index = X509_get_ext_by_OBJ(certificate, identifier_of(field).get(), -1);
  if (index < 0) return "";
  std::string bytes = text_of(X509_EXTENSION_get_data(X509_get_ext(certificate, index)));
  if (field < kIssuer) return bytes;
  return text_of(from_der<ASN1_UTF8STRING, d2i_ASN1_UTF8STRING, ASN1_UTF8STRING_free>(bytes).get());
}

std::vector<std::string> read_names(const X509* certificate) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> all(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> names;
  for (int i = 0; i < sk_GENERAL_NAME_num(all.get()); ++i) {
    const GENERAL_NAME& name = *sk_GENERAL_NAME_value(all.get(), i);
    if (name.type == GEN_URI || name.type == GEN_EMAIL) {
      names.push_back(text_of(name.d.ia5));
    } else if (name.type == GEN_OTHERNAME &&
               OBJ_cmp(name.d.otherName->type_id, identifier_of(kUserName).get()) == 0 &&
               name.d.otherName->value->type == V_ASN1_UTF8STRING) {
      names.push_back(text_of(name.d.otherName->value->value.utf8string));
    }
  }
  return names;
}

}  // namespace

std::string describe_time(int64_t unix_seconds) {
  constexpr int64_t kEndOfYear9999 = 253'402'300'799;
  if (unix_seconds < 0 || unix_seconds > kEndOfYear9999) return fmt::format("@{}", unix_seconds);
  std::tm parts = {};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&unix_seconds, &parts))};
}

std::string Signer::describe() const {
  std::string text = fmt::format("{} of {}", names.empty() ? "no name" : join(names, ", "),
                                 issuer.empty() ? "no issuer" : issuer);
  if (!repository.empty()) text += fmt::format(", building {} at {}", repository, ref);
  return printable(text);
}

Certificate::Certificate(X509* certificate) : certificate_(certificate, X509_free) {
  X509_up_ref(certificate);
}

Result<Certificate> Certificate::from_der(std::string_view der) {
  const ErrorQueueGuard guard;
  const auto certificate = sigstore::from_der<X509, d2i_X509, X509_free>(der);
  if (!certificate) return failure("not an X.509 certificate");
  // Fills OpenSSL's cache of the extensions now, before threads share it.
  X509_get_extension_flags(certificate.get());
  return Certificate(certificate.get());
}

Result<PublicKey> Certificate::key() const {
  const ErrorQueueGuard guard;
  return PublicKey::share(X509_get0_pubkey(get()));
}

Period Certificate::validity() const {
  return {unix_seconds(X509_get0_notBefore(get()), INT64_MAX),
          unix_seconds(X509_get0_notAfter(get()), INT64_MIN)};
}

Signer Certificate::signer() const {
  const ErrorQueueGuard guard;
  Signer signer = {read_names(get()), read_field(get(), kIssuer),
                   read_field(get(), kSourceRepository), read_field(get(), kSourceRef)};
  if (signer.issuer.empty()) signer.issuer = read_field(get(), kOlderIssuer);
  return signer;
}

bool Certificate::is_self_issued() const {
  return (X509_get_extension_flags(get()) & EXFLAG_SI) != 0;
}

bool Certificate::may_sign_code() const {
  return (X509_get_extension_flags(get()) & (EXFLAG_XKUSAGE | EXFLAG_CA)) == EXFLAG_XKUSAGE &&
         (X509_get_extended_key_usage(get()) & XKU_CODE_SIGN) != 0;
}

Result<std::vector<Certificate>> build_chain(const Certificate& leaf,
                                             std::span<const Certificate> anchors,
                                             std::span<const Certificate> untrusted) {
  const ErrorQueueGuard guard;
  const Store store = store_of(anchors);
  X509_STORE_set_flags(store.get(), X509_V_FLAG_NO_CHECK_TIME);
  const auto others = stack_of(untrusted);
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> context(X509_STORE_CTX_new());
  if (!context || X509_STORE_CTX_init(context.get(), store.get(), leaf.get(), others.get()) != 1) {
    throw std::bad_alloc();
  }
  if (X509_verify_cert(context.get()) != 1) {
    return Diagnostic{X509_verify_cert_error_string(X509_STORE_CTX_get_error(context.get()))};
  }
  const STACK_OF(X509)* path = X509_STORE_CTX_get0_chain(context.get());
  std::vector<Certificate> chain;
  chain.reserve(sk_X509_num(path));
  for (int i = 0; i < sk_X509_num(path); ++i) chain.emplace_back(sk_X509_value(path, i));
  return chain;
}

}  // namespace usher::sigstore
