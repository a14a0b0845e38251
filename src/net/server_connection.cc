#include "net/server_connection.h"

#include <fmt/format.h>

#include <boost/asio/post.hpp>

namespace usher::net {
namespace {

constexpr size_t kSmallBodyBytes = size_t{64} << 10;
constexpr size_t kLargestKeptOutput = size_t{4} << 10;
// Closing with input unread would reset the connection, and the client might lose the reply.
constexpr std::chrono::seconds kLingerTime(2);

ServerTime server_now() { return ServerTime::clock::now(); }

std::string_view status_line(int status) {
  constexpr std::pair<int, std::string_view> kLines[] = {
      {200, "200 OK"},
      {400, "400 Bad Request"},
      {403, "403 Forbidden"},
      {404, "404 Not Found"},
      {405, "405 Method Not Allowed"},
      {413, "413 Content Too Large"},
      {431, "431 Request Header Fields Too Large"},
      {503, "503 Service Unavailable"}};
  for (const auto& [code, line] : kLines) {
    if (code == status) return line;
  }
  return "500 Internal Server Error";
}

}  // namespace

bool BodyAllowance::grow_to(size_t bytes) {
  if (bytes <= kSmallBodyBytes) return true;
  const size_t more = bytes - std::exchange(bytes_, bytes);
  return (core_.large_bodies_bytes += more) <= core_.limits.large_bodies_bytes;
}

void BodyAllowance::release() {
  if (bytes_ > 0) core_.large_bodies_bytes -= std::exchange(bytes_, 0);
}

// It may outlive the connection, on a lane's thread.
struct ServerConnection::Job {
  std::unique_ptr<SlowWork> work;
  std::string body;
  BodyAllowance allowance;
};

void ServerConnection::open(ServerLoop& loop, ServerSocket socket, const TlsContext& tls) {
  socket.non_blocking(true);
  socket.set_option(boost::asio::ip::tcp::no_delay(true));
  const auto connection = std::make_shared<ServerConnection>(loop, std::move(socket), tls);
  connection->place_ = loop.connections.insert(loop.connections.end(), connection);
  ++loop.core.counters.open;
  connection->enter(Phase::kNew, loop.core.limits.transfer_time);
  // OpenSSL takes its buffers at the first read, so a silent client costs next to nothing.
  connection->wait(TlsSession::Status::kWantsRead, &ServerConnection::receive);
}

ServerConnection::ServerConnection(ServerLoop& loop, ServerSocket socket, const TlsContext& tls)
    : loop_(loop),
      socket_(std::move(socket)),
      tls_(tls, socket_.native_handle()),
      reader_(loop.core.limits.header_bytes, loop.core.limits.body_bytes),
      allowance_(loop.core),
      job_timer_(loop.io) {}

void ServerConnection::close() {
  if (!is_open()) return;
  const auto self = shared_from_this();
  boost::system::error_code ignored;
  std::ignore = socket_.close(ignored);
  job_timer_.cancel();
  job_.reset();
  --loop_.core.counters.open;
  loop_.connections.erase(place_);
  if (loop_.is_draining && loop_.connections.empty()) loop_.io.stop();
}

void ServerConnection::close_if_idle() {
  if (phase_ != Phase::kIdle && phase_ != Phase::kNew) return;
  boost::system::error_code ignored;
  if (socket_.available(ignored) > 0 || tls_.has_pending() || reader_.has_leftover()) return;
  tls_.say_goodbye();
  close();
}

void ServerConnection::enter(Phase phase, std::chrono::milliseconds time_allowed) {
  phase_ = phase;
  started_ = server_now();
  deadline_ = started_ + time_allowed;
}

// What goes wrong with one connection, such as a lack of memory, ends only that one.
void ServerConnection::run(Step step) {
  try {
    if (is_open()) (this->*step)();
  } catch (const std::exception& error) {
    loop_.core.handler.note_fault(error.what());
    close();
  }
}

void ServerConnection::wait(TlsSession::Status wanted, Step next) {
  using Status = TlsSession::Status;
  if (wanted == Status::kFailed) {
    ++loop_.core.counters.tls_failures;
    loop_.core.handler.note_fault(fmt::format("TLS failed: {}", tls_.failure()));
  }
  if (wanted == Status::kFailed || wanted == Status::kClosed) return close();
  socket_.async_wait(
      wanted == Status::kWantsRead ? ServerSocket::wait_read : ServerSocket::wait_write,
      [self = shared_from_this(), next](boost::system::error_code error) {
        self->run(error ? &ServerConnection::close : next);
      });
}

void ServerConnection::receive() {
  if (reader_.has_leftover() && !take({})) return;
  // A client that never stops sending must leave the thread to others now and then.
  constexpr int kRecordsInOneTurn = 16;
  for (int i = 0; i < kRecordsInOneTurn; ++i) {
    const auto [status, bytes] = tls_.read(loop_.buffer);
    if (status != TlsSession::Status::kDone) return wait(status, &ServerConnection::receive);
    if (!take({loop_.buffer.data(), bytes})) return;
  }
  boost::asio::post(loop_.io,
                    [self = shared_from_this()] { self->run(&ServerConnection::receive); });
}

// Whether to read on.
bool ServerConnection::take(std::string_view bytes) {
  using State = RequestReader::State;
  const ServerLimits& limits = loop_.core.limits;
  if (phase_ != Phase::kReceiving) enter(Phase::kReceiving, limits.transfer_time);
  const State state = reader_.read(bytes);
  RequestReader::Message& message = reader_.message();
  if (state == State::kMalformed) {
    refuse(400, "the request is not valid HTTP/1.1");
  } else if (state == State::kHeaderTooLarge) {
    refuse(431, fmt::format("the header is larger than {} bytes", limits.header_bytes));
  } else if (state == State::kBodyTooLarge) {
    refuse(413, fmt::format("the body is larger than {} bytes", limits.body_bytes));
  } else if (!allowance_.grow_to(message.body.size())) {
    refuse(503, "too many large requests at once");
  } else if (state == State::kComplete) {
    answer();
  } else if (std::exchange(message.awaits_continue, false)) {
    output_ = "HTTP/1.1 100 Continue\r\n\r\n";
    send();
  } else {
    return true;
  }
  return false;
}

void ServerConnection::answer() {
  const RequestReader::Message& message = reader_.message();
  const std::string_view target = message.target;
  const size_t mark = target.find('?');
  const ServerRequest request = {
      .method = message.method,
      .path = target.substr(0, mark),
      .query = mark == std::string_view::npos ? "" : target.substr(mark + 1),
      .body = message.body,
      .has_verified_client = tls_.has_verified_client(),
      .started = started_,
      .thread = loop_.index};
  std::unique_ptr<SlowWork> work = loop_.core.handler.handle(request, blank_reply());
  if (work) return defer(std::move(work));
  start_reply(true);
}

void ServerConnection::refuse(int status, std::string_view why) {
  ++loop_.core.counters.refused_requests;
  loop_.core.handler.note_fault(why);
  ServerReply& reply = blank_reply();
  reply.status = status;
  reply.body.append(why).append("\n");
  start_reply(false);
}

void ServerConnection::defer(std::unique_ptr<SlowWork> work) {
  phase_ = Phase::kWorking;
  deadline_ = ServerTime::max();
  job_timer_.expires_at(work->deadline);
  job_ = std::make_shared<Job>(
      Job{std::move(work), std::move(reader_.message().body), std::move(allowance_)});
  job_timer_.async_wait([self = shared_from_this(), job = job_](boost::system::error_code error) {
    if (!error) self->finish_job(job, SlowWork::Outcome::kLate);
  });
  enqueue();
}

void ServerConnection::enqueue() {
  const auto task = [job = job_, connection = weak_from_this(), &io = loop_.io] {
    if (server_now() >= job->work->deadline) return;
    const bool is_done = job->work->run(job->body);
    boost::asio::post(io, [job, connection, is_done] {
      const auto self = connection.lock();
      if (!self || self->job_ != job) return;
      if (is_done) return self->finish_job(job, SlowWork::Outcome::kDone);
      self->run(&ServerConnection::enqueue);
    });
  };
  if (!loop_.core.lanes.at(job_->work->lane).submit(task)) {
    finish_job(std::shared_ptr(job_), SlowWork::Outcome::kLaneFull);
  }
}

void ServerConnection::finish_job(const std::shared_ptr<Job>& job, SlowWork::Outcome outcome) {
  if (job != job_) return;
  job_.reset();
  job_timer_.cancel();
  try {
    job->work->finish(outcome, blank_reply());
    start_reply(true);
  } catch (const std::exception& error) {
    loop_.core.handler.note_fault(error.what());
    close();
  }
}

ServerReply& ServerConnection::blank_reply() {
  loop_.reply = {.body = std::move(loop_.reply.body)};
  loop_.reply.body.clear();
  return loop_.reply;
}

void ServerConnection::start_reply(bool may_keep_alive) {
  const ServerReply& reply = loop_.reply;
  const RequestReader::Message& message = reader_.message();
  closes_after_reply_ = !may_keep_alive || !message.keeps_alive || !loop_.core.keeps_alive;
  const fmt::format_int length(reply.body.size());
  output_.assign("HTTP/1.1 ").append(status_line(reply.status));
  output_.append("\r\nContent-Type: ").append(reply.content_type);
  output_.append("\r\nContent-Length: ").append(length.data(), length.size());
  if (!reply.allow.empty()) output_.append("\r\nAllow: ").append(reply.allow);
  output_.append("\r\nConnection: ").append(closes_after_reply_ ? "close" : "keep-alive");
  output_.append("\r\n\r\n");
  if (message.method != "HEAD") output_.append(reply.body);

  reader_.start_next();
  allowance_.release();
  enter(Phase::kSending, loop_.core.limits.transfer_time);
  send();
}

void ServerConnection::send() {
  while (sent_ < output_.size()) {
    const auto [status, bytes] = tls_.write(std::string_view(output_).substr(sent_));
    if (status != TlsSession::Status::kDone) return wait(status, &ServerConnection::send);
    sent_ += bytes;
  }
  sent_ = 0;
  if (output_.capacity() > kLargestKeptOutput) std::string().swap(output_);
  if (phase_ == Phase::kSending) {
    if (closes_after_reply_ || loop_.is_draining) return hang_up();
    phase_ = Phase::kIdle;
    deadline_ = started_ + loop_.core.limits.idle_time;
  }
  if (!reader_.has_leftover() && !tls_.has_pending()) {
    return wait(TlsSession::Status::kWantsRead, &ServerConnection::receive);
  }
  boost::asio::post(loop_.io,
                    [self = shared_from_this()] { self->run(&ServerConnection::receive); });
}

void ServerConnection::hang_up() {
  tls_.say_goodbye();
  boost::system::error_code ignored;
  std::ignore = socket_.shutdown(ServerSocket::shutdown_send, ignored);
  enter(Phase::kClosing, kLingerTime);
  discard_input();
}

void ServerConnection::discard_input() {
  boost::system::error_code error;
  socket_.read_some(boost::asio::buffer(loop_.buffer), error);
  if (error && error != boost::asio::error::would_block) return close();
  wait(TlsSession::Status::kWantsRead, &ServerConnection::discard_input);
}

}  // namespace usher::net
