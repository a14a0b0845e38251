#include "net/https_server.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

namespace usher::net {
namespace {

using std::chrono::milliseconds;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

void write_self_signed(const TlsFiles& files) {
  EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519");
  X509* certificate = X509_new();
  X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
  X509_set_pubkey(certificate, key);
  X509_sign(certificate, key, nullptr);
  BIO* out = BIO_new_file(files.certificate.c_str(), "w");
  PEM_write_bio_X509(out, certificate);
  BIO_free(out);
  out = BIO_new_file(files.key.c_str(), "w");
  PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr);
  BIO_free(out);
  X509_free(certificate);
  EVP_PKEY_free(key);
}

class TlsClient {
 public:
  explicit TlsClient(const HttpsServer& server) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const std::string address = server.address();
    const sockaddr_in to = {
        AF_INET, htons(std::stoi(address.substr(address.find(':') + 1))), {htonl(INADDR_LOOPBACK)}};
    const timeval patience = {20, 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&to), sizeof to), 0);
    SSL_set_fd(session_, socket_);
    EXPECT_EQ(SSL_connect(session_), 1);
  }
  TlsClient(const TlsClient&) = delete;
  ~TlsClient() {
    SSL_free(session_);
    SSL_CTX_free(context_);
    close(socket_);
  }

  TlsClient& send(std::string_view bytes) {
    SSL_write(session_, bytes.data(), static_cast<int>(bytes.size()));
    return *this;
  }
  TlsClient& post(std::string_view path, std::string_view body) {
    return send(
        fmt::format("POST {} HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}", path, body.size(), body));
  }

  // Empty if the server has hung up.
  std::string reply() {
    std::string text;
    while (!text.ends_with("\r\n\r\n") && read_into(text, 1)) continue;
    if (const size_t at = text.find("Content-Length: "); at != std::string::npos) {
      const size_t size = text.size() + std::stoul(text.substr(at + 16));
      while (text.size() < size && read_into(text, size - text.size())) continue;
    }
    return text;
  }

 private:
  bool read_into(std::string& text, size_t most) {
    char buffer[4096];
    const int count = SSL_read(session_, buffer, static_cast<int>(std::min(most, sizeof buffer)));
    if (count > 0) text.append(buffer, count);
    return count > 0;
  }

  int socket_;
  SSL_CTX* context_ = SSL_CTX_new(TLS_client_method());
  SSL* session_ = SSL_new(context_);
};

// Waits for a gate in lane 0, and ends in lane 1.
class GatedEcho final : public SlowWork {
 public:
  GatedEcho(std::shared_future<void> gate, std::atomic<int>& begun)
      : gate_(std::move(gate)), begun_(begun) {}

  bool run(std::string_view body) override {
    ++begun_;
    gate_.wait();
    body_ = body;
    return std::exchange(lane, 1) == 1;
  }
  void finish(Outcome outcome, ServerReply& reply) override {
    reply.body = outcome == Outcome::kDone ? body_ : outcome == Outcome::kLate ? "late" : "full";
  }

 private:
  std::shared_future<void> gate_;
  std::atomic<int>& begun_;
  std::string body_;
};

class HttpsServerTest : public testing::Test, public RequestHandler {
 protected:
  void SetUp() override {
    std::signal(SIGPIPE, SIG_IGN);
    std::filesystem::create_directories(folder_);
    write_self_signed(files_);
  }
  void TearDown() override {
    open_gate();
    server_.reset();
    EXPECT_EQ(counters_.open, 0);
    std::filesystem::remove_all(folder_);
  }

  Result<std::unique_ptr<HttpsServer>> attempt(const ServerOptions& options) {
    return HttpsServer::start(options, *TlsContext::load(files_), *this, counters_);
  }
  HttpsServer& start(const ServerLimits& limits = {}, size_t threads = 1) {
    server_ = *attempt({"127.0.0.1:0", threads, {{1, 0}, {2, 8}}, limits});
    return *server_;
  }
  void open_gate() {
    if (!std::exchange(is_gate_open_, true)) gate_.set_value();
  }
  void wait_for_slow_work() {
    while (begun_ == 0) std::this_thread::yield();
  }

