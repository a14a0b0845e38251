#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

struct ssl_ctx_st;
struct ssl_st;

// The server's side of TLS 1.2 and 1.3. OpenSSL works on the socket itself, so an idle connection
// holds no buffers.
namespace usher::net {

struct TlsFiles {
  std::string certificate;     // PEM: the server's own first, then its chain.
  std::string key;             // PEM, without a passphrase.
  std::string client_ca = {};  // If set, a client's certificate must come from one of these.
};

// Immutable, and shared by threads.
class TlsContext {
 public:
  static Result<std::shared_ptr<const TlsContext>> load(const TlsFiles& files);

  // When the server's certificate expires, in Unix seconds.
  int64_t expiry() const;

 private:
  friend class TlsSession;
  struct Free {
    void operator()(ssl_ctx_st* context) const;
  };

  std::unique_ptr<ssl_ctx_st, Free> context_;
};

// Over a non-blocking socket, which it does not own. The first reads make the handshake.
class TlsSession {
 public:
  enum class Status : uint8_t { kDone, kWantsRead, kWantsWrite, kClosed, kFailed };
  struct Step {
    Status status;
    size_t bytes = 0;
  };

  TlsSession(const TlsContext& context, int socket);

  Step read(std::span<char> buffer);
  // May take only a part. After kWantsRead or kWantsWrite, give it the same bytes again.
  Step write(std::string_view bytes);
  void say_goodbye();

  // Whether bytes have left the socket that read() has not given yet.
  bool has_pending() const;
  bool has_verified_client() const;
  // OpenSSL's words for the last kFailed.
  std::string_view failure() const { return failure_; }

 private:
  struct Free {
    void operator()(ssl_st* session) const;
  };

  Status explain_stop();

  std::unique_ptr<ssl_st, Free> session_;
  std::string_view failure_;
};

}  // namespace usher::net
