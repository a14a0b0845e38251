#include "sigstore/signature.h"

#include "base/go_format.h"
#include "document/parse.h"
#include "sigstore/fields.h"
#include "sigstore/public_key.h"

namespace usher::sigstore {
namespace {

constexpr std::string_view kBundleType = "application/vnd.dev.sigstore.bundle";
constexpr size_t kLongestChain = 10;
constexpr size_t kMostLogEntries = 32;
constexpr size_t kMostTimestamps = 32;
constexpr size_t kLongestProof = 64;

class SignatureReader : FieldReader {
 public:
  Result<Signature> read_bundle(Value bundle) {
    if (!is_bundle(bundle)) return failure("not a Sigstore bundle: it lacks their mediaType");
    const std::string_view version = bundle["mediaType"].text().substr(kBundleType.size());
    const bool is_first_version = version == "+json;version=0.1";
    if (!is_first_version && version != "+json;version=0.2" && version != "+json;version=0.3" &&
        version != ".v0.3+json") {
      return failure("the bundle has the unknown mediaType {}",
                     go::quote(bundle["mediaType"].text()));
    }
    read_.is_from_bundle = true;
    read_.may_hold_root = is_first_version;
    read_content(bundle["messageSignature"], bundle["dsseEnvelope"]);
    const Value material = bundle["verificationMaterial"];
    read_certificates(material);
    for (const Value entry : list_in(material, "tlogEntries", kMostLogEntries)) {
      read_log_entry(entry, is_first_version);
    }
    for (const Value stamp :
         list_in(material["timestampVerificationData"], "rfc3161Timestamps", kMostTimestamps)) {
      read_.timestamps.push_back(bytes_in(stamp, "signedTimestamp"));
    }
    return finish(std::move(read_));
  }

  Result<Signature> read_layer(std::string_view layer, Signature::Form form,
                               std::string_view annotations_json) {
    const Value annotations = json(annotations_json, "the annotations");
    read_.form = form;
    if (form == Signature::Form::kOfEnvelope) {
      read_envelope(json(layer, "the envelope"));
      read_.stored_envelope = layer;
    } else {
      read_.payload = layer;
      read_.bytes = bytes_in(annotations, "dev.cosignproject.cosign/signature");
    }
    const std::string_view leaf = annotations["dev.sigstore.cosign/certificate"].text();
    if (!leaf.empty()) read_pem_certificates(leaf, annotations["dev.sigstore.cosign/chain"].text());
    if (const auto text = annotations["dev.sigstore.cosign/bundle"].text(); !text.empty()) {
      const Value promise = json(text, "the log entry");
      const Value entry = promise["Payload"];
      read_.log_entries.push_back({from_hex(entry["logID"].text()).value_or(""),
                                   count_in(entry, "logIndex"), count_in(entry, "integratedTime"),
                                   bytes_in(entry, "body"),
                                   bytes_in(promise, "SignedEntryTimestamp")});
    }
    if (const auto text = annotations["dev.sigstore.cosign/rfc3161timestamp"].text();
        !text.empty()) {
      read_.timestamps.push_back(bytes_in(json(text, "the timestamp"), "SignedRFC3161Timestamp"));
    }
    return finish(std::move(read_));
  }

 private:
  Value json(std::string_view text, std::string_view what) {
    const Result<Value> value = parse_strictly(arena_, text, what);
    if (!value) fail(value.error().message);
    return value ? *value : Value();
  }

  void read_content(Value of_message, Value envelope) {
    if (of_message.is_null() == envelope.is_null()) {
      return fail("a bundle has either a messageSignature or a dsseEnvelope");
    }
    if (of_message.is_null()) return read_envelope(envelope);
    read_.bytes = bytes_in(of_message, "signature");
    if (const Value digest = of_message["messageDigest"]; !digest.is_null()) {
      read_.claimed_digest = {hash_named(digest["algorithm"].text()), bytes_in(digest, "digest")};
    }
  }

  void read_envelope(Value envelope) {
    read_.form = Signature::Form::kOfEnvelope;
    read_.payload = bytes_in(envelope, "payload");
    read_.payload_type = envelope["payloadType"].text();
    const auto signatures = envelope["signatures"].items();
    if (signatures.size() != 1) {
      return fail(fmt::format("the envelope has {} signatures, not one", signatures.size()));
    }
    read_.bytes = bytes_in(signatures[0], "sig");
  }

