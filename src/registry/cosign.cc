// cosign keeps a signature in one of two layouts. In the older, the manifest at the tag
// sha256-HEX.sig, or .att, has a layer for each. In the newer, each is in a manifest whose
// subject is the image, listed by the referrers API or else by an index at the tag sha256-HEX.

#include <algorithm>

#include "base/base64.h"
#include "document/json_writer.h"
#include "formats/image_reference.h"
#include "image/signature/payload.h"
#include "image/signature/pkix.h"
#include "registry/cached_source.h"
#include "registry/oci_client.h"

namespace usher::registry {
namespace {

constexpr std::string_view kPayloadLayer = "application/vnd.dev.cosign.simplesigning.v1+json";
constexpr std::string_view kBundleLayer = "application/vnd.dev.sigstore.bundle";
constexpr std::string_view kEnvelopeLayer = "application/vnd.dsse.envelope.v1+json";
// Of a manifest that cosign writes under --registry-referrers-mode=oci-1-1.
constexpr std::string_view kSignatureArtifact = "application/vnd.dev.cosign.artifact.sig.v1+json";
constexpr int kMostRegistryRequests = 128;
constexpr size_t kMostRegistryBytes = size_t{8} << 20;
constexpr size_t kLargestAttestation = size_t{8} << 20;

// What one look-up is for.
struct Wish {
  // A hint is not signed, so it serves only to skip what cannot count.
  bool may_be_met_by(std::string_view hinted_type) const {
    const std::string_view wanted = is_for_attestor ? image::kCosignPredicate : predicate_type;
    return hinted_type.empty() || wanted.empty() || hinted_type == wanted;
  }

  // The fallback index gives a referrer the type of its empty config, so only the manifest can
  // tell.
  bool may_be_in(Value referrer) const {
    const std::string_view type = referrer["artifactType"].text();
    return (type.empty() || type.starts_with(kBundleLayer) || type == kSignatureArtifact ||
            type == "application/vnd.oci.empty.v1+json") &&
           may_be_met_by(referrer["annotations"]["dev.sigstore.bundle.predicateType"].text());
  }

  std::string_view digest;
  bool is_for_attestor;  // Binary Authorization's, which needs only the signed bytes.
  std::string_view predicate_type = {};
  std::string_view tag_prefix = {};
};

// The target of the link to the next page, if there is one.
std::optional<std::string_view> next_link(const Fetched& page) {
  for (const std::string_view link : split(page.header("link"), ',')) {
    const size_t open = link.find('<');
    const size_t close = link.find('>', open);
    if (close != link.npos && link.find("next", close) != link.npos) {
      return link.substr(open + 1, close - open - 1);
    }
  }
  return std::nullopt;
}

// One look-up. A part that is broken spoils no other part, but leaves the answer incomplete.
class SignatureSearch {
 public:
  SignatureSearch(const OciClient& client, const Repository& repository, const Wish& wish,
                  Deadline deadline)
      : client_(client),
        repository_(repository),
        wish_(wish),
        tag_(concatenate({"sha256-", wish.digest.substr(wish.digest.find(':') + 1)})),
        deadline_(deadline) {}

  Result<AttestationSource::Answer> run() && {
    const bool is_signature = wish_.predicate_type.empty();
    const std::string tag = concatenate({wish_.tag_prefix, tag_, is_signature ? ".sig" : ".att"});
    const Result<Value> manifest = json_of(get(repository_.url("manifests/" + tag)));
    if (!manifest) return manifest.error();
    read_layers(*manifest, fmt::format("{}:{}", repository_.name(), tag));
    note(read_referrers());
    if (answer_.attestations.empty() && answer_.failure.empty()) {
      answer_.remark =
          fmt::format("{} has no {} of this digest", repository_.name(),
                      is_signature ? "cosign signature"
                                   : concatenate({"attestation of type ", wish_.predicate_type}));
    }
    answer_.was_searched = true;
    return std::move(answer_);
  }

 private:
  void note(const Result<>& outcome) {
    if (!outcome && answer_.failure.empty()) answer_.failure = outcome.error().to_string();
  }

