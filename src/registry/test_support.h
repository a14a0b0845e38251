#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <map>

#include "registry/sources.h"

namespace usher::registry::testing {

inline const std::string kDigest = "sha256:" + std::string(64, 'a');

// Answers from a table of URLs, and with 404 for any other. The last reply of a URL repeats.
class FakeHttp : public net::HttpClient {
 public:
  void on(const std::string& url, int status, std::string body = "",
          std::vector<net::Header> headers = {}) {
    replies_[url].push_back({status, std::move(headers), std::move(body)});
  }

  Result<net::HttpReply> send(const net::HttpRequest& request) const override {
    requests.push_back(request);
    std::deque<net::HttpReply>& replies = replies_[request.url.to_string()];
    if (replies.empty()) return net::HttpReply{404};
    net::HttpReply reply = replies.front();
    if (replies.size() > 1) replies.pop_front();
    reply.too_large = reply.body.size() > request.max_reply_bytes;
    return reply;
  }

  // The Authorization header of each request to a host, or "" where there was none.
  std::vector<std::string> authorizations(std::string_view host) const {
    std::vector<std::string> found;
    for (const net::HttpRequest& request : requests) {
      if (request.url.host != host) continue;
      const auto header = std::ranges::find(request.headers, "Authorization", &net::Header::name);
      found.push_back(header == request.headers.end() ? "" : header->value);
    }
    return found;
  }

  mutable std::vector<net::HttpRequest> requests;

 private:
  mutable std::map<std::string, std::deque<net::HttpReply>> replies_;
};

// Why an answer is missing or incomplete; empty if it is whole.
inline std::string failure_of(const Result<AttestationSource::Answer>& answer) {
  return answer ? answer->failure : answer.error().message;
}

}  // namespace usher::registry::testing
