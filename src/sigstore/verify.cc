#include "sigstore/verify.h"

#include "base/go_format.h"
#include "base/text.h"
#include "sigstore/certificate_log.h"
#include "sigstore/inclusion.h"
#include "sigstore/log_body.h"
#include "sigstore/timestamp.h"

namespace usher::sigstore {
namespace {

class Verification {
 public:
  Verification(const Signature& signature, const Claim& claim, const Trust& trust,
               const TrustedRoot& root)
      : signature_(signature), claim_(claim), trust_(trust), root_(root) {}

  Finding run() && {
    constexpr std::pair<Step, Result<> (Verification::*)()> kSteps[] = {
        {Step::kFormat, &Verification::find_signer},
        {Step::kLog, &Verification::check_logs},
        {Step::kLogBody, &Verification::check_log_bodies},
        {Step::kTime, &Verification::find_times},
        {Step::kCertificate, &Verification::check_certificate},
        {Step::kSct, &Verification::check_sct},
        // Before the identity, so that a denial never names someone who did not sign.
        {Step::kSignature, &Verification::check_signature},
        {Step::kClaim, &Verification::check_payload},
        {Step::kIdentity, &Verification::check_identity}};
    for (const auto& [step, check] : kSteps) {
      if (const Result<> passed = (this->*check)(); !passed) {
        finding_.step = step;
        finding_.reason = passed.error().message;
        return std::move(finding_);
      }
    }
    finding_.step = Step::kVerified;
    return std::move(finding_);
  }

 private:
  struct Logged {
    const LogEntry& entry;
    const Log& log;
  };

  Result<> find_signer() {
    if (trust_.key) {
      key_ = trust_.key;
      signer_der_ = key_->der();
    }
    if (signature_.certificates.empty()) {
      return trust_.key ? Result<>() : failure("it is signed with a key, and has no certificate");
    }
    for (const std::string& der : signature_.certificates) {
      const Result<Certificate> read = Certificate::from_der(der);
      if (!read) return failure("a certificate of the signature is {}", read.error().message);
      if (!signature_.may_hold_root && read->is_self_issued()) {
        return failure("the bundle's chain holds a root certificate");
      }
      chain_.push_back(*read);
    }
    const Result<PublicKey> certified = chain_[0].key();
    if (!certified) return failure("the certificate's key is {}", certified.error().message);
    if (trust_.key && certified->der() != signer_der_) {
      return failure("it has the certificate of another key");
    }
    key_ = *certified;
    signer_der_ = signature_.certificates[0];
    return {};
  }

  // An entry in a log that is not trusted is skipped.
  Result<> check_logs() {
    for (const LogEntry& entry : signature_.log_entries) {
      const auto log = std::ranges::find(root_.signature_logs, entry.log_id, &Log::id);
      if (log == root_.signature_logs.end()) continue;
      Result<> included = check_inclusion(entry, *log);
      if (included && !entry.promise.empty()) included = check_period(*log, entry.time);
      if (included) logged_.push_back({entry, *log});
      if (!included && !trust_.waives_log) return included;
    }
    if (trust_.waives_log || !logged_.empty()) return {};
    return Diagnostic{signature_.log_entries.empty()
                          ? "it has no entry in a transparency log"
                          : "its entry is in a log that is not in the trusted root"};
  }

  static Result<> check_period(const Log& log, int64_t time) {
    if (log.period.has(time)) return {};
    return failure("the log's key was not trusted at {}", describe_time(time));
  }

  // Where the log is waived, a sound entry still tells the time.
  Result<> check_log_bodies() {
    for (const auto& [entry, log] : logged_) {
      Result<> fits = check_log_body(entry.body, signature_, signer_der_, claim_.artifact);
      if (!fits && !trust_.waives_log) return fits;
      if (fits && !entry.promise.empty()) times_.push_back(entry.time);
    }
    return {};
  }

  Result<> find_times() {
    if (trust_.key && trust_.waives_log) return {};
    Diagnostic fault = {"it has neither a log's promise nor a timestamp to say when it was signed"};
    for (const std::string& response : signature_.timestamps) {
      const bool is_of_envelope = !signature_.stored_envelope.empty();
      const Result<int64_t> time =
          verified_time(response, is_of_envelope ? signature_.stored_envelope : signature_.bytes,
                        root_.timestamp_authorities);
      time ? times_.push_back(*time) : void(fault = time.error());
    }
    if (times_.empty()) return fault;
    finding_.time = times_[0];
    for (const auto& [entry, log] : logged_) {
      if (trust_.waives_log || !entry.promise.empty()) continue;
      if (Result<> trusted = check_period(log, times_[0]); !trusted) return trusted;
    }
    return {};
  }

