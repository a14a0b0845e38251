#include "net/https_server.h"

#include <netdb.h>
#include <sys/resource.h>

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <charconv>
#include <thread>

#include "net/server_connection.h"

namespace usher::net {
namespace {

namespace asio = boost::asio;
using Endpoint = asio::ip::tcp::endpoint;
using Acceptor = asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type>;

// In the order in which to try them.
Result<std::vector<Endpoint>> endpoints_of(std::string_view address) {
  const size_t colon = address.rfind(':');
  uint16_t port = 0;
  const char* end = address.data() + address.size();
  const auto [stop, error] = std::from_chars(address.data() + (colon + 1), end, port);
  if (colon == std::string_view::npos || error != std::errc() || stop != end) {
    return failure("the address must be HOST:PORT, such as :8443 or 127.0.0.1:8443");
  }
  std::string host(address.substr(0, colon));
  if (host.empty()) {
    return std::vector<Endpoint>{{asio::ip::tcp::v6(), port}, {asio::ip::tcp::v4(), port}};
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int status = getaddrinfo(host.c_str(), nullptr, &hints, &found); status != 0) {
    return Diagnostic{gai_strerror(status)};
  }
  std::vector<Endpoint> endpoints;
  for (const addrinfo* one = found; one; one = one->ai_next) {
    Endpoint& endpoint = endpoints.emplace_back();
    std::memcpy(endpoint.data(), one->ai_addr,
                std::min<size_t>(one->ai_addrlen, endpoint.capacity()));
    endpoint.port(port);
  }
  freeaddrinfo(found);
  // As Go does, so that "localhost" is 127.0.0.1.
  std::ranges::sort(endpoints, {}, [](const Endpoint& one) { return one.address().is_v6(); });
  return endpoints;
}

// Connections must never use up the descriptors that reloads and look-ups need.
size_t affordable_connections(size_t wanted) {
  constexpr size_t kOtherDescriptors = 256;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
  if (limit.rlim_cur < wanted + kOtherDescriptors) {
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, wanted + kOtherDescriptors);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  return std::min<size_t>(wanted,
                          limit.rlim_cur - std::min<size_t>(kOtherDescriptors, limit.rlim_cur / 2));
}

// Closing one takes it out of the list.
template <typename Visit>
void for_each_connection(ServerLoop& loop, Visit visit) {
  for (auto next = loop.connections.begin(); next != loop.connections.end();) visit(**next++);
}

// One timer for all of a thread's connections keeps timers out of the path of a request.
void sweep(ServerLoop& loop) {
  const ServerTime now = ServerTime::clock::now();
  for_each_connection(loop, [&](ServerConnection& connection) {
    if (connection.deadline() > now) {
      if (loop.is_draining) connection.close_if_idle();
      return;
    }
    if (connection.phase() != ServerConnection::Phase::kClosing) ++loop.core.counters.timed_out;
    connection.close();
  });
  loop.sweep_timer.expires_after(loop.core.limits.transfer_time / 20);
  loop.sweep_timer.async_wait([&loop](boost::system::error_code error) {
    if (!error) sweep(loop);
  });
}

// False if every connection has a request in hand.
bool evict_one(ServerLoop& loop) {
  // Those that have sent no whole request go by age alone, or stalled ones would push out a real
  // client that is still in its handshake.
  using Phase = ServerConnection::Phase;
  const auto rank = [](const std::shared_ptr<ServerConnection>& one) {
    return std::pair(one->phase() == Phase::kReceiving ? Phase::kNew : one->phase(),
                     one->deadline());
  };
  ServerConnection& least = **std::ranges::min_element(loop.connections, {}, rank);
  ++loop.core.counters.evicted;
  if (least.phase() == Phase::kWorking) return false;
  least.close();
  return true;
}

class AsioServer final : public HttpsServer {
 public:
  AsioServer(const ServerOptions& options, std::shared_ptr<const TlsContext> tls,
             RequestHandler& handler, ServerCounters& counters)
      : core_{options.limits, handler, counters},
        connections_per_loop_(std::max<size_t>(
            1, affordable_connections(options.limits.connections) / options.threads)),
        tls_(std::move(tls)) {
    for (const WorkerPool::Size size : options.lanes) core_.lanes.emplace_back(size);
    for (size_t i = 0; i < options.threads; ++i) loops_.emplace_back(core_, i);
  }

