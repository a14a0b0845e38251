#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "usher/result.h"

namespace usher {

/// When an answer is needed by.
using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline kNoDeadline = Deadline::max();

/// A signed claim about an image, as it was found. usher verifies it and trusts no part before.
struct Attestation {
  enum class Format {
    kOccurrence,         ///< A Container Analysis or Grafeas occurrence.
    kCosignPayload,      ///< A layer of cosign's `.sig` manifest.
    kCosignEnvelope,     ///< The DSSE envelope of a Sigstore bundle.
    kCosignAttestation,  ///< A layer of cosign's `.att` manifest.
    kSigstoreBundle,     ///< A whole bundle, whose JSON is the payload.
  };
  struct Signature {
    std::string key_id;  ///< Empty for cosign.
    std::string bytes;   ///< Not in base64. For OpenPGP, the whole signed message.
  };

  Format format = Format::kOccurrence;
  std::string origin;        ///< Where it came from, for people.
  std::string note;          ///< An occurrence's `noteName`.
  std::string resource_uri;  ///< An occurrence's `resourceUri`.
  std::string payload;       ///< Not in base64.
  std::string payload_type;  ///< An envelope's `payloadType`.
  std::vector<Signature> signatures;
  std::string annotations;  ///< A layer's, as a JSON object.
};

/// Finds attestations that are not among the files of the state. It is asked only about an image
/// that nothing else has decided, and from several threads at once.
class AttestationSource {
 public:
  /// The repository comes from a Pod: it is well-formed, but may name any host.
  struct Query {
    std::string_view repository;  ///< As the Pod has it, with no tag.
    std::string_view digest;      ///< "sha256:" and 64 hexadecimal digits.
    std::string_view note;        ///< The attestor's, as "projects/P/notes/N".
    Deadline deadline = kNoDeadline;
  };
  /// For an ImageValidatingPolicy.
  struct SignatureQuery {
    std::string_view repository;
    std::string_view digest;
    std::string_view predicate_type = {};  ///< Of the attestation wanted; empty for a signature.
    std::string_view kept_in = {};  ///< The repository of the signatures, if not the image's.
    std::string_view tag_prefix = {};
    Deadline deadline = kNoDeadline;
  };
  struct TagQuery {
    std::string_view repository;
    std::string_view tag;
    Deadline deadline = kNoDeadline;
  };
  struct Answer {
    std::vector<Attestation> attestations;
    std::string remark;   ///< Shown with a denial: where the source looked, or why it did not.
    std::string failure;  ///< If part of the search failed, so that there may be more: why.
    bool was_searched = false;  ///< For find_signatures(): the image is within the source's reach.
    std::string digest;         ///< For find_digest().
  };

  virtual ~AttestationSource() = default;

  /// An empty answer means that there are none, and an error that the source could not find out.
  virtual Result<Answer> find(const Query& query) const = 0;

  /// Gives layers with their annotations, and whole bundles.
  virtual Result<Answer> find_signatures(const SignatureQuery& /*query*/) const { return Answer{}; }

  /// What a tag stands for now. That is only ever shown in a denial.
  virtual Result<Answer> find_digest(const TagQuery& /*query*/) const { return Answer{}; }
};

}  // namespace usher
