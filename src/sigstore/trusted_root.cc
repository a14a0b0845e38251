#include "sigstore/trusted_root.h"

#include "base/go_format.h"
#include "formats/time.h"
#include "sigstore/fields.h"
#include "sigstore/signature.h"

namespace usher::sigstore {
namespace {

constexpr std::string_view kRootType = "application/vnd.dev.sigstore.trustedroot";
constexpr size_t kMostOfEachSort = 256;
constexpr size_t kLongestAuthorityChain = 16;

class RootReader : FieldReader {
 public:
  Result<TrustedRoot> read(Value document) {
    const std::string_view type = document["mediaType"].text();
    if (!is_trusted_root(document)) return failure("not a Sigstore trusted root");
    if (const auto version = type.substr(kRootType.size());
        version != "+json;version=0.1" && version != ".v0.1+json" && version != ".v0.2+json") {
      return failure("the trusted root has the unknown mediaType {}", go::quote(type));
    }
    return finish(TrustedRoot{authorities(document, "certificateAuthorities"),
                              authorities(document, "timestampAuthorities"),
                              logs(document, "tlogs"), logs(document, "ctlogs")});
  }

 private:
  Period period_in(Value owner) {
    const Value period = owner["validFor"];
    const auto start = formats::parse_time(period["start"].text());
    const auto end = formats::parse_time(period["end"].text());
    if (!start) fail("a validFor has no start, or one that is not a time");
    if (!end && !period["end"].is_null()) fail("the end of a validFor is not a time");
    return {start ? start->unix_seconds : INT64_MAX, end ? end->unix_seconds : INT64_MAX};
  }

  std::vector<Authority> authorities(Value document, Key field) {
    std::vector<Authority> all;
    for (const Value item : list_in(document, field, kMostOfEachSort)) {
      Authority& authority = all.emplace_back(Authority{.period = period_in(item)});
      const auto chain = list_in(item["certChain"], "certificates", kLongestAuthorityChain);
      if (chain.empty()) fail(fmt::format("one of {} has no certificates", field.text()));
      for (const Value& link : chain) {
        (&link == &chain.back() ? authority.anchors : authority.others)
            .emplace_back(bytes_in(link, "rawBytes"));
      }
    }
    return all;
  }

  std::vector<Log> logs(Value document, Key field) {
    std::vector<Log> all;
    for (const Value item : list_in(document, field, kMostOfEachSort)) {
      const Value key = item["publicKey"];
      all.push_back({bytes_in(item["logId"], "keyId"), std::string(item["baseUrl"].text()),
                     Lazy<PublicKey>(bytes_in(key, "rawBytes")), period_in(key)});
    }
    return all;
  }
};

}  // namespace

bool is_trusted_root(Value document) {
  return !document.find("apiVersion") && document["mediaType"].text().starts_with(kRootType);
}

Result<TrustedRoot> read_trusted_root(Value document) { return RootReader().read(document); }

Result<TrustedRoot> parse_trusted_root(std::string_view json) {
  Arena arena;
  const Result<Value> document = parse_strictly(arena, json, "the trusted root");
  if (!document) return document.error();
  return read_trusted_root(*document);
}

Result<Log> log_from_pem(std::string_view key) {
  const Result<PublicKey> read = PublicKey::from_pem(key);
  if (!read) return read.error();
  return Log{Digest::of(read->der()).bytes, "", Lazy<PublicKey>(read->der())};
}

Result<Authority> authority_from_pool(std::string_view pem) {
  Authority authority;
  for (std::string& der : pem_contents(pem, "CERTIFICATE")) {
    if (authority.anchors.size() == kLongestAuthorityChain) {
      return failure("more than {} certificates", kLongestAuthorityChain);
    }
    const Result<Certificate>& read = authority.anchors.emplace_back(std::move(der)).get();
    if (!read) return read.error();
  }
  if (authority.anchors.empty()) return failure("no certificate in PEM form");
  return authority;
}

Result<Authority> authority_from_chain(std::string_view pem) {
  Result<Authority> authority = authority_from_pool(pem);
  if (!authority) return authority;
  authority->others = std::exchange(authority->anchors, {authority->anchors.back()});
  return authority;
}

std::vector<Certificate> certificates_of(std::span<const Lazy<Certificate>> all) {
  std::vector<Certificate> read;
  for (const Lazy<Certificate>& one : all) {
    if (one.get()) read.push_back(*one.get());
  }
  return read;
}

}  // namespace usher::sigstore
