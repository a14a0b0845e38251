#include "sigstore/log_body.h"

#include "base/base64.h"
#include "base/go_format.h"
#include "base/text.h"
#include "sigstore/public_key.h"

namespace usher::sigstore {
namespace {

using Form = Signature::Form;

// What each kind of entry says, in one form.
struct Record {
  enum class Hashed : uint8_t { kSignedBytes, kPayload, kStoredEnvelope };

  Hashed hashed;
  Digest digest;
  std::string signer;
  std::optional<std::string> signature;  // None if the hash covers it.
};

std::string decoded(std::string_view text) { return base64::decode_lenient(text).value_or(""); }

Digest digest_in_hex(Value hash) {
  return {hash_named(hash["algorithm"].text()), from_hex(hash["value"].text()).value_or("")};
}

std::string signer_in_pem(Value encoded) {
  const std::string pem = decoded(encoded.text());
  std::vector<std::string> blocks = pem_contents(pem, "CERTIFICATE");
  if (blocks.empty()) blocks = pem_contents(pem, "PUBLIC KEY");
  return blocks.empty() ? "" : blocks[0];
}

Value only_item(Value list) { return list.items().size() == 1 ? list.items()[0] : Value(); }

std::optional<Record> record_of(std::string_view kind, Value spec, const Signature& signature) {
  using enum Record::Hashed;
  if (kind == "hashedrekord 0.0.1") {
    const Value signed_part = spec["signature"];
    return Record{kSignedBytes, digest_in_hex(spec["data"]["hash"]),
                  signer_in_pem(signed_part["publicKey"]["content"]),
                  decoded(signed_part["content"].text())};
  }
  if (kind == "hashedrekord 0.0.2") {
    const Value data = spec["hashedRekordV002"]["data"];
    const Value signed_part = spec["hashedRekordV002"]["signature"];
    const Key form = signature.certificates.empty() ? Key("publicKey") : Key("x509Certificate");
    return Record{kSignedBytes,
                  {hash_named(data["algorithm"].text()), decoded(data["digest"].text())},
                  decoded(signed_part["verifier"][form]["rawBytes"].text()),
                  decoded(signed_part["content"].text())};
  }
  if (signature.form != Form::kOfEnvelope) return std::nullopt;
  // A bundle does not keep the envelope's bytes, so there the payload's hash must do.
  const Record::Hashed hashed = signature.is_from_bundle ? kPayload : kStoredEnvelope;
  const auto hash_in = [&](Value owner, Key of_envelope) {
    return digest_in_hex(signature.is_from_bundle ? owner["payloadHash"] : owner[of_envelope]);
  };
  if (kind == "dsse 0.0.1") {
    const Value one = only_item(spec["signatures"]);
    return Record{hashed, hash_in(spec, "envelopeHash"), signer_in_pem(one["verifier"]),
                  decoded(one["signature"].text())};
  }
  if (kind == "intoto 0.0.2") {
    const Value one = only_item(spec["content"]["envelope"]["signatures"]);
    return Record{hashed, hash_in(spec["content"], "hash"), signer_in_pem(one["publicKey"]),
                  decoded(decoded(one["sig"].text()))};
  }
  if (kind == "intoto 0.0.1" && !signature.is_from_bundle) {
    return Record{kStoredEnvelope, digest_in_hex(spec["content"]["hash"]),
                  signer_in_pem(spec["publicKey"])};
  }
  return std::nullopt;
}

bool has_same_content(const Record& record, const Signature& signature, const Digest& artifact) {
  if (signature.form == Form::kOfDigest) return record.digest == artifact;
  const auto is_of = [&](std::string_view bytes) {
    return !record.digest.algorithm.empty() &&
           record.digest == Digest::of(bytes, record.digest.algorithm);
  };
  if (record.hashed == Record::Hashed::kSignedBytes) return is_of(signature.message());
  return is_of(record.hashed == Record::Hashed::kPayload ? signature.payload
                                                         : signature.stored_envelope);
}

}  // namespace

Result<> check_log_body(std::string_view body, const Signature& signature, std::string_view signer,
                        const Digest& artifact) {
  Arena arena;
  const Result<Value> json = parse_strictly(arena, body, "the entry");
  if (!json) return json.error();
  const std::string kind = concatenate({(*json)["kind"].text(), " ", (*json)["apiVersion"].text()});
  const std::optional<Record> record = record_of(kind, (*json)["spec"], signature);
  if (!record) return failure("an entry of kind {} cannot record this signature", go::quote(kind));
  if (record->signature && *record->signature != signature.bytes) {
    return failure("the entry records another signature");
  }
  if (record->signer != signer) return failure("the entry records another certificate or key");
  if (!has_same_content(*record, signature, artifact)) {
    return failure("the entry records the hash of something else");
  }
  return {};
}

}  // namespace usher::sigstore
