#include "webhook/decision.h"

#include <algorithm>

#include "admission/inspect.h"
#include "admission/judge.h"
#include "document/builder.h"
#include "document/parse.h"
#include "image/policy/judge.h"
#include "kyverno/judge.h"

namespace usher::webhook {
namespace {

using cluster::Waiting;

// Counts a source's answers, and under Waiting::kNever takes only those that it has at hand.
class WatchedSource final : public AttestationSource {
 public:
  WatchedSource(const AttestationSource& source, Waiting waiting, ImageLookupCounters& counters,
                bool& missed)
      : source_(source), waiting_(waiting), counters_(counters), missed_(missed) {}

  Result<Answer> find(const Query& query) const override {
    return ask(&AttestationSource::find, query);
  }
  Result<Answer> find_signatures(const SignatureQuery& query) const override {
    return ask(&AttestationSource::find_signatures, query);
  }
  Result<Answer> find_digest(const TagQuery& query) const override {
    return ask(&AttestationSource::find_digest, query);
  }

 private:
  Result<Answer> ask(auto question, auto query) const {
    if (waiting_ == Waiting::kAllowed) {
      Result<Answer> answer = (source_.*question)(query);
      ++(answer && answer->failure.empty() ? counters_.answered : counters_.failed);
      return answer;
    }
    query.deadline = Deadline();
    Result<Answer> answer = (source_.*question)(query);
    if (answer) ++counters_.cached;
    missed_ = missed_ || !answer;
    return answer;
  }

