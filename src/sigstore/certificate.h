#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sigstore/public_key.h"

struct x509_st;

namespace usher::sigstore {

// In Unix seconds, with both ends included.
struct Period {
  bool has(int64_t time) const { return start <= time && time <= end; }

  int64_t start = INT64_MIN;
  int64_t end = INT64_MAX;
};

// As RFC 3339.
std::string describe_time(int64_t unix_seconds);

// Who a Fulcio certificate was issued to.
struct Signer {
  std::string describe() const;

  std::vector<std::string> names;  // URIs, e-mail addresses and user names.
  std::string issuer;
  // Of a CI job: what it built. Under a reusable workflow this is the caller's.
  std::string repository;
  std::string ref;
};

// An X.509 certificate. Threads may share it.
class Certificate {
 public:
  static Result<Certificate> from_der(std::string_view der);
  // Takes a reference of its own.
  explicit Certificate(x509_st* certificate);

  x509_st* get() const { return certificate_.get(); }
  Result<PublicKey> key() const;
  Period validity() const;
  Signer signer() const;
  bool is_self_issued() const;
  bool may_sign_code() const;

 private:
  std::shared_ptr<x509_st> certificate_;
};

// The path from `leaf` to one of `anchors`, leaf first. No time is checked.
Result<std::vector<Certificate>> build_chain(const Certificate& leaf,
                                             std::span<const Certificate> anchors,
                                             std::span<const Certificate> untrusted);

}  // namespace usher::sigstore
