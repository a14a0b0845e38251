#pragma once

#include <openssl/x509_vfy.h>

#include <ctime>
#include <span>

#include "sigstore/certificate.h"
#include "sigstore/openssl.h"

// What certificates and timestamps both need of OpenSSL's path building.
namespace usher::sigstore {

using Store = Owned<X509_STORE, X509_STORE_free>;

// An anchor need not be self-signed.
inline Store store_of(std::span<const Certificate> anchors) {
  Store store(X509_STORE_new());
  if (!store) throw std::bad_alloc();
  for (const Certificate& anchor : anchors) X509_STORE_add_cert(store.get(), anchor.get());
  X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);
  return store;
}

inline void free_stack(STACK_OF(X509) * stack) { sk_X509_free(stack); }

// It borrows the certificates.
inline Owned<STACK_OF(X509), free_stack> stack_of(std::span<const Certificate> certificates) {
  Owned<STACK_OF(X509), free_stack> stack(sk_X509_new_null());
  for (const Certificate& certificate : certificates) sk_X509_push(stack.get(), certificate.get());
  return stack;
}

// `if_malformed` should be a time that passes no check.
inline int64_t unix_seconds(const ASN1_TIME* time, int64_t if_malformed) {
  std::tm parts = {};
  return time && ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) : if_malformed;
}

}  // namespace usher::sigstore