  bool spans_all_times(Period period) const {
    return std::ranges::all_of(times_, [period](int64_t time) { return period.has(time); });
  }

  Result<> check_certificate() {
    if (trust_.key) return {};
    const Certificate leaf = chain_[0];
    if (!leaf.may_sign_code()) return failure("the certificate is not one for signing code");
    for (const int64_t time : times_) {
      if (const Period valid = leaf.validity(); !valid.has(time)) {
        return failure("it was signed at {}, but the certificate is valid from {} to {}",
                       describe_time(time), describe_time(valid.start), describe_time(valid.end));
      }
    }
    const auto is_valid = [this](const Certificate& one) {
      return spans_all_times(one.validity());
    };
    std::string cause = "the trusted root has none for that time";
    for (const Authority& authority : root_.certificate_authorities) {
      if (!spans_all_times(authority.period)) continue;
      std::vector<Certificate> others = certificates_of(authority.others);
      others.insert(others.end(), chain_.begin() + 1, chain_.end());
      auto chain = build_chain(leaf, certificates_of(authority.anchors), others);
      if (chain && chain->size() > 1 && std::ranges::all_of(*chain, is_valid)) {
        chain_ = *std::move(chain);
        return {};
      }
      cause = chain ? "an issuer's certificate was not valid then" : chain.error().message;
    }
    return failure("the certificate is from no authority that was trusted at {}: {}",
                   describe_time(times_[0]), cause);
  }

  Result<> check_sct() {
    if (trust_.key || trust_.waives_sct) return {};
    return check_certificate_is_logged(chain_[0], chain_[1], root_.certificate_logs);
  }

  Result<> check_signature() {
    const bool is_of_digest = signature_.form == Signature::Form::kOfDigest;
    if (signature_.claimed_digest && *signature_.claimed_digest != claim_.artifact) {
      return failure("it signs another digest, {}", signature_.claimed_digest->text());
    }
    if (key_ &&
        (is_of_digest ? key_->verifies_digest(claim_.artifact, signature_.bytes)
                      : key_->verifies(signature_.message(), signature_.bytes, trust_.hash))) {
      return {};
    }
    return failure("{} key did not make this signature", trust_.key ? "the" : "the certificate's");
  }

  Result<> check_payload() {
    Result<std::string> type = check_claim(signature_, claim_);
    if (!type) return type.error();
    finding_.predicate_type = *std::move(type);
    return {};
  }

  Result<> check_identity() {
    if (trust_.key) return {};
    const Signer& signer = finding_.signer.emplace(chain_[0].signer());
    const auto is_wanted = [&](const std::string& name) {
      return trust_.accepts(name, signer.issuer);
    };
    if (!signer.issuer.empty() && std::ranges::any_of(signer.names, is_wanted)) return {};
    return failure("it is signed by {}", signer.describe());
  }

  const Signature& signature_;
  const Claim& claim_;
  const Trust& trust_;
  const TrustedRoot& root_;
  std::optional<PublicKey> key_;
  std::string signer_der_;
  std::vector<Certificate> chain_;  // As it came; once checked, the path to the authority.
  std::vector<Logged> logged_;
  std::vector<int64_t> times_;
  Finding finding_;
};

}  // namespace

std::string_view name_of(Step step) {
  constexpr std::string_view kNames[] = {"format",      "log-entry", "log-body",  "time",
                                         "certificate", "sct",       "signature", "claim",
                                         "identity",    "verified"};
  return kNames[static_cast<size_t>(step)];
}

std::string Finding::describe() const {
  if (!is_verified()) return concatenate({name_of(step), ": ", reason});
  std::string text = "signed by " + (signer ? signer->describe() : "the key");
  if (time) text += ", at " + describe_time(*time);
  if (!predicate_type.empty()) text += ", as a statement of type " + printable(predicate_type);
  return text;
}

Finding verify(const Signature& signature, const Claim& claim, const Trust& trust,
               std::span<const TrustedRoot> roots) {
  Finding best = {.reason = "there is no trusted root"};
  for (const TrustedRoot& root : roots) {
    Finding finding = Verification(signature, claim, trust, root).run();
    if (finding.step >= best.step) best = std::move(finding);
    if (best.is_verified()) break;
  }
  return best;
}

}  // namespace usher::sigstore