  std::unique_ptr<SlowWork> handle(const ServerRequest& request, ServerReply& reply) override {
    if (request.path == "/throw") throw std::bad_alloc();
    if (request.path == "/slow") {
      auto work = std::make_unique<GatedEcho>(opened_, begun_);
      work->deadline = request.started + milliseconds(request.query == "short" ? 50 : 60'000);
      return work;
    }
    reply.body =
        fmt::format("{}|{}|{}|{}", request.method, request.path, request.query, request.body);
    return nullptr;
  }
  void note_fault(std::string_view) override {}

  const std::string folder_ = testing::TempDir() + fmt::format("usher-https-{}", getpid());
  const TlsFiles files_ = {folder_ + "/tls.crt", folder_ + "/tls.key"};
  std::promise<void> gate_;
  std::shared_future<void> opened_ = gate_.get_future();
  bool is_gate_open_ = false;
  std::atomic<int> begun_ = 0;
  ServerCounters counters_;
  std::unique_ptr<HttpsServer> server_;
};

TEST_F(HttpsServerTest, AnswersRequestsHoweverTheyAreCutOrJoined) {
  TlsClient client(start());
  const std::string request = "POST /a?b HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi";
  for (const char& c : request) client.send({&c, 1});
  client.send(request + request + request.substr(0, 9)).send(request.substr(9));
  for (int i = 0; i < 4; ++i) EXPECT_THAT(client.reply(), EndsWith("\r\n\r\nPOST|/a|b|hi"));
  client.send("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\nbc\r\n0\r\n\r\n");
  EXPECT_THAT(client.reply(), EndsWith("PUT|/||abc"));
  const std::string large(8 << 20, 'x');
  EXPECT_TRUE(client.post("/", large).reply().ends_with("||" + large));
  EXPECT_EQ(counters_.accepted, 1);
}

TEST_F(HttpsServerTest, FollowsTheClientsWishes) {
  TlsClient client(start());
  client.send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n");
  EXPECT_THAT(client.reply(), StartsWith("HTTP/1.1 100"));
  EXPECT_THAT(client.send("x").reply(), EndsWith("||x"));
  EXPECT_THAT(client.send("HEAD / HTTP/1.0\r\n\r\n").reply(),
              EndsWith("Connection: close\r\n\r\n"));
}

TEST_F(HttpsServerTest, RefusesWhatIsMalformedOrTooLargeAndHangsUp) {
  start({.header_bytes = 200, .body_bytes = 1 << 20, .large_bodies_bytes = 100'000});
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::pair<std::string, std::string> cases[] = {
      {"hello\r\n\r\n", "400"},
      {"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab", "400"},
      {"POST / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n", "400"},
      {"GET / HTTP/1.1\r\nA: " + std::string(300, 'a') + "\r\n\r\n", "431"},
      {chunked + "1;" + std::string(300, 'a'), "431"},
      {"POST / HTTP/1.1\r\nContent-Length: 2000000\r\n\r\n" + std::string(500'000, 'a'), "413"},
      {chunked + "200000\r\n", "413"},
      {"POST / HTTP/1.1\r\nContent-Length: 200000\r\n\r\n" + std::string(200'000, 'a'), "503"}};
  for (const auto& [request, status] : cases) {
    TlsClient client(*server_);
    EXPECT_THAT(client.send(request).reply(), StartsWith("HTTP/1.1 " + status))
        << request.substr(0, 60);
    EXPECT_EQ(client.reply(), "");
  }
  EXPECT_EQ(TlsClient(*server_).post("/throw", "").reply(), "");
  EXPECT_THAT(TlsClient(*server_).post("/", std::string(90'000, 'a')).reply(),
              StartsWith("HTTP/1.1 200"));
}

TEST_F(HttpsServerTest, DropsAClientThatStalls) {
  TlsClient client(start({.transfer_time = milliseconds(500)}));
  EXPECT_EQ(client.send("POST / HT").reply(), "");
  EXPECT_EQ(counters_.timed_out, 1);
}

TEST_F(HttpsServerTest, StalledConnectionsGiveWayToNewOnes) {
  TlsClient regular(start({.connections = 4}));
  EXPECT_THAT(regular.post("/", "1").reply(), EndsWith("|1"));
  std::deque<TlsClient> stalled;
  for (int i = 0; i < 10; ++i) stalled.emplace_back(*server_).send("POST");
  EXPECT_THAT(TlsClient(*server_).post("/", "2").reply(), EndsWith("|2"));
  EXPECT_THAT(regular.post("/", "3").reply(), EndsWith("|3"));
  EXPECT_EQ(counters_.evicted, 8);
}

TEST_F(HttpsServerTest, SlowWorkHoldsUpNobodyElse) {
  TlsClient waiting(start());
  TlsClient other(*server_);
  waiting.post("/slow", "first");
  wait_for_slow_work();
  EXPECT_THAT(other.post("/", "quick").reply(), EndsWith("|quick"));
  EXPECT_THAT(other.post("/slow", "second").reply(), EndsWith("full"));
  open_gate();
  EXPECT_THAT(waiting.reply(), EndsWith("first"));
}

TEST_F(HttpsServerTest, LateWorkIsAnsweredOnceByItsDeadline) {
  TlsClient client(start());
  EXPECT_THAT(client.post("/slow?short", "x").reply(), EndsWith("late"));
  open_gate();
  EXPECT_THAT(client.post("/", "next").reply(), EndsWith("|next"));
}

TEST_F(HttpsServerTest, StoppingAnswersWhatHasBegun) {
  TlsClient idle(start({}, 2));
  TlsClient waiting(*server_);
  waiting.post("/slow", "begun");
  wait_for_slow_work();
  const std::jthread stopper([this] { server_.reset(); });
  EXPECT_EQ(idle.reply(), "");
  open_gate();
  EXPECT_THAT(waiting.reply(), EndsWith("Connection: close\r\n\r\nbegun"));
  EXPECT_EQ(waiting.reply(), "");
}

TEST_F(HttpsServerTest, ServesManyClientsWhileItsCertificateChanges) {
  start({}, 3);
  std::vector<std::jthread> clients(6);
  for (std::jthread& thread : clients) {
    thread = std::jthread([this] {
      for (int i = 0; i < 10; ++i) {
        const std::string body = std::to_string(i);
        EXPECT_THAT(TlsClient(*server_).post("/", body).reply(), EndsWith("|" + body));
      }
    });
  }
  for (int i = 0; i < 10; ++i) server_->use_tls(*TlsContext::load(files_));
}

TEST_F(HttpsServerTest, SaysWhyItCannotStart) {
  EXPECT_THAT(attempt({start().address()}).error().message, HasSubstr("in use"));
  for (const char* address : {"", "8443", "127.0.0.1:", "127.0.0.1:65536"}) {
    EXPECT_THAT(attempt({address}).error().message, HasSubstr("HOST:PORT"));
  }
  const TlsFiles other = {folder_ + "/other.crt", folder_ + "/other.key"};
  write_self_signed(other);
  const auto fault = [](const TlsFiles& files) {
    return TlsContext::load(files).error().to_string();
  };
  EXPECT_THAT(fault({files_.certificate, other.key}), HasSubstr("other.key: this is not the key"));
  EXPECT_THAT(fault({other.key, other.key}), HasSubstr("no certificate"));
  EXPECT_THAT(fault({other.certificate, other.certificate}), HasSubstr("no private key"));
  EXPECT_THAT(fault({other.certificate, other.key, other.key}), HasSubstr("no certificate"));
}

}  // namespace
}  // namespace usher::net
