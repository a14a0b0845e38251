#include "webhook/webhook.h"

#include <charconv>

#include "admission/inspect.h"
#include "base/text.h"
#include "webhook/reply.h"

namespace usher::webhook {
namespace {

using std::chrono::milliseconds;

enum Lane : uint8_t { kClusterLane, kRegistryLane, kLargeBodyLane };

// Reading a larger body takes long enough for the I/O thread's other connections to feel it.
constexpr size_t kLargestInlineBody = size_t{256} << 10;
constexpr size_t kParsedBodyBytes = size_t{128} << 20;

constexpr milliseconds kUsualTimeout(10'000);
constexpr milliseconds kLongestTimeout(30'000);

Lane lane_for(Decision::Need need) {
  return need == Decision::Need::kCluster ? kClusterLane : kRegistryLane;
}

void reply_with_text(int status, std::string_view text, net::ServerReply& reply) {
  reply.status = status;
  reply.body.append(text).append("\n");
}

// `allowed` is the value of the Allow header.
void refuse_method(std::string_view allowed, net::ServerReply& reply) {
  reply.allow = allowed;
  reply_with_text(405, concatenate({"this path takes ", allowed}), reply);
}

}  // namespace

struct TimeLimits {
  // The API server rounds its time-out up to a whole second, so it may leave that much less.
  TimeLimits(net::ServerTime started, milliseconds timeout)
      : answer(started + timeout - std::min(timeout / 4, milliseconds(1200))),
        lookups(answer - std::min(timeout / 10, milliseconds(300))) {}

  Deadline answer;
  // Earlier, so that the refusal can name the look-up, and a dry-run rule can still admit.
  Deadline lookups;
};

class Webhook::SlowReview final : public net::SlowWork {
 public:
  SlowReview(Webhook& webhook, Endpoint endpoint, std::shared_ptr<const Rules> rules,
             net::ServerTime started, TimeLimits limits, Decision so_far)
      : webhook_(webhook),
        endpoint_(endpoint),
        rules_(std::move(rules)),
        started_(started),
        limits_(limits),
        so_far_(std::move(so_far)) {
    lane = so_far_.need == Decision::Need::kNothing ? kLargeBodyLane : lane_for(so_far_.need);
    deadline = limits.answer;
  }

  bool run(std::string_view body) override {
    const auto waiting =
        lane == kLargeBodyLane ? cluster::Waiting::kNever : cluster::Waiting::kAllowed;
    try {
      Arena arena(kParsedBodyBytes);
      result_ = webhook_.decider_.decide(endpoint_, body, *rules_, waiting, limits_.lookups, arena);
    } catch (const std::bad_alloc&) {
      result_.reset();
      return true;
    }
    if (result_->need == Decision::Need::kNothing) return true;
    lane = lane_for(result_->need);
    return false;
  }

  void finish(Outcome outcome, net::ServerReply& reply) override {
    if (outcome == Outcome::kDone && result_) {
      return webhook_.conclude(endpoint_, *result_, started_, reply);
    }
    if (so_far_.need == Decision::Need::kRegistry) {
      // The first verdict is that of a failed look-up, and stands: breakglass must work most of all
      // when a registry does not.
    } else if (outcome == Outcome::kLate) {
      so_far_.give_up(504, "Timeout", "the time for this request ran out");
    } else {
      so_far_.give_up(503, "ServiceUnavailable", "too many requests are waiting");
    }
    webhook_.conclude(endpoint_, so_far_, started_, reply);
  }

 private:
  Webhook& webhook_;
  const Endpoint endpoint_;
  const std::shared_ptr<const Rules> rules_;
  const net::ServerTime started_;
  const TimeLimits limits_;
  Decision so_far_;                 // The I/O thread's.
  std::optional<Decision> result_;  // The lane's, until it is done.
};

Webhook::Webhook(WebhookOptions options, Rules rules, Log& log, Metrics& metrics)
    : options_(std::move(options)),
      log_(log),
      metrics_(metrics),
      decider_(options_.settings, metrics.image_lookups),
      threads_(options_.threads),
      rules_(std::make_shared<const Rules>(std::move(rules))) {}

std::vector<net::WorkerPool::Size> Webhook::lanes() {
  return {
      {.threads = 32, .queue = 512}, {.threads = 32, .queue = 512}, {.threads = 2, .queue = 512}};
}

void Webhook::use(Rules rules) {
  auto other = std::make_shared<const Rules>(std::move(rules));
  const std::lock_guard lock(rules_mutex_);
  rules_.swap(other);
  ++generation_;
}

std::shared_ptr<const Rules> Webhook::rules() const {
  const std::lock_guard lock(rules_mutex_);
  return rules_;
}

std::unique_ptr<net::SlowWork> Webhook::handle(const net::ServerRequest& request,
                                               net::ServerReply& reply) {
  const std::string_view path = request.path;
  if (path == "/validate") return review(Endpoint::kValidate, request, reply);
  if (path == "/mutate") return review(Endpoint::kMutate, request, reply);
  if (path == "/imagereview") return review(Endpoint::kImageReview, request, reply);
  if (path != "/healthz" && path != "/readyz" && path != "/metrics") {
    reply_with_text(404,
                    "usher serves /validate, /mutate, /imagereview, /healthz, /readyz and /metrics",
                    reply);
  } else if (request.method != "GET" && request.method != "HEAD") {
    refuse_method("GET, HEAD", reply);
  } else if (path == "/healthz") {
    reply_with_text(200, "ok", reply);
  } else if (path == "/readyz") {
    report_readiness(reply);
  } else {
    report_metrics(reply);
  }
  return nullptr;
}

void Webhook::note_fault(std::string_view what) { log_.write_sparingly(Level::kWarning, what); }

std::unique_ptr<net::SlowWork> Webhook::review(Endpoint endpoint, const net::ServerRequest& request,
                                               net::ServerReply& reply) {
  if (request.method != "POST") {
    refuse_method("POST", reply);
    return nullptr;
  }
  if (options_.requires_client_certificate && !request.has_verified_client) {
    note_fault("a review came without a client certificate");
    reply_with_text(403, "a review needs a client certificate", reply);
    return nullptr;
  }
  PerThread& own = threads_[request.thread];
  const uint64_t generation = generation_;
  std::shared_ptr<const Rules> current = own.rules.lock();
  if (!current || generation != own.generation) {
    own.rules = current = rules();
    own.generation = generation;
  }
  const TimeLimits limits(request.started, timeout_of(request.query));
  const bool is_large = request.body.size() > kLargestInlineBody;
  own.arena.reset();
  Decision decision = is_large
                          ? skim(endpoint, request.body)
                          : decider_.decide(endpoint, request.body, *current,
                                            cluster::Waiting::kNever, limits.lookups, own.arena);
  if (is_large || decision.need != Decision::Need::kNothing) {
    return std::make_unique<SlowReview>(*this, endpoint, std::move(current), request.started,
                                        limits, std::move(decision));
  }
  conclude(endpoint, decision, request.started, reply);
  return nullptr;
}

void Webhook::conclude(Endpoint endpoint, const Decision& decision, net::ServerTime started,
                       net::ServerReply& reply) {
  metrics_.count(endpoint, decision, net::ServerTime::clock::now() - started);
  if (!decision.unreadable.empty()) {
    // The cause may quote the body, so only its sender gets it.
    note_fault("a request's body is not a review");
    return reply_with_text(400, decision.unreadable, reply);
  }
  std::optional<Verdict> redacted;
  if (!decision.redactions.empty()) redacted = decision.verdict_for_log();
  const Verdict& verdict = redacted ? *redacted : decision.verdict;
  if (verdict.undecided) {
    log_.write_sparingly(Level::kError, "refused a request that could not be decided",
                         {{"uid", decision.uid},
                          {"kind", verdict.kind},
                          {"namespace", verdict.namespace_name},
                          {"name", verdict.name},
                          {"cause", verdict.violations.empty() ? std::string_view(verdict.message)
                                                               : "an image's look-up failed"}});
  }
  for (const std::string& notice : verdict.notices) log_.write_once(Level::kInfo, {notice});
  const bool is_plain =
      verdict.allowed && verdict.violations.empty() && verdict.audit_annotations.empty();
  if (options_.audit && !is_plain) options_.audit(decision.user, verdict);
  reply.content_type = "application/json";
  write_reply(endpoint, decision, reply.body);
}

// A copy of the cluster that has gone stale stays ready: with every replica out of the Service, a
// recovering API server would admit nothing.
void Webhook::report_readiness(net::ServerReply& reply) const {
  const std::shared_ptr<const Rules> current = rules();
  if (is_draining_) return reply_with_text(503, "shutting down", reply);
  if (!current->live || current->live->is_synced()) return reply_with_text(200, "ok", reply);
  reply_with_text(503, "the cluster's namespaces and parameters have not been read yet", reply);
}

void Webhook::report_metrics(net::ServerReply& reply) const {
  const std::shared_ptr<const Rules> current = rules();
  reply.content_type = "text/plain; version=0.0.4; charset=utf-8";
  MetricsWriter out(reply.body);
  out.family("usher_policies", "gauge", "ValidatingAdmissionPolicies in use.")
      .sample(admission::policies_of(current->state).all().size() +
              admission::image_validating_policies_of(current->state).all().size());
  out.family("usher_mutating_policies", "gauge", "MutatingAdmissionPolicies in use.")
      .sample(admission::mutating_policies_of(current->state).all().size());
  metrics_.write(out);
  if (options_.cluster && current->live) {
    write_cluster_metrics(options_.cluster->counters(), *current->live, out);
  }
}

milliseconds timeout_of(std::string_view query) {
  constexpr std::string_view kName = "timeout=";
  while (!query.starts_with(kName)) {
    const size_t next = query.find('&');
    if (next == std::string_view::npos) return kUsualTimeout;
    query.remove_prefix(next + 1);
  }
  const std::string_view text = query.substr(0, query.find('&')).substr(kName.size());
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  const std::string_view unit(stop, end);
  const double scale = unit == "ms" ? 1 : unit == "s" ? 1000 : unit.starts_with('m') ? 60'000 : 0;
  if (error != std::errc() || !(number * scale >= 1)) return kUsualTimeout;
  return milliseconds(
      static_cast<int64_t>(std::min<double>(number * scale, kLongestTimeout.count())));
}

}  // namespace usher::webhook
