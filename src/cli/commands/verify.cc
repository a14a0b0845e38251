#include "sigstore/verify.h"

#include "base/go_format.h"
#include "base/os/read_file.h"
#include "base/text.h"
#include "cel/regex/regex.h"
#include "cli/command.h"
#include "cli/options/lookup_options.h"
#include "document/json_writer.h"
#include "document/parse.h"
#include "formats/image_reference.h"
#include "image/policy/current_digest.h"
#include "image/signature/sigstore.h"
#include "sigstore/openssl.h"

namespace usher::cli {
namespace {

constexpr std::string_view kVerifyFormats[] = {"text", "jsonl"};

template <typename T>
Result<T> parse_file(const std::string& path, Result<T> (*parse)(std::string_view)) {
  const Result<std::string> text = read_file_or_input(path);
  if (!text) return text.error();
  Result<T> read = parse(*text);
  if (read) return read;
  return Diagnostic{read.error().message, path, read.error().line};
}

class VerifyCommand final : public Command {
 public:
  Help help() const override {
    return {
        "verify", "Verify a Sigstore signature or attestation, and say which step failed",
        "  usher verify --bundle web.sigstore.json --trusted-root trusted_root.json \\\n"
        "      --certificate-identity NAME --certificate-oidc-issuer URL sha256:DIGEST\n"
        "  usher verify --key cosign.pub --trusted-root trusted_root.json REPO@sha256:DIGEST\n"};
  }

  Flags flags() override {
    Flags flags = {
        {"DIGEST", &subjects_, "", "sha256:HEX, or an image as REPOSITORY@sha256:HEX"},
        {"--bundle", &bundle_, "FILE", "The bundle; without it, the image's registry is asked"},
        {"--trusted-root", &root_files_, "FILE", "A trusted_root.json; repeatable"},
        {"--certificate-identity", &identity_.exact, "NAME", "Who must have signed, exactly"},
        {"--certificate-identity-regexp", &identity_.pattern, "PATTERN",
         "The same as a pattern, which is not anchored"},
        {"--certificate-oidc-issuer", &issuer_.exact, "URL", "Who must vouch for that name"},
        {"--certificate-oidc-issuer-regexp", &issuer_.pattern, "PATTERN", "The same as a pattern"},
        {"--key", &key_file_, "FILE", "A public key in PEM form, in place of an identity"},
        {"--type", &type_, "TYPE", "The predicate type: a URI, or a name such as slsaprovenance1"},
        {"--insecure-ignore-tlog", &trust_.waives_log, "", "Need no entry in a transparency log"},
        {"--insecure-ignore-sct", &trust_.waives_sct, "",
         "Need no proof that the certificate was logged"},
        {"-o,--output", &format_, "FORMAT", "text or jsonl", kVerifyFormats}};
    lookups_.add_flags(flags);
    return flags;
  }

  ExitStatus run(Console& console) override {
    sigstore::start_for_one_verification();
    Result<> ran = read_demands();
    if (ran) ran = bundle_.empty() ? check_registry(console) : check_bundle(console);
    if (is_verified_) return ExitStatus::kPassed;
    if (ran) return ExitStatus::kFailed;
    console.error(ran.error());
    return ExitStatus::kUndecided;
  }

 private:
  struct Wanted {
    bool is_given() const { return !exact.empty() || !pattern.empty(); }
    bool fits(std::string_view text) const { return regex ? regex->matches(text) : text == exact; }
    Result<> compile(std::string_view flag) {
      if (exact.empty() == pattern.empty()) {
        return failure("give --key, or else either {0} or {0}-regexp", flag);
      }
      if (pattern.empty()) return {};
      const auto compiled = cel::Regex::compile(pattern);
      if (!compiled) return failure("{}-regexp: {}", flag, compiled.error().message);
      regex = *compiled;
      return {};
    }

    std::string exact;
    std::string pattern;
    std::shared_ptr<const cel::Regex> regex;
  };

  Result<> read_signer() {
    if (key_file_.empty()) {
      trust_.accepts = [this](std::string_view name, std::string_view issuer) {
        return identity_.fits(name) && issuer_.fits(issuer);
      };
      const Result<> named = identity_.compile("--certificate-identity");
      return named ? issuer_.compile("--certificate-oidc-issuer") : named;
    }
    if (identity_.is_given() || issuer_.is_given()) return failure("give a key or an identity");
    const Result<sigstore::PublicKey> key = parse_file(key_file_, sigstore::PublicKey::from_pem);
    if (!key) return key.error();
    trust_.key = *key;
    return {};
  }