  Result<Fetched> get(const net::Url& url) {
    if (++requests_ > kMostRegistryRequests || bytes_ > kMostRegistryBytes) {
      return failure("{} has more signatures of this digest than usher reads", repository_.name());
    }
    Result<Fetched> reply =
        client_.get(repository_, url, deadline_,
                    wish_.is_for_attestor ? kLargestRegistryReply : kLargestAttestation);
    if (reply) bytes_ += reply->body.size();
    return reply;
  }

  // Null if there is no such thing.
  Result<Value> json_of(const Result<Fetched>& reply) {
    if (!reply) return reply.error();
    if (reply->status == 404) return Value();
    if (!reply->is_success()) return reply->refusal();
    return reply->json(arena_);
  }

  // `collection` is "blobs" or "manifests".
  Result<Fetched> get_content(std::string_view collection, Value descriptor) {
    const std::string_view digest = descriptor["digest"].text();
    if (!formats::is_sha256_digest(digest)) {
      return failure("{} lists a signature under a malformed digest", repository_.name());
    }
    Result<Fetched> reply = get(repository_.url(fmt::format("{}/{}", collection, digest)));
    if (reply && reply->is_success() && image::sha256_digest(reply->body) != digest) {
      return failure("{}: the content does not have the digest {}", repository_.name(), digest);
    }
    return reply;
  }

  Result<std::string> get_blob(Value layer) {
    Result<Fetched> reply = get_content("blobs", layer);
    if (!reply) return reply.error();
    if (!reply->is_success()) return reply->refusal();
    return std::move(reply->body);
  }

  void read_layers(Value manifest, const std::string& origin) {
    using enum Attestation::Format;
    const bool is_signature = wish_.predicate_type.empty();
    for (const Value layer : manifest["layers"].items()) {
      const std::string_view type = layer["mediaType"].text();
      if (type.starts_with(kBundleLayer)) {
        note(read_layer(layer, {kSigstoreBundle, origin}));
      } else if (type == (is_signature ? kPayloadLayer : kEnvelopeLayer) &&
                 (is_signature ||
                  wish_.may_be_met_by(layer["annotations"]["predicateType"].text()))) {
        note(read_layer(layer, {is_signature ? kCosignPayload : kCosignAttestation, origin}));
      }
    }
  }

  Result<> read_layer(Value layer, Attestation found) {
    // Every signer of an image signs the same payload, so it is fetched once.
    const std::string digest(layer["digest"].text());
    if (blobs_.contains(digest)) {
      bytes_ += blobs_[digest].size();
    } else if (Result<std::string> blob = get_blob(layer)) {
      blobs_.emplace(digest, *std::move(blob));
    } else {
      return blob.error();
    }
    if (bytes_ > kMostRegistryBytes) return failure("{}: too many signatures", repository_.name());
    found.payload = blobs_[digest];
    const Value annotations = layer["annotations"];
    if (!wish_.is_for_attestor) {
      found.annotations = to_json(annotations);
    } else if (found.format == Attestation::Format::kCosignPayload) {
      const Value signature = annotations["dev.cosignproject.cosign/signature"];
      found.signatures = {{.bytes = base64::decode_lenient(signature.text()).value_or("")}};
    } else if (Result<Attestation> envelope = image::read_bundle(found.payload)) {
      envelope->origin = std::move(found.origin);
      found = *std::move(envelope);
    } else {
      return {};  // A bundle of another form is no signature of an image.
    }
    answer_.attestations.push_back(std::move(found));
    return {};
  }

  Result<> read_referrers() {
    Result<Fetched> page = get(repository_.url(concatenate({"referrers/", wish_.digest})));
    // How registries say that they have no such API.
    constexpr int kNoReferrersApi[] = {400, 404, 405, 406};
    if (page && contains(kNoReferrersApi, page->status)) {
      return read_index(get(repository_.url("manifests/" + tag_)));
    }
    while (true) {
      if (Result<> read = read_index(page); !read) return read;
      const std::optional<std::string_view> link = next_link(*page);
      if (!link) return {};
      const std::optional<net::Url> next = page->url.resolve(*link);
      if (!next || next->origin() != repository_.registry->url.origin()) {
        return failure("{}: the link to more referrers is malformed, or to another host",
                       repository_.name());
      }
      page = get(*next);
      if (page && !page->is_success()) return page->refusal();
    }
  }

