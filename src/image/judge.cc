#include "image/judge.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/go_format.h"
#include "image/evidence.h"

namespace usher::image {
namespace {

// GKE's words.
constexpr std::string_view kAlwaysDenied = "Denied by always_deny admission rule";
constexpr std::string_view kNeedsDigest =
    "Expected digest with sha256 scheme, but got tag or malformed digest";
constexpr std::string_view kNotAttested =
    "No attestations found that were valid and signed by a key trusted by the attestor";

// How many of a repository's digests are verified, to be offered in place of a tag.
constexpr size_t kMostDigestsTried = 8;

// The key under which the policy would hold a rule for this request; empty if it cannot be known.
std::string rule_key(const Policy& policy, const Request& request, Verdict& verdict) {
  const auto or_default = [](std::string_view name) { return name.empty() ? "default" : name; };
  const std::string_view namespace_name = or_default(request.namespace_name);
  const std::string_view account = or_default(request.service_account);
  switch (policy.scope) {
    case Policy::Scope::kNone:
      return "";
    case Policy::Scope::kCluster:
      if (request.cluster.empty()) {
        verdict.notices.emplace_back(
            "the image policy has rules by cluster, but no --cluster was given: its default rule "
            "applies");
      }
      return std::string(request.cluster);
    case Policy::Scope::kNamespace:
      return std::string(namespace_name);
    case Policy::Scope::kServiceAccount:
      return fmt::format("{}:{}", namespace_name, account);
    case Policy::Scope::kIstioIdentity:
      break;
  }
  if (!request.trust_domain.empty()) {
    return fmt::format("{}/ns/{}/sa/{}", request.trust_domain, namespace_name, account);
  }
  if (!policy.project().empty()) {
    return fmt::format("{}.svc.id.goog/ns/{}/sa/{}", policy.project(), namespace_name, account);
  }
  verdict.notices.emplace_back(
      "the image policy has rules by Istio identity, but has no name and no --trust-domain was "
      "given: its default rule applies");
  return "";
}

struct Judgement {
  Conformity conformity = Conformity::kConforms;
  std::vector<std::string> details;  // GKE's words for each failure.
  std::vector<std::string> reasons;
};

// Applies one rule to the images of one request.
class ImageJudge {
 public:
  ImageJudge(const PolicySet& set, const Rule& rule, const Request& request)
      : set_(set), rule_(rule), request_(request) {}

  bool used_stand_in() const { return used_stand_in_; }

  Judgement judge(std::string_view image) {
    const std::optional<Reference> reference = parse_reference(image);
    if (reference) {
      if (std::string why = exemption(image); !why.empty()) return {.reasons = {std::move(why)}};
    }
    if (rule_.mode == Rule::Mode::kAlwaysAllow) return {.reasons = {rule_is("ALWAYS_ALLOW")}};

    Judgement judgement;
    if (rule_.mode == Rule::Mode::kAlwaysDeny) {
      judgement = {Conformity::kViolates,
                   {std::string(kAlwaysDenied)},
                   {"no pattern exempts it, and " + rule_is("ALWAYS_DENY")}};
    } else if (reference && is_sha256_digest(reference->digest)) {
      judgement = ask_attestors(image, *reference);
    } else {
      judgement = ask_for_digest(image, reference);
    }
    if (!reference) {
      judgement.reasons.push_back(
          fmt::format("{} is not a well-formed image reference", go::quote(image)));
    }
    return judgement;
  }

 private:
  std::string rule_is(std::string_view mode) const {
    return fmt::format("the {} ({}:{}) is {}", rule_.title, set_.policy.file, rule_.line, mode);
  }

  std::string exemption(std::string_view image) {
    const Policy& policy = set_.policy;
    const Pattern* system =
        policy.exempts_system_images ? find_match(set_.system_patterns, image) : nullptr;
    if (system && !set_.system_policy_file.empty()) {
      return fmt::format("exempt by the system policy's pattern {} ({}:{})", system->text,
                         set_.system_policy_file, system->line);
    }
    // The stand-in is a guess, so it comes after the allowlist and decides only where it must.
    if (const Pattern* own = find_match(policy.allowlist, image)) {
      return fmt::format("exempt by the pattern {} ({}:{})", own->text, policy.file, own->line);
    }
    if (!system || rule_.mode == Rule::Mode::kAlwaysAllow) return "";
    used_stand_in_ = true;
    return fmt::format("exempt by the pattern {} of the built-in stand-in for the system policy",
                       system->text);
  }

  static std::string denied_by(std::string_view image, std::string_view attestor,
                               std::string_view why) {
    return fmt::format("Image {} denied by attestor {}: {}", image, attestor, why);
  }