  void read_certificates(Value material) {
    const Value leaf = material["certificate"];
    const Value chain = material["x509CertificateChain"];
    if (leaf.is_map() + chain.is_map() + material["publicKey"].is_map() != 1) {
      return fail("a bundle has one of certificate, x509CertificateChain and publicKey");
    }
    if (leaf.is_map()) read_.certificates.push_back(bytes_in(leaf, "rawBytes"));
    for (const Value link : list_in(chain, "certificates", kLongestChain)) {
      read_.certificates.push_back(bytes_in(link, "rawBytes"));
    }
    if (chain.is_map() && read_.certificates.empty()) fail("the certificate chain is empty");
  }

  void read_pem_certificates(std::string_view leaf, std::string_view issuers) {
    read_.certificates = pem_contents(leaf, "CERTIFICATE");
    if (read_.certificates.size() != 1) fail("the certificate is not one block of PEM");
    std::ranges::move(pem_contents(issuers, "CERTIFICATE"), std::back_inserter(read_.certificates));
    if (read_.certificates.size() > kLongestChain) {
      fail(fmt::format("the chain has more than {} certificates", kLongestChain));
    }
  }

  void read_log_entry(Value given, bool is_first_version) {
    LogEntry entry = {bytes_in(given["logId"], "keyId"), count_in(given, "logIndex"),
                      count_in(given, "integratedTime"), bytes_in(given, "canonicalizedBody")};
    if (is_first_version || !given["inclusionPromise"].is_null()) {
      entry.promise = bytes_in(given["inclusionPromise"], "signedEntryTimestamp");
    }
    const Value proof = given["inclusionProof"];
    const std::string_view checkpoint = proof["checkpoint"]["envelope"].text();
    if (!checkpoint.empty()) {
      std::vector<std::string> hashes;
      for (const Value hash : list_in(proof, "hashes", kLongestProof)) {
        hashes.push_back(bytes(hash, "a hash of the proof"));
      }
      entry.proof = {count_in(proof, "logIndex"), count_in(proof, "treeSize"),
                     bytes_in(proof, "rootHash"), std::move(hashes), std::string(checkpoint)};
    } else if (!is_first_version) {
      fail("a log entry has no inclusion proof with a checkpoint");
    }
    const Value body = json(entry.body, "the log entry");
    if (!same_value(body["kind"], given["kindVersion"]["kind"]) ||
        !same_value(body["apiVersion"], given["kindVersion"]["version"])) {
      fail("a log entry's kindVersion is not that of its body");
    }
    read_.log_entries.push_back(std::move(entry));
  }

  Arena arena_;
  Signature read_;
};

}  // namespace

std::string Signature::message() const {
  if (form != Form::kOfEnvelope) return payload;
  return fmt::format("DSSEv1 {} {} {} {}", payload_type.size(), payload_type, payload.size(),
                     payload);
}

Result<Value> parse_strictly(Arena& arena, std::string_view json, std::string_view what) {
  if (json.size() > kLargestBundle) {
    return failure("{} is larger than {} MiB", what, kLargestBundle >> 20);
  }
  Result<Value> value = parse_json(arena, json, {.refuse_duplicate_keys = true});
  if (value) return value;
  return Diagnostic{.message = fmt::format("{} is not sound JSON: {}", what, value.error().message),
                    .line = value.error().line};
}

bool is_bundle(Value document) {
  return !document.find("apiVersion") && document["mediaType"].text().starts_with(kBundleType);
}

Result<Signature> read_bundle(Value document) { return SignatureReader().read_bundle(document); }

Result<Signature> read_bundle(std::string_view json) {
  Arena arena;
  const Result<Value> document = parse_strictly(arena, json, "the bundle");
  if (!document) return document.error();
  return read_bundle(*document);
}

Result<Signature> read_layer(std::string_view layer, Signature::Form form,
                             std::string_view annotations) {
  return SignatureReader().read_layer(layer, form, annotations);
}

}  // namespace usher::sigstore
