#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "net/tls.h"
#include "net/worker_pool.h"

// HTTP/1.1 over TLS. Each connection stays on one of a few I/O threads, which also run the handler.
// What would hold such a thread up goes to a lane: a bounded pool of other threads.
namespace usher::net {

using ServerTime = std::chrono::steady_clock::time_point;

struct ServerRequest {
  std::string_view method;
  std::string_view path;
  std::string_view query;
  std::string_view body;
  bool has_verified_client = false;
  ServerTime started;  // When its first bytes came.
  size_t thread = 0;   // Which I/O thread this is, from 0.
};

struct ServerReply {
  int status = 200;
  std::string_view content_type = "text/plain; charset=utf-8";
  std::string_view allow = {};  // The methods, for status 405.
  std::string body = {};
};

// A request that is answered later.
class SlowWork {
 public:
  enum class Outcome : uint8_t { kDone, kLate, kLaneFull };

  virtual ~SlowWork() = default;

  // Runs on a thread of `lane`, and must not throw. False asks to be queued again, once it has
  // changed `lane`.
  virtual bool run(std::string_view request_body) = 0;

  // Runs once, on the I/O thread, by the deadline. After kLate, run() may still be running.
  virtual void finish(Outcome outcome, ServerReply& reply) = 0;

  size_t lane = 0;
  ServerTime deadline;
};

// Called from all I/O threads at once.
class RequestHandler {
 public:
  // Fills in the reply and returns null, or returns what will.
  virtual std::unique_ptr<SlowWork> handle(const ServerRequest& request, ServerReply& reply) = 0;

  // A handshake failed, or the server itself refused a request.
  virtual void note_fault(std::string_view what) = 0;

 protected:
  ~RequestHandler() = default;
};

struct ServerLimits {
  size_t header_bytes = size_t{16} << 10;
  // Holds the old and the new of a 3 MiB object, even if Go writes each byte of one as \u003c.
  size_t body_bytes = size_t{32} << 20;
  // Of all bodies above 64 KiB together.
  size_t large_bodies_bytes = size_t{128} << 20;
  // Past this, a new connection takes the place of the one that is least likely to be missed.
  size_t connections = 2048;
  // For the handshake, for receiving a request, and for sending a reply; each.
  std::chrono::milliseconds transfer_time = std::chrono::seconds(10);
  // Longer than Go's clients keep an idle connection, so that they are the ones to close it.
  std::chrono::milliseconds idle_time = std::chrono::seconds(120);
};

struct ServerOptions {
  std::string address;  // "HOST:PORT". No host means every address, and port 0 any free one.
  size_t threads = 1;
  std::vector<WorkerPool::Size> lanes = {};
  ServerLimits limits = {};
};

struct ServerCounters {
  std::atomic<uint64_t> open = 0;
  std::atomic<uint64_t> accepted = 0;
  std::atomic<uint64_t> timed_out = 0;
  std::atomic<uint64_t> evicted = 0;
  std::atomic<uint64_t> tls_failures = 0;
  std::atomic<uint64_t> refused_requests = 0;
};

// Serves from start() until it is destroyed, which first answers the requests that have begun.
// The process must ignore SIGPIPE.
class HttpsServer {
 public:
  // `handler` and `counters` must outlive the server.
  static Result<std::unique_ptr<HttpsServer>> start(const ServerOptions& options,
                                                    std::shared_ptr<const TlsContext> tls,
                                                    RequestHandler& handler,
                                                    ServerCounters& counters);
  virtual ~HttpsServer() = default;

  // "HOST:PORT", with the port that was taken.
  virtual std::string address() const = 0;

  // For new connections.
  virtual void use_tls(std::shared_ptr<const TlsContext> tls) = 0;

  // From now on each reply ends its connection, so that clients move to another server.
  virtual void end_keep_alive() = 0;
};

}  // namespace usher::net
