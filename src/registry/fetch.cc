#include "registry/fetch.h"

#include <algorithm>
#include <charconv>
#include <thread>

#include "base/text.h"
#include "document/parse.h"

namespace usher::registry {
namespace {

constexpr int kAttempts = 3;
constexpr int kMostRedirects = 5;
constexpr size_t kLongestServerMessage = 200;

bool may_pass(int status) { return status == 408 || status == 429 || status >= 500; }

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

std::chrono::seconds retry_after(const net::HttpReply& reply) {
  const std::string_view text = reply.header("retry-after");
  int seconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  return std::chrono::seconds(seconds);
}

Result<net::HttpReply> send_with_retries(const LookupOptions& options,
                                         const net::HttpRequest& request) {
  std::chrono::milliseconds backoff = options.backoff;
  for (int attempt = 1;; ++attempt, backoff *= 2) {
    Result<net::HttpReply> reply = options.http->send(request);
    if (attempt == kAttempts || (reply && !may_pass(reply->status))) return reply;
    if (reply) backoff = std::max<std::chrono::milliseconds>(backoff, retry_after(*reply));
    if (net::Clock::now() + backoff >= request.deadline) return reply;
    std::this_thread::sleep_for(backoff);
  }
}

// Registries, Google's APIs and Grafeas each have their own form of error.
std::string server_message(std::string_view body) {
  Arena arena;
  const Result<Value> json = parse_json(arena, body);
  if (!json) return "";
  const auto errors = (*json)["errors"].items();
  const Value error = !errors.empty() ? errors[0] : (*json)["error"];
  const std::string_view message = (error.is_map() ? error : *json)["message"].text();
  return printable(message.substr(0, kLongestServerMessage));
}

}  // namespace

Diagnostic Fetched::refusal() const {
  const std::string message = server_message(body);
  return failure("{}: HTTP {}{}", url.without_query(), status,
                 message.empty() ? "" : fmt::format(" ({})", message));
}

Result<Value> Fetched::json(Arena& arena) const {
  Result<Value> value = parse_json(arena, body);
  if (value && value->is_map()) return value;
  return failure("{}: the reply is not a JSON object", url.without_query());
}

bool may_follow(const net::Url& from, const net::Url& to) {
  return to.is_https || (!from.is_https && from.host == to.host);
}

Result<Fetched> fetch(const LookupOptions& options, net::HttpRequest request) {
  for (int redirects = 0;; ++redirects) {
    const std::string place = request.url.without_query();
    Result<net::HttpReply> reply = send_with_retries(options, request);
    if (!reply) return failure("{}: {}", place, reply.error().message);
    if (reply->too_large) {
      return failure("{}: the reply is over {} KiB", place, request.max_reply_bytes >> 10);
    }
    if (!is_redirect(reply->status) || request.method != "GET") {
      return Fetched{*std::move(reply), std::move(request.url)};
    }
    if (redirects == kMostRedirects) return failure("{}: too many redirects", place);
    std::optional<net::Url> next = request.url.resolve(reply->header("location"));
    if (!next) return failure("{}: redirected to a malformed URL", place);
    if (!may_follow(request.url, *next)) {
      return failure("{}: refused a redirect to {}, which has no TLS", place, next->origin());
    }
    if (next->origin() != request.url.origin()) {
      std::erase_if(request.headers,
                    [](const net::Header& header) { return header.name == "Authorization"; });
    }
    request.url = *std::move(next);
  }
}

}  // namespace usher::registry
