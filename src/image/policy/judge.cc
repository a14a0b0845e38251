#include "image/policy/judge.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/go_format.h"
#include "image/policy/current_digest.h"
#include "image/policy/system_images.h"
#include "image/signature/evidence.h"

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

struct RuleChoice {
  const AdmissionRule* rule;
  // If the request does not tell which rule applies: those that may, in place of the default one,
  std::vector<const AdmissionRule*> rivals = {};
  std::string_view missing_flag = {};  // and what would tell.
};

RuleChoice rule_under(const Policy& policy, std::string_view key) {
  const auto specific = policy.rules.find(key);
  return {specific == policy.rules.end() ? &policy.default_rule : &specific->second};
}

RuleChoice any_rule_ending_in(const Policy& policy, std::string_view end, std::string_view flag) {
  RuleChoice choice = {&policy.default_rule, {}, flag};
  for (const auto& [key, rule] : policy.rules) {
    if (key.ends_with(end)) choice.rivals.push_back(&rule);
  }
  std::ranges::sort(choice.rivals, {}, &AdmissionRule::title);
  return choice;
}

RuleChoice choose_rule(const Policy& policy, const PodImages& pod) {
  const auto or_default = [](std::string_view name) { return name.empty() ? "default" : name; };
  const std::string_view namespace_name = or_default(pod.namespace_name);
  const std::string_view account = or_default(pod.service_account);
  switch (policy.scope) {
    case Policy::Scope::kNone:
      return {&policy.default_rule};
    case Policy::Scope::kCluster:
      return pod.cluster.empty() ? any_rule_ending_in(policy, "", "--cluster")
                                 : rule_under(policy, pod.cluster);
    case Policy::Scope::kNamespace:
      return rule_under(policy, namespace_name);
    case Policy::Scope::kServiceAccount:
      return rule_under(policy, fmt::format("{}:{}", namespace_name, account));
    case Policy::Scope::kIstioIdentity:
      break;
  }
  const std::string path = fmt::format("/ns/{}/sa/{}", namespace_name, account);
  if (!pod.trust_domain.empty()) {
    return rule_under(policy, fmt::format("{}{}", pod.trust_domain, path));
  }
  if (policy.project().empty()) return any_rule_ending_in(policy, path, "--trust-domain");
  return rule_under(policy, fmt::format("{}.svc.id.goog{}", policy.project(), path));
}

struct Judgement {
  Conformity conformity = Conformity::kConforms;
  std::vector<std::string> details;  // GKE's words for each failure.
  std::vector<std::string> reasons;
};

// Applies one rule to the images of one request.
class ImageJudge {
 public:
  ImageJudge(const PolicySet& set, const AdmissionRule& rule, const PodImages& pod)
      : set_(set), rule_(rule), pod_(pod) {}

  bool heeds_stand_in() const { return set_.policy.exempts_system_images && set_.uses_stand_in; }
  bool used_stand_in() const { return used_stand_in_; }