  const AttestationSource& source_;
  Waiting waiting_;
  ImageLookupCounters& counters_;
  bool& missed_;
};

// The message is all that reaches the person who was denied.
void add_signers_to_message(Verdict& verdict) {
  constexpr size_t kMostReasons = 8;
  if (verdict.message.find(kyverno::kWebhookName) == std::string::npos) return;
  std::vector<std::string_view> reasons;
  for (const Violation& violation : verdict.violations) {
    for (const std::string& reason : violation.explanation) {
      if (reasons.size() < kMostReasons && contains(violation.actions, Action::kDeny))
        reasons.push_back(reason);
    }
  }
  if (!reasons.empty()) verdict.message += fmt::format(" [{}]", join(reasons, "; "));
}

void judge_admission_review(Endpoint endpoint, const Manifest& review, const Rules& rules,
                            const Request& request, Waiting waiting, Decision& decision) {
  const Value asked = review.value()["request"];
  decision.is_beta = review.api_version() == "admission.k8s.io/v1beta1";
  decision.uid = asked["uid"].text();
  decision.user = asked["userInfo"]["username"].text();
  if (review.kind() != "AdmissionReview" ||
      (review.api_version() != "admission.k8s.io/v1" && !decision.is_beta)) {
    decision.unreadable = "the body is not an AdmissionReview of admission.k8s.io/v1";
    return;
  }
  if (decision.uid.empty()) {
    decision.unreadable = "the AdmissionReview has no request.uid";
    return;
  }
  const std::unique_ptr<cluster::Lookups> lookups =
      rules.live ? rules.live->lookups(request.deadline, waiting) : nullptr;
  Result<Verdict> verdict =
      admission::judge(rules.state, review, request,
                       {.cluster = lookups.get(),
                        .find_causes = false,
                        .redactions = &decision.redactions,
                        .patch = endpoint == Endpoint::kMutate ? &decision.patch : nullptr});
  if (!verdict) return decision.give_up(400, "BadRequest", verdict.error().message);
  decision.verdict = *std::move(verdict);
  add_signers_to_message(decision.verdict);
  // A failed image look-up keeps the words of an image's denial.
  const auto is_of_image = [](const Violation& one) { return !one.image.empty(); };
  if (const Verdict& said = decision.verdict;
      said.undecided && std::ranges::none_of(said.violations, is_of_image)) {
    decision.give_up(said.code, said.reason, said.message);
  }
  if (!lookups) return;
  if (lookups->would_wait()) {
    decision.need = Decision::Need::kCluster;
  } else if (!lookups->failure().empty()) {
    decision.give_up(500, "InternalError", lookups->failure());
  }
}

bool is_image_review(const Manifest& review) {
  const Value spec = review.value()["spec"];
  const Value containers = spec["containers"];
  return review.kind() == "ImageReview" && review.api_version() == "imagepolicy.k8s.io/v1alpha1" &&
         spec.is_map() && (containers.is_list() || containers.is_null()) &&
         (spec["namespace"].is_string() || spec["namespace"].is_null());
}

// An ImageReview is judged as the Pod that has just what it tells of.
void judge_image_review(const Manifest& review, const Rules& rules, const Request& request,
                        Arena& arena, Decision& decision) {
  if (!is_image_review(review)) {
    decision.unreadable = "the body is not an ImageReview of imagepolicy.k8s.io/v1alpha1";
    return;
  }
  const Value spec = review.value()["spec"];
  Verdict& verdict = decision.verdict;
  verdict.kind = "Pod";
  verdict.namespace_name = spec["namespace"].text();
  const image::PolicySet* images = admission::image_policy_of(rules.state);
  if (!images) return decision.give_up(500, "InternalError", "it was given no image policy");
  if (image::needs_service_account(*images)) {
    return decision.give_up(500, "InternalError",
                            "the image policy has rules for service accounts or Istio identities, "
                            "which an ImageReview does not name; use /validate");
  }
  const Value pod =
      make_map(arena, {{"metadata", make_map(arena, {{"annotations", spec["annotations"]}})},
                       {"spec", make_map(arena, {{"containers", spec["containers"]}})}});
  verdict = admission::judge_pod_images(rules.state, pod, spec["namespace"].text(), request);
  verdict.kind = "Pod";
  verdict.namespace_name = spec["namespace"].text();
}

Decision decide_unparsed(Endpoint endpoint, std::string_view body, const std::string& cause,
                         bool is_invalid_json) {
  Decision decision = skim(endpoint, body);
  // An object that is too deep or too large is refused in due form: an HTTP error would let it
  // through under failurePolicy Ignore.
  if (is_invalid_json || !decision.unreadable.empty()) decision.unreadable = cause;
  decision.give_up(413, "RequestEntityTooLarge", cause);
  return decision;
}

}  // namespace

Verdict Decision::verdict_for_log() const {
  Verdict copy = verdict;
  redactions.apply(copy);
  return copy;
}

void Decision::give_up(int code, std::string_view reason, std::string_view cause) {
  verdict = {.api_version = std::move(verdict.api_version),
             .kind = std::move(verdict.kind),
             .namespace_name = std::move(verdict.namespace_name),
             .name = std::move(verdict.name),
             .undecided = true,
             .code = code,
             .reason = std::string(reason),
             .message = concatenate({"usher could not decide: ", cause})};
}

Decider::Decider(Request settings, ImageLookupCounters& counters)
    : settings_(std::move(settings)),
      counters_(counters),
      blank_(document_of(make_manifest({}, "", 0))) {}

Decision Decider::decide(Endpoint endpoint, std::string_view body, const Rules& rules,
                         Waiting waiting, Deadline deadline, Arena& arena) const {
  bool is_invalid_json = false;
  const Result<Value> value = parse_json(arena, body, {.is_invalid_json = &is_invalid_json});
  if (!value) return decide_unparsed(endpoint, body, value.error().message, is_invalid_json);
  const Manifest review = manifest_of(blank_)->with_value(*value);

  Request request = {.judge_pods = false,
                     .cluster = settings_.cluster,
                     .trust_domain = settings_.trust_domain,
                     .deadline = deadline};
  bool missed_image = false;
  std::vector<WatchedSource> sources;
  sources.reserve(settings_.attestation_sources.size());
  for (const AttestationSource* source : settings_.attestation_sources) {
    request.attestation_sources.push_back(
        &sources.emplace_back(*source, waiting, counters_, missed_image));
  }

  Decision decision;
  try {
    if (endpoint == Endpoint::kImageReview) {
      judge_image_review(review, rules, request, arena, decision);
    } else {
      judge_admission_review(endpoint, review, rules, request, waiting, decision);
    }
    using Need = Decision::Need;
    if (missed_image) {
      decision.need = decision.need == Need::kCluster ? Need::kBoth : Need::kRegistry;
    }
  } catch (const std::exception& error) {
    decision.give_up(500, "InternalError", error.what());
  }
  return decision;
}

Decision skim(Endpoint endpoint, std::string_view body) {
  Decision decision;
  if (endpoint == Endpoint::kImageReview) return decision;
  // The API server writes the uid before anything that a user chose.
  constexpr std::string_view kBeforeUid = R"("request":{"uid":")";
  const std::string_view head = body.substr(0, 256);
  if (const size_t found = head.find(kBeforeUid); found != std::string_view::npos) {
    const std::string_view rest = head.substr(found + kBeforeUid.size());
    decision.uid = rest.substr(0, rest.find('"'));
    decision.is_beta = head.find("admission.k8s.io/v1beta1") < found;
  } else {
    decision.unreadable = "the review could not be read in time";
  }
  return decision;
}

}  // namespace usher::webhook