  Result<> read_demands() {
    if (subjects_.size() != 1) return failure("give one digest, or one image");
    if (Result<> read = read_signer(); !read) return read;
    for (const std::string& file : root_files_) {
      Result<sigstore::TrustedRoot> root = parse_file(file, sigstore::parse_trusted_root);
      if (!root) return root.error();
      roots_.push_back(*std::move(root));
    }
    if (roots_.empty() && trust_.key && trust_.waives_log) roots_.emplace_back();
    if (roots_.empty()) return failure("give --trusted-root, with Sigstore's trusted_root.json");
    claim_.predicate_type = sigstore::predicate_type_named(type_);
    const std::string_view subject = subjects_[0];
    claim_.artifact =
        sigstore::Digest::parse(subject.substr(subject.find('@') + 1)).value_or(sigstore::Digest());
    return {};
  }

  Result<> check_bundle(Console& console) {
    if (claim_.artifact.bytes.empty()) {
      return failure("{} has no digest, as in sha256:HEX", go::quote(subjects_[0]));
    }
    const Result<std::string> text = read_file_or_input(bundle_);
    if (!text) return text.error();
    const Result<sigstore::Signature> signature = sigstore::read_bundle(std::string_view(*text));
    const int line = signature ? 0 : signature.error().line;
    check(line > 0 ? fmt::format("{}:{}", bundle_, line) : bundle_, signature, console);
    return {};
  }

  // Naming the image on the command line lists its registry.
  Result<> check_registry(Console& console) {
    const std::string& name = subjects_[0];
    const auto image = formats::parse_image_reference(name);
    if (!image || sigstore::Digest::parse(name)) return failure("give --bundle, or an image");
    const auto sources = lookups_.cosign_sources(image->host.empty() ? "docker.io" : image->host);
    if (!sources) return sources.error();
    if (!formats::is_sha256_digest(image->digest)) {
      const AttestationSource* own = sources->back().get();
      return failure("give a sha256 digest, since a tag can move{}",
                     image::offer_current_digest(name, {&own, 1}, kNoDeadline));
    }
    std::string fault;
    for (const auto& source : *sources) {
      const Result<AttestationSource::Answer> answer =
          source->find_signatures({image->repository, image->digest, claim_.predicate_type});
      if (fault.empty()) fault = answer ? answer->failure : answer.error().message;
      if (!answer) continue;
      for (const Attestation& found : answer->attestations) {
        check(found.origin, image::sigstore_signature_of(found), console);
      }
      if (!answer->remark.empty()) console.notice({answer->remark});
    }
    return fault.empty() ? Result<>() : Diagnostic{fault};
  }

  void check(std::string_view origin, const Result<sigstore::Signature>& signature,
             Console& console) {
    const sigstore::Finding finding = signature
                                          ? sigstore::verify(*signature, claim_, trust_, roots_)
                                          : sigstore::Finding{.reason = signature.error().message};
    is_verified_ |= finding.is_verified();
    Arena arena;
    const Result<Value> payload =
        parse_json(arena, finding.is_verified() ? signature->payload : "");
    console.write(format_ == "jsonl" ? as_json(origin, finding, payload ? *payload : Value())
                                     : as_text(origin, finding, payload ? *payload : Value()));
  }

  static std::string as_text(std::string_view origin, const sigstore::Finding& finding,
                             Value payload) {
    std::string text =
        fmt::format("{}: {} {}\n", printable(origin),
                    finding.is_verified() ? "verified:" : "failed at step", finding.describe());
    for (const std::string& line : sigstore::describe_provenance(payload))
      text += "  " + line + "\n";
    return text;
  }

  static std::string as_json(std::string_view origin, const sigstore::Finding& finding,
                             Value payload) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().key("origin").string(origin).key("verified").boolean(finding.is_verified());
    if (!finding.is_verified()) {
      json.key("step").string(name_of(finding.step)).key("reason").string(finding.reason);
    }
    if (finding.signer) {
      json.key("identities").strings(finding.signer->names);
      json.key("issuer").string(finding.signer->issuer);
    }
    if (finding.time) json.key("time").string(sigstore::describe_time(*finding.time));
    json.string_if_any("predicateType", finding.predicate_type);
    if (!payload.is_null()) json.key("payload").value(payload);
    json.end_object();
    return line + "\n";
  }

  std::vector<std::string> subjects_;
  std::string bundle_;
  std::vector<std::string> root_files_;
  std::string key_file_;
  std::string type_;
  std::string format_ = "text";
  Wanted identity_;
  Wanted issuer_;
  LookupOptions lookups_;

  sigstore::Trust trust_;
  sigstore::Claim claim_;
  std::vector<sigstore::TrustedRoot> roots_;
  bool is_verified_ = false;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace usher::cli