  Result<> read_index(const Result<Fetched>& reply) {
    const Result<Value> index = json_of(reply);
    if (!index) return index.error();
    for (const Value referrer : (*index)["manifests"].items()) {
      if (wish_.may_be_in(referrer)) note(read_referrer(referrer));
    }
    return {};
  }

  Result<> read_referrer(Value referrer) {
    const Result<Value> manifest = json_of(get_content("manifests", referrer));
    if (!manifest) return manifest.error();
    if (wish_.may_be_in(*manifest)) {
      read_layers(*manifest, fmt::format("{}@{}", repository_.name(), referrer["digest"].text()));
    }
    return {};
  }

  const OciClient& client_;
  const Repository& repository_;
  const Wish& wish_;
  const std::string tag_;
  const Deadline deadline_;
  Arena arena_;
  StringMap<std::string> blobs_;
  int requests_ = 0;
  size_t bytes_ = 0;
  AttestationSource::Answer answer_;
};

class CosignSource : public CachedSource {
 public:
  CosignSource(std::vector<ListedRegistry> listed, CredentialStore credentials,
               const LookupOptions& settings, std::string_view kept_in)
      : CachedSource(settings),
        client_(std::move(listed), std::move(credentials), settings),
        kept_in_(kept_in) {}

  Result<Answer> find(const Query& query) const override {
    return search(kept_in_.empty() ? query.repository : kept_in_, {query.digest, true},
                  query.deadline);
  }

  Result<Answer> find_signatures(const SignatureQuery& query) const override {
    if (!kept_in_.empty() && !query.kept_in.empty()) return Answer{};
    const std::string_view other = kept_in_.empty() ? query.kept_in : kept_in_;
    return search(other.empty() ? query.repository : other,
                  {query.digest, false, query.predicate_type, query.tag_prefix}, query.deadline);
  }

  Result<Answer> find_digest(const TagQuery& query) const override {
    const std::optional<Repository> repository = client_.locate(query.repository);
    if (!repository || !kept_in_.empty()) return Answer{};
    return cached(
        fmt::format("{}:{}", repository->name(), query.tag), query.deadline,
        [&](Deadline deadline) -> Result<Answer> {
          const net::Url url = repository->url(concatenate({"manifests/", query.tag}));
          const Result<Fetched> reply = client_.get(*repository, url, deadline);
          if (!reply) return reply.error();
          return Answer{.digest = reply->is_success() ? image::sha256_digest(reply->body) : ""};
        });
  }

 private:
  Result<Answer> search(std::string_view name, const Wish& wish, Deadline deadline) const {
    const std::optional<Repository> repository = client_.locate(name);
    if (!repository || !formats::is_sha256_digest(wish.digest)) {
      return Answer{.remark = fmt::format("cosign signatures were not looked for: {} is in none of "
                                          "the listed registries",
                                          name)};
    }
    return cached(fmt::format("{}@{} {} {} {}", repository->name(), wish.digest,
                              wish.is_for_attestor, wish.tag_prefix, wish.predicate_type),
                  deadline, [&](Deadline end) {
                    return SignatureSearch(client_, *repository, wish, end).run();
                  });
  }

  OciClient client_;
  std::string kept_in_;
};

}  // namespace

Result<std::shared_ptr<const AttestationSource>> make_cosign_source(
    const std::vector<std::string>& registries, CredentialStore credentials,
    const LookupOptions& options, std::string_view kept_in) {
  std::vector<ListedRegistry> listed;
  for (const std::string& text : registries) {
    Result<ListedRegistry> registry = parse_listed_registry(text);
    if (!registry) return registry.error();
    listed.push_back(*std::move(registry));
  }
  return {
      std::make_shared<CosignSource>(std::move(listed), std::move(credentials), options, kept_in)};
}

}  // namespace usher::registry