  ~AsioServer() override {
    core_.keeps_alive = false;
    if (accepting_thread_.joinable()) {
      accepting_.stop();
      accepting_thread_.join();
    }
    boost::system::error_code ignored;
    std::ignore = acceptor_.close(ignored);
    for (ServerLoop& loop : loops_) {
      asio::post(loop.io, [&loop] {
        loop.is_draining = true;
        for_each_connection(loop, [](ServerConnection& one) { one.close_if_idle(); });
        if (loop.connections.empty()) loop.io.stop();
      });
    }
    for (std::thread& thread : threads_) thread.join();
    for (WorkerPool& lane : core_.lanes) lane.stop();
  }

  Result<> listen(std::span<const Endpoint> endpoints) {
    boost::system::error_code error;
    for (const Endpoint& endpoint : endpoints) {
      boost::system::error_code ignored;
      std::ignore = acceptor_.close(ignored);
      if (acceptor_.open(endpoint.protocol(), error)) continue;
      std::ignore = acceptor_.set_option(Acceptor::reuse_address(true), ignored);
      if (endpoint.address().is_v6()) {
        std::ignore = acceptor_.set_option(asio::ip::v6_only(false), ignored);
      }
      if (acceptor_.bind(endpoint, error) == asio::error::address_in_use) break;
      if (error || acceptor_.listen(Acceptor::max_listen_connections, error)) continue;
      bound_ = acceptor_.local_endpoint();
      return {};
    }
    return Diagnostic{error.message()};
  }

  void serve() {
    for (ServerLoop& loop : loops_) {
      sweep(loop);
      threads_.emplace_back([&loop] { loop.io.run(); });
    }
    accept_next();
    accepting_thread_ = std::thread([this] { accepting_.run(); });
  }

  std::string address() const override {
    const std::string host = bound_.address().to_string();
    return fmt::format("{}:{}", bound_.address().is_v6() ? "[" + host + "]" : host, bound_.port());
  }

  void use_tls(std::shared_ptr<const TlsContext> tls) override {
    const std::lock_guard lock(tls_mutex_);
    tls_ = std::move(tls);
  }

  void end_keep_alive() override { core_.keeps_alive = false; }

 private:
  void accept_next() {
    ServerLoop& loop = loops_[next_loop_++ % loops_.size()];
    acceptor_.async_accept(
        loop.io, [this, &loop](boost::system::error_code error, ServerSocket socket) {
          if (error) {
            // Most likely out of descriptors, which trying again at once would not mend.
            core_.handler.note_fault("cannot accept a connection: " + error.message());
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
          } else {
            ++core_.counters.accepted;
            asio::post(loop.io, [this, &loop, taken = std::move(socket)]() mutable {
              adopt(loop, std::move(taken));
            });
          }
          accept_next();
        });
  }

  void adopt(ServerLoop& loop, ServerSocket socket) {
    if (loop.connections.size() >= connections_per_loop_ && !evict_one(loop)) return;
    try {
      const std::lock_guard lock(tls_mutex_);
      ServerConnection::open(loop, std::move(socket), *tls_);
    } catch (const std::exception& error) {
      core_.handler.note_fault(error.what());
    }
  }

  ServerCore core_;
  std::deque<ServerLoop> loops_;
  const size_t connections_per_loop_;
  std::vector<std::thread> threads_;

  asio::io_context accepting_{1};
  Acceptor acceptor_{accepting_};
  Endpoint bound_;
  size_t next_loop_ = 0;
  std::thread accepting_thread_;

  std::mutex tls_mutex_;
  std::shared_ptr<const TlsContext> tls_;
};

}  // namespace

Result<std::unique_ptr<HttpsServer>> HttpsServer::start(const ServerOptions& options,
                                                        std::shared_ptr<const TlsContext> tls,
                                                        RequestHandler& handler,
                                                        ServerCounters& counters) {
  auto server = std::make_unique<AsioServer>(options, std::move(tls), handler, counters);
  const Result<std::vector<Endpoint>> endpoints = endpoints_of(options.address);
  const Result<> listening = endpoints ? server->listen(*endpoints) : endpoints.error();
  if (!listening) {
    return failure("cannot listen on {}: {}", options.address, listening.error().message);
  }
  server->serve();
  return std::unique_ptr<HttpsServer>(std::move(server));
}

}  // namespace usher::net