  Judgement ask_attestors(std::string_view image, const Reference& reference) const {
    Judgement judgement;
    for (const auto& [name, line] : rule_.attestors) {
      Evidence evidence = gather_evidence(set_, set_.attestors.at(name), reference, request_);
      std::ranges::move(evidence.reasons, std::back_inserter(judgement.reasons));
      if (evidence.conformity == Conformity::kViolates) {
        judgement.conformity = Conformity::kViolates;
        judgement.details.push_back(denied_by(image, name, kNotAttested));
      } else if (evidence.conformity == Conformity::kUnknown) {
        if (judgement.details.empty()) judgement.conformity = Conformity::kUnknown;
        judgement.details.push_back(
            denied_by(image, name, "Could not look up attestations: " + evidence.failure));
      }
    }
    return judgement;
  }

  Judgement ask_for_digest(std::string_view image,
                           const std::optional<Reference>& reference) const {
    Judgement judgement{.conformity = Conformity::kViolates};
    for (const auto& [name, line] : rule_.attestors) {
      judgement.details.push_back(denied_by(image, name, kNeedsDigest));
    }
    if (!reference) return judgement;
    judgement.reasons.push_back(
        fmt::format("attestations are for digests, and a tag is never resolved: write "
                    "{}@sha256:DIGEST, with 64 lower-case hexadecimal digits",
                    reference->repository));
    offer_attested_digests(*reference, judgement.reasons);
    return judgement;
  }

  // Looks among the set's own attestations alone: a tag never causes a look-up.
  void offer_attested_digests(Reference image, std::vector<std::string>& reasons) const {
    const auto known = set_.digests_by_repository.find(image.repository);
    if (known == set_.digests_by_repository.end()) return;
    const auto accepts = [&](const Rule::AttestorName& attestor) {
      return gather_evidence(set_, set_.attestors.at(attestor.name), image, {}).conformity ==
             Conformity::kConforms;
    };
    const auto has_every_note = [&](const std::string& digest) {
      const std::vector<Attestation>& attestations = set_.attestations_by_digest.at(digest);
      return std::ranges::all_of(rule_.attestors, [&](const Rule::AttestorName& attestor) {
        return std::ranges::count(attestations, set_.attestors.at(attestor.name).note,
                                  &Attestation::note) > 0;
      });
    };
    size_t tried = 0;
    for (const std::string& digest : known->second) {
      if (!has_every_note(digest)) continue;
      if (++tried > kMostDigestsTried) {
        reasons.emplace_back("more digests of this repository have attestations");
        return;
      }
      image.digest = digest;
      if (std::ranges::all_of(rule_.attestors, accepts)) {
        reasons.push_back(fmt::format("attested: {}@{}", image.repository, digest));
      }
    }
  }

  const PolicySet& set_;
  const Rule& rule_;
  const Request& request_;
  bool used_stand_in_ = false;
};

}  // namespace

Verdict judge(const PolicySet& set, const Request& request) {
  const Policy& policy = set.policy;
  Verdict verdict{.breakglass = request.breakglass, .policy = policy.name};
  const auto specific = policy.rules.find(rule_key(policy, request, verdict));
  const Rule& rule = specific == policy.rules.end() ? policy.default_rule : specific->second;
  verdict.rule = rule.title;
  verdict.file = policy.file;
  verdict.line = rule.line;
  verdict.dry_run = rule.dry_run;

  ImageJudge image_judge(set, rule, request);
  std::unordered_map<std::string_view, size_t> first_use;
  std::string overridden;
  bool violates = false;
  for (const ImageUse& use : request.images) {
    const auto [first, is_new] = first_use.emplace(use.image, verdict.images.size());
    ImageVerdict image = is_new ? ImageVerdict() : verdict.images[first->second];
    image.path = use.path;
    if (is_new) {
      Judgement judgement = image_judge.judge(use.image);
      image.image = use.image;
      image.conformity = judgement.conformity;
      image.reasons = std::move(judgement.reasons);
      if (image.conformity != Conformity::kConforms) {
        const std::string details = join(judgement.details, "; ");
        image.message = fmt::format("Image {} denied by Binary Authorization {}. {}", use.image,
                                    rule.title, details);
        verdict.message += (verdict.message.empty() ? "" : "; ") + image.message;
        overridden += fmt::format("'{}' : {}\n", use.image, details);
        violates |= image.conformity == Conformity::kViolates;
      }
    }
    verdict.images.push_back(std::move(image));
  }

  const bool conforms = verdict.message.empty();
  verdict.allowed = conforms || verdict.dry_run || verdict.breakglass;
  verdict.undecided = !verdict.allowed && !violates;
  if (verdict.breakglass) verdict.audit_annotations.emplace_back("break-glass", "true");
  if (!conforms && verdict.dry_run) verdict.audit_annotations.emplace_back("dry-run", "true");
  if (!conforms && verdict.allowed) {
    verdict.audit_annotations.emplace_back("overridden-verification-result", overridden);
  }
  if (image_judge.used_stand_in()) {
    verdict.notices.emplace_back(
        "an image was exempted by usher's stand-in for Google's system policy; give the real one "
        "with --system-policy");
  }
  return verdict;
}

bool needs_service_account(const PolicySet& set) {
  return set.policy.scope == Policy::Scope::kServiceAccount ||
         set.policy.scope == Policy::Scope::kIstioIdentity;
}

}  // namespace usher::image
