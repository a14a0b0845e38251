#pragma once

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <list>
#include <optional>

#include "net/https_server.h"
#include "net/request_reader.h"

// The inside of HttpsServer.
namespace usher::net {

using ServerSocket =
    boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;

// What all I/O threads share.
struct ServerCore {
  ServerLimits limits;
  RequestHandler& handler;
  ServerCounters& counters;
  std::atomic<size_t> large_bodies_bytes = 0;
  std::atomic<bool> keeps_alive = true;
  std::deque<WorkerPool> lanes = {};
};

class ServerConnection;

// One I/O thread's own. Others may only post to `io`.
struct ServerLoop {
  ServerLoop(ServerCore& shared, size_t number) : core(shared), index(number) {}

  ServerCore& core;
  size_t index;
  boost::asio::io_context io{1};
  boost::asio::steady_timer sweep_timer{io};
  std::list<std::shared_ptr<ServerConnection>> connections;
  bool is_draining = false;

  // Lent to one connection after another.
  std::array<char, 16 << 10> buffer;
  ServerReply reply;
};

// A body's part of ServerLimits::large_bodies_bytes.
class BodyAllowance {
 public:
  explicit BodyAllowance(ServerCore& core) : core_(core) {}
  BodyAllowance(BodyAllowance&& other) noexcept
      : core_(other.core_), bytes_(std::exchange(other.bytes_, 0)) {}
  ~BodyAllowance() { release(); }

  bool grow_to(size_t bytes);
  void release();

 private:
  ServerCore& core_;
  size_t bytes_ = 0;
};

class ServerConnection : public std::enable_shared_from_this<ServerConnection> {
 public:
  // In the order in which they give way to a new connection.
  enum class Phase : uint8_t { kClosing, kNew, kReceiving, kIdle, kSending, kWorking };

  // Joins the loop's connections, until close().
  static void open(ServerLoop& loop, ServerSocket socket, const TlsContext& tls);
  ServerConnection(ServerLoop& loop, ServerSocket socket, const TlsContext& tls);

  Phase phase() const { return phase_; }
  ServerTime deadline() const { return deadline_; }

  void close();
  // Answers a request that has already come, and else closes.
  void close_if_idle();

 private:
  struct Job;
  using Step = void (ServerConnection::*)();

  bool is_open() const { return socket_.is_open(); }
  void enter(Phase phase, std::chrono::milliseconds time_allowed);
  void run(Step step);
  void wait(TlsSession::Status wanted, Step next);

  void receive();
  bool take(std::string_view bytes);
  void answer();
  void refuse(int status, std::string_view why);

  void defer(std::unique_ptr<SlowWork> work);
  void enqueue();
  void finish_job(const std::shared_ptr<Job>& job, SlowWork::Outcome outcome);

  ServerReply& blank_reply();
  void start_reply(bool may_keep_alive);
  void send();
  void hang_up();
  void discard_input();

  ServerLoop& loop_;
  std::list<std::shared_ptr<ServerConnection>>::iterator place_;
  ServerSocket socket_;
  TlsSession tls_;
  RequestReader reader_;
  BodyAllowance allowance_;

  Phase phase_ = Phase::kNew;
  ServerTime started_;
  ServerTime deadline_;

  std::string output_;
  size_t sent_ = 0;
  bool closes_after_reply_ = false;

  std::shared_ptr<Job> job_;
  boost::asio::steady_timer job_timer_;
};

}  // namespace usher::net
