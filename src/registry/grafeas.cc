#include "base/go_format.h"
#include "image/proto_field.h"
#include "image/signature/occurrence.h"
#include "registry/cached_source.h"
#include "registry/fetch.h"

namespace usher::registry {
namespace {

constexpr int kMostGrafeasPages = 100;
constexpr size_t kMostGrafeasBytes = size_t{32} << 20;
constexpr size_t kMostGrafeasAttestations = 1000;

class GrafeasSource : public CachedSource {
 public:
  GrafeasSource(net::Url base, TokenSource token, const LookupOptions& settings)
      : CachedSource(settings), base_(std::move(base)), token_(std::move(token)) {}

  Result<Answer> find(const Query& query) const override {
    if (Result<> named = image::check_resource_name(query.note, "notes"); !named) {
      return named.error();
    }
    return cached(fmt::format("{}@{}", query.note, query.digest), query.deadline,
                  [&](Deadline deadline) { return list(query, deadline); });
  }

 private:
  Result<net::HttpRequest> authorized_request(Deadline deadline) const {
    const Result<std::string> token = token_();
    if (!token) return token.error();
    net::HttpRequest request{.deadline = deadline};
    if (token->empty()) return request;
    if (!base_.is_https && !base_.is_loopback()) {
      return failure("{} has no TLS, so the token is not sent there", base_.origin());
    }
    request.headers.push_back({"Authorization", "Bearer " + *token});
    return request;
  }

  net::Url page_url(const Query& query, std::string_view version, bool filtered,
                    std::string_view page_token) const {
    net::Url url = base_;
    url.target += fmt::format("{}/{}/occurrences", version, query.note);
    if (filtered) {
      url.add_query("filter", fmt::format("has_suffix(resourceUrl, \"{}\")", query.digest));
    }
    url.add_query("pageSize", "100");
    if (!page_token.empty()) url.add_query("pageToken", page_token);
    return url;
  }

  // A server may ignore the filter, so it is applied here as well.
  static void keep_matches(Value page, const Query& query, Answer& answer) {
    for (const Value item : page["occurrences"].items()) {
      if (item["noteName"].text() != query.note) continue;
      Result<std::optional<Attestation>> read = image::read_occurrence(item);
      if (read && read->has_value() && (*read)->resource_uri.ends_with(query.digest)) {
        answer.attestations.push_back(**std::move(read));
      }
    }
  }

  Result<Answer> list(const Query& query, Deadline deadline) const {
    Result<net::HttpRequest> request = authorized_request(deadline);
    if (!request) return request.error();
    Answer answer;
    std::string page_token;
    bool filtered = true;
    const bool has_version = base_.target.ends_with("/v1") || base_.target.ends_with("/v1beta1");
    std::string_view version = has_version ? "" : "/v1";
    size_t bytes = 0;
    for (int pages = 0; pages < kMostGrafeasPages && bytes < kMostGrafeasBytes &&
                        answer.attestations.size() < kMostGrafeasAttestations;
         ++pages) {
      request->url = page_url(query, version, filtered, page_token);
      const Result<Fetched> reply = fetch(options(), *request);
      // The open-source server has only the older version, and may refuse filters.
      if (reply && reply->status == 404 && version == "/v1" && page_token.empty()) {
        version = "/v1beta1";
        continue;
      }
      if (reply && reply->status == 400 && filtered && page_token.empty()) {
        filtered = false;
        continue;
      }
      // Even a 404 is no answer: it is what a wrong endpoint gives.
      Arena arena;
      const Result<Value> page = !reply                ? reply.error()
                                 : reply->is_success() ? reply->json(arena)
                                                       : reply->refusal();
      if (!page) {
        answer.failure = page.error().message;
        return answer;
      }
      bytes += reply->body.size();
      keep_matches(*page, query, answer);
      page_token = (*page)["nextPageToken"].text();
      if (!page_token.empty()) continue;
      if (answer.attestations.empty()) answer.remark = base_.origin() + " has none either";
      return answer;
    }
    answer.failure = fmt::format("{} lists more occurrences than usher reads", base_.origin());
    return answer;
  }

  net::Url base_;
  TokenSource token_;
};

}  // namespace

Result<std::shared_ptr<const AttestationSource>> make_grafeas_source(std::string_view endpoint,
                                                                     TokenSource token,
                                                                     const LookupOptions& options) {
  std::optional<net::Url> base = net::parse_url(endpoint);
  if (!base || contains(base->target, '?')) {
    return failure("{} is not a URL such as https://containeranalysis.googleapis.com",
                   go::quote(endpoint));
  }
  std::string& path = base->target;
  if (path.ends_with('/')) path.pop_back();
  return {std::make_shared<GrafeasSource>(*std::move(base), std::move(token), options)};
}

}  // namespace usher::registry