  Judgement judge(std::string_view image) {
    const std::optional<formats::ImageReference> reference = formats::parse_image_reference(image);
    if (reference) {
      if (std::string why = exemption(image); !why.empty()) return {.reasons = {std::move(why)}};
    }
    if (rule_.mode == AdmissionRule::Mode::kAlwaysAllow)
      return {.reasons = {rule_is("ALWAYS_ALLOW")}};

    Judgement judgement;
    if (rule_.mode == AdmissionRule::Mode::kAlwaysDeny) {
      judgement = {Conformity::kViolates,
                   {std::string(kAlwaysDenied)},
                   {"no pattern exempts it, and " + rule_is("ALWAYS_DENY")}};
    } else if (reference && formats::is_sha256_digest(reference->digest)) {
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
    if (system) {
      return fmt::format("exempt by the system policy's pattern {} ({}:{})", system->text,
                         set_.system_policy_file, system->line);
    }
    // The stand-in is a guess, so it comes after the allowlist and decides only where it must.
    if (const Pattern* own = find_match(policy.allowlist, image)) {
      return fmt::format("exempt by the pattern {} ({}:{})", own->text, policy.file, own->line);
    }
    if (!heeds_stand_in() || rule_.mode == AdmissionRule::Mode::kAlwaysAllow) return "";
    const std::optional<std::string_view> pattern = match_stand_in(image);
    if (!pattern) return "";
    used_stand_in_ = true;
    return fmt::format("exempt by the pattern {} of the built-in stand-in for the system policy",
                       *pattern);
  }

  static std::string denied_by(std::string_view image, std::string_view attestor,
                               std::string_view why) {
    return fmt::format("Image {} denied by attestor {}: {}", image, attestor, why);
  }

  Judgement ask_attestors(std::string_view image, const formats::ImageReference& reference) const {
    Judgement judgement;
    for (const auto& [name, line] : rule_.attestors) {
      Evidence evidence = gather_evidence(set_, set_.attestors.at(name), reference, pod_);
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
                           const std::optional<formats::ImageReference>& reference) const {
    Judgement judgement{.conformity = Conformity::kViolates};
    for (const auto& [name, line] : rule_.attestors) {
      judgement.details.push_back(denied_by(image, name, kNeedsDigest));
    }
    if (!reference) return judgement;
    judgement.reasons.push_back(
        fmt::format("attestations are for digests, and a tag can move: write "
                    "{}@sha256:DIGEST, with 64 lower-case hexadecimal digits",
                    reference->repository));
    offer_attested_digests(*reference, judgement.reasons);
    // A Pod that is admitted anyway must not wait for a registry.
    if (!rule_.dry_run && !pod_.breakglass && !judgement.details.empty()) {
      judgement.details.back() += offer_current_digest(image, pod_.sources, pod_.deadline);
    }
    return judgement;
  }

  // Looks among the set's own attestations alone.
  void offer_attested_digests(formats::ImageReference image,
                              std::vector<std::string>& reasons) const {
    const auto known = set_.digests_by_repository.find(image.repository);
    if (known == set_.digests_by_repository.end()) return;
    const auto accepts = [&](const AdmissionRule::AttestorName& attestor) {
      return gather_evidence(set_, set_.attestors.at(attestor.name), image, {}).conformity ==
             Conformity::kConforms;
    };
    const auto has_every_note = [&](const std::string& digest) {
      const std::vector<Attestation>& attestations = set_.attestations_by_digest.at(digest);
      return std::ranges::all_of(rule_.attestors, [&](const AdmissionRule::AttestorName& attestor) {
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
  const AdmissionRule& rule_;
  const PodImages& pod_;
  bool used_stand_in_ = false;
};

Verdict judge_by_rule(const PolicySet& set, const AdmissionRule& rule, const PodImages& pod) {
  const Policy& policy = set.policy;
  Verdict verdict{.breakglass = pod.breakglass, .policy = policy.name};
  verdict.rule = rule.title;
  verdict.file = policy.file;
  verdict.line = rule.line;
  verdict.dry_run = rule.dry_run;

  ImageJudge image_judge(set, rule, pod);
  std::unordered_map<std::string_view, size_t> first_use;
  std::string overridden;
  bool violates = false;
  for (const ImageUse& use : pod.images) {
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
  const auto may_be_exempt = [](const ImageVerdict& image) {
    return image.conformity != Conformity::kConforms && looks_like_system_image(image.image);
  };
  if (image_judge.heeds_stand_in() && std::ranges::any_of(verdict.images, may_be_exempt)) {
    verdict.notices.emplace_back(
        "an image that may be one of Google's is not in usher's stand-in for the system policy; "
        "the real one may exempt it: give it with --system-policy");
  }
  return verdict;
}

// Turns a denial by a rule that may not be the Pod's into no verdict.
Verdict as_undecided(Verdict denial, std::string_view missing_flag) {
  denial.undecided = true;
  std::vector<std::string> messages;
  for (ImageVerdict& image : denial.images) {
    if (image.conformity == Conformity::kConforms) continue;
    image.conformity = Conformity::kUnknown;
    image.message =
        fmt::format("Image {} would be denied by the {}; give {} to say if that applies",
                    image.image, denial.rule, missing_flag);
    if (!contains(messages, image.message)) messages.push_back(image.message);
  }
  denial.message = join(messages, "; ");
  return denial;
}

}  // namespace

Verdict judge(const PolicySet& set, const PodImages& pod) {
  const RuleChoice choice = choose_rule(set.policy, pod);
  Verdict verdict = judge_by_rule(set, *choice.rule, pod);
  if (choice.rivals.empty()) return verdict;
  for (const AdmissionRule* rival : choice.rivals) {
    if (!verdict.allowed) break;
    Verdict other = judge_by_rule(set, *rival, pod);
    if (!other.allowed) return as_undecided(std::move(other), choice.missing_flag);
  }
  verdict.notices.push_back(fmt::format(
      "no {} was given to choose among the image policy's rules: its default rule applies",
      choice.missing_flag));
  return verdict;
}

bool needs_service_account(const PolicySet& set) {
  return set.policy.scope == Policy::Scope::kServiceAccount ||
         set.policy.scope == Policy::Scope::kIstioIdentity;
}

}  // namespace usher::image
