#include "kyverno/evidence.h"

#include "base/go_format.h"
#include "formats/image_reference.h"
#include "image/signature/sigstore.h"

namespace usher::kyverno {
namespace {

constexpr size_t kMostReasonsShown = 5;

class EvidenceSearch {
 public:
  EvidenceSearch(std::span<const sigstore::TrustedRoot> roots, const Attestor& attestor,
                 sigstore::Claim claim, Deadline deadline)
      : roots_(roots), attestor_(attestor), claim_(std::move(claim)), deadline_(deadline) {}

  bool is_verified() const { return evidence_.outcome == Evidence::Outcome::kVerified; }

  void weigh(const FoundSignature& found) {
    was_sought_ = true;
    // One signature is enough, but of several statements the last counts.
    if (is_verified() && claim_.predicate_type.empty()) return;
    if (deadline_ != kNoDeadline && Deadline::clock::now() > deadline_) {
      return fail("the time ran out while signatures were being checked");
    }
    sigstore::Finding best;
    if (!found.signature) {
      best.reason = found.signature.error().message;
    } else if (found.signature->form == sigstore::Signature::Form::kOfDigest) {
      best.reason = "it is the signature of a file, not of an image";
    } else {
      best = sigstore::verify(*found.signature, claim_, attestor_.trust, roots_);
    }
    std::string reason = concatenate({printable(found.origin), ": ", best.describe()});
    if (!best.is_verified()) return rejections_.emplace_back(best.step, std::move(reason)), void();
    evidence_ = {Evidence::Outcome::kVerified, found.signature->payload, {std::move(reason)}};
  }

  void ask(const AttestationSource& source, const formats::ImageReference& image) {
    const Result<AttestationSource::Answer> answer =
        source.find_signatures({image.repository, image.digest, claim_.predicate_type,
                                attestor_.repository, attestor_.tag_prefix, deadline_});
    if (!answer) return fail(answer.error().to_string());
    was_sought_ |= answer->was_searched;
    for (const Attestation& one : answer->attestations) {
      weigh({one.origin, image::sigstore_signature_of(one)});
    }
    if (!answer->failure.empty()) fail(answer->failure);
    if (!answer->remark.empty()) remarks_.push_back(answer->remark);
  }

  Evidence conclude() && {
    using enum Evidence::Outcome;
    // A later statement, which would have counted, may be among what was not read.
    if (is_verified() && (failure_.empty() || claim_.predicate_type.empty())) return evidence_;
    Evidence evidence = {!failure_.empty() ? kUnknown : was_sought_ ? kNotVerified : kNotSought};
    evidence.failure = failure_;
    if (!failure_.empty()) evidence.reasons.push_back("could not find out: " + failure_);
    // Those that got furthest say the most.
    std::ranges::sort(rejections_, std::greater());
    for (size_t i = 0; i < std::min(rejections_.size(), kMostReasonsShown); ++i) {
      evidence.reasons.push_back(rejections_[i].second);
    }
    if (rejections_.size() > kMostReasonsShown) {
      evidence.reasons.push_back(
          fmt::format("{} more failed too", rejections_.size() - kMostReasonsShown));
    }
    evidence.reasons.insert(evidence.reasons.end(), remarks_.begin(), remarks_.end());
    if (evidence.reasons.empty()) {
      evidence.reasons.emplace_back(
          "the state has no bundle for this digest, and no registry is listed with "
          "--cosign-registry");
    }
    return evidence;
  }

 private:
  using Rejection = std::pair<sigstore::Step, std::string>;

  void fail(std::string_view cause) {
    if (failure_.empty()) failure_ = cause;
  }

  std::span<const sigstore::TrustedRoot> roots_;
  const Attestor& attestor_;
  const sigstore::Claim claim_;
  const Deadline deadline_;
  Evidence evidence_;
  bool was_sought_ = false;
  std::string failure_;
  std::vector<Rejection> rejections_;
  std::vector<std::string> remarks_;
};

}  // namespace

Evidence gather_evidence(const Rules& rules, const Attestor& attestor, std::string_view image,
                         std::string_view predicate_type, const Request& request) {
  const std::optional<formats::ImageReference> reference = formats::parse_image_reference(image);
  const auto digest = reference && formats::is_sha256_digest(reference->digest)
                          ? sigstore::Digest::parse(reference->digest)
                          : std::nullopt;
  if (!reference || !digest) return {.reasons = {"signatures are of digests, and a tag can move"}};
  EvidenceSearch search(rules.roots.at(&attestor), attestor,
                        {*digest, std::string(predicate_type), attestor.annotations},
                        request.deadline);
  if (const auto own = rules.bundles_by_digest.find(reference->digest);
      own != rules.bundles_by_digest.end()) {
    for (const auto& bundle : own->second) search.weigh(*bundle);
  }
  for (const AttestationSource* source : request.attestation_sources) {
    if (!search.is_verified()) search.ask(*source, *reference);
  }
  return std::move(search).conclude();
}

}  // namespace usher::kyverno
