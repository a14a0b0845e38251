#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "document/value.h"
#include "sigstore/certificate.h"

namespace usher::sigstore {

// A key or a certificate that is read on first use: OpenSSL takes longer to read one than to check
// a signature, and most of a root's are retired.
template <typename T>
class Lazy {
 public:
  explicit Lazy(std::string der) : shared_(std::make_shared<Shared>()) {
    shared_->der = std::move(der);
  }

  const std::string& der() const { return shared_->der; }
  const Result<T>& get() const {
    std::call_once(shared_->once, [this] { shared_->read = T::from_der(shared_->der); });
    return *shared_->read;  // NOLINT(bugprone-unchecked-optional-access): set just above.
  }

 private:
  struct Shared {
    std::string der;
    std::once_flag once;
    std::optional<Result<T>> read;
  };
  std::shared_ptr<Shared> shared_;
};

// Of certificates or of timestamps.
struct Authority {
  std::vector<Lazy<Certificate>> anchors;
  std::vector<Lazy<Certificate>> others;  // Intermediates, and a timestamp authority's own.
  Period period = {};
};

// Rekor, or a log of certificates.
struct Log {
  std::string id;
  std::string url;  // Empty if only the key is known.
  Lazy<PublicKey> key;
  Period period = {};
};

struct TrustedRoot {
  std::vector<Authority> certificate_authorities;
  std::vector<Authority> timestamp_authorities;
  std::vector<Log> signature_logs;
  std::vector<Log> certificate_logs;
};

// Whether it is meant as one, valid or not.
bool is_trusted_root(Value document);
Result<TrustedRoot> read_trusted_root(Value document);
Result<TrustedRoot> parse_trusted_root(std::string_view json);

// These hold at any time. Of a chain the last certificate is the anchor; of a pool, each is.
Result<Log> log_from_pem(std::string_view key);
Result<Authority> authority_from_chain(std::string_view pem);
Result<Authority> authority_from_pool(std::string_view pem);

// Those that can be read.
std::vector<Certificate> certificates_of(std::span<const Lazy<Certificate>> all);

}  // namespace usher::sigstore
