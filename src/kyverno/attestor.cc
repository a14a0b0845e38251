#include "kyverno/attestor.h"

#include <algorithm>

#include "cel/regex/regex.h"
#include "formats/image_reference.h"

namespace usher::kyverno {
namespace {

// An exact text or, as in cosign, a pattern that is not anchored.
struct Wanted {
  bool fits(std::string_view text) const {
    return pattern ? pattern->matches(text) : text == exact;
  }

  std::string_view exact;
  std::shared_ptr<const cel::Regex> pattern = nullptr;
};

class AttestorReader {
 public:
  AttestorReader(Attestor& attestor, Value cosign, Faults& faults)
      : attestor_(attestor), cosign_(cosign), path_(attestor.path / "cosign"), faults_(faults) {}

  void read() {
    if (cosign_["key"].is_map() == cosign_["keyless"].is_map()) {
      return faults_.add(path_, "needs either key or keyless");
    }
    cosign_["key"].is_map() ? read_key() : read_identities();
    read_trust();
    for (const auto& [key, value] : cosign_["annotations"].entries()) {
      attestor_.annotations.emplace_back(key.text(), value.text());
    }
    attestor_.repository = cosign_["source"]["repository"].text();
    attestor_.tag_prefix = cosign_["source"]["tagPrefix"].text();
    const auto source = formats::parse_image_reference(attestor_.repository);
    if (!attestor_.repository.empty() && (!source || source->repository != attestor_.repository)) {
      faults_.add(path_ / "source" / "repository", "not a repository");
    }
    if (!formats::parse_image_reference(fmt::format("image:{}sha256", attestor_.tag_prefix))) {
      faults_.add(path_ / "source" / "tagPrefix", "not the start of a tag");
    }
  }

 private:
  // None if the field is empty or at fault.
  template <typename T>
  std::optional<T> read_text(const char* part, const char* field,
                             Result<T> (*parse)(std::string_view)) {
    const std::string_view text = cosign_[part][field].text();
    if (text.empty()) return std::nullopt;
    Result<T> read = parse(text);
    if (read) return *std::move(read);
    faults_.add(path_ / part / field, read.error().message);
    return std::nullopt;
  }

  void read_key() {
    if (cosign_["key"]["data"].size() == 0) faults_.add(path_ / "key", "needs data");
    attestor_.trust.key = read_text("key", "data", sigstore::PublicKey::from_pem);
    const std::string_view hash = cosign_["key"]["hashAlgorithm"].text();
    attestor_.trust.hash = sigstore::hash_named(hash);
    if (attestor_.trust.hash != hash) {
      faults_.add(path_ / "key" / "hashAlgorithm", "not supported: use sha256, sha384 or sha512");
    }
  }

  Wanted read_wanted(Value identity, const Path& path, const char* exact, const char* pattern) {
    if (identity[pattern].size() == 0) {
      if (identity[exact].size() == 0)
        faults_.add(path, fmt::format("needs {} or {}", exact, pattern));
      return {identity[exact].text()};
    }
    const auto compiled = cel::Regex::compile(identity[pattern].text());
    if (compiled) return {.pattern = *compiled};
    faults_.add(path / pattern, compiled.error().message);
    return {};
  }

  void read_identities() {
    const Path path = path_ / "keyless" / "identities";
    std::vector<std::pair<Wanted, Wanted>> all;
    for (const Value identity : cosign_["keyless"]["identities"].items()) {
      const Path own = path / all.size();
      all.emplace_back(read_wanted(identity, own, "subject", "subjectRegExp"),
                       read_wanted(identity, own, "issuer", "issuerRegExp"));
    }
    if (all.empty()) faults_.add(path, "needs an entry, since anyone can get a certificate");
    attestor_.trust.accepts = [all](std::string_view name, std::string_view issuer) {
      return std::ranges::any_of(
          all, [&](const auto& one) { return one.first.fits(name) && one.second.fits(issuer); });
    };
  }

  void read_trust() {
    attestor_.trust.waives_log = cosign_["ctlog"]["insecureIgnoreTlog"].is_true();
    attestor_.trust.waives_sct = cosign_["ctlog"]["insecureIgnoreSCT"].is_true();
    attestor_.own_root = read_text("trustedRoot", "value", sigstore::parse_trusted_root);
    const auto keep = [](auto read, auto& list) {
      if (read) list.push_back(*std::move(read));
    };
    sigstore::TrustedRoot& own = attestor_.own_parts;
    keep(read_text("keyless", "roots", sigstore::authority_from_pool), own.certificate_authorities);
    keep(read_text("ctlog", "tsaCertChain", sigstore::authority_from_chain),
         own.timestamp_authorities);
    keep(read_text("ctlog", "rekorPubKey", sigstore::log_from_pem), own.signature_logs);
    keep(read_text("ctlog", "ctLogPubKey", sigstore::log_from_pem), own.certificate_logs);
  }

  Attestor& attestor_;
  const Value cosign_;
  const Path path_;
  Faults& faults_;
};

}  // namespace

std::vector<sigstore::TrustedRoot> Attestor::roots_with(
    std::span<const sigstore::TrustedRoot> given) const {
  std::vector<sigstore::TrustedRoot> roots(given.begin(), given.end());
  if (own_root) roots = {*own_root};
  const bool knows_log = trust.waives_log || !own_parts.signature_logs.empty();
  const bool knows_authority = !own_parts.certificate_authorities.empty() &&
                               (trust.waives_sct || !own_parts.certificate_logs.empty());
  if (roots.empty() && knows_log && (trust.key || knows_authority)) roots.emplace_back();
  for (sigstore::TrustedRoot& root : roots) {
    const auto replace = [&](auto sigstore::TrustedRoot::* part) {
      if (!(own_parts.*part).empty()) root.*part = own_parts.*part;
    };
    replace(&sigstore::TrustedRoot::certificate_authorities);
    replace(&sigstore::TrustedRoot::signature_logs);
    replace(&sigstore::TrustedRoot::certificate_logs);
    std::ranges::copy(own_parts.timestamp_authorities,
                      std::back_inserter(root.timestamp_authorities));
  }
  return roots;
}

Attestor read_attestor(Value attestor, const Path& path, Faults& faults) {
  Attestor read = {attestor["name"].text(), path};
  AttestorReader(read, attestor["cosign"], faults).read();
  return read;
}

}  // namespace usher::kyverno
