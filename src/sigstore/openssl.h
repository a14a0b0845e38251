#pragma once

#include <openssl/bio.h>
#include <openssl/err.h>

#include <memory>
#include <string>
#include <string_view>

// Owners of OpenSSL's objects, and conversions to and from them.
namespace usher::sigstore {

template <auto kFree>
struct Freer {
  void operator()(auto* object) const { kFree(object); }
};
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, Freer<kFree>>;

// Empties the thread's error queue on the way out, since TLS on the same thread reads it.
struct ErrorQueueGuard {
  ~ErrorQueueGuard() { ERR_clear_error(); }
};

inline const unsigned char* unsigned_data(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

inline std::string_view as_text(const unsigned char* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// For a process that only verifies, and then ends. Call it before anything else of OpenSSL.
inline void start_for_one_verification() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS |
                          OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT,
                      nullptr);
}

Owned<BIO, BIO_free> reader_of(std::string_view text);

// Without this OpenSSL would ask for the password on the terminal.
inline int no_password(char*, int, int, void*) { return -1; }

// Null unless all of the bytes are one such object.
template <typename T, auto kRead, auto kFree>
Owned<T, kFree> from_der(std::string_view der) {
  const unsigned char* cursor = unsigned_data(der);
  Owned<T, kFree> object(kRead(nullptr, &cursor, static_cast<long>(der.size())));
  if (cursor != unsigned_data(der) + der.size()) object.reset();
  return object;
}

template <auto kWrite>
std::string to_der(auto* object) {
  unsigned char* bytes = nullptr;
  const int size = kWrite(object, &bytes);
  std::string der(as_text(bytes, std::max(size, 0)));
  OPENSSL_free(bytes);
  return der;
}

}  // namespace usher::sigstore
