#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "document/value.h"
#include "sigstore/digest.h"

// A signature with all that vouches for it, from either of Sigstore's layouts. Nothing in it is
// verified. Bytes are not in base64.
namespace usher::sigstore {

inline constexpr size_t kLargestBundle = size_t{16} << 20;

struct InclusionProof {
  int64_t index;
  int64_t tree_size;
  std::string root;
  std::vector<std::string> hashes;
  std::string checkpoint;
};

struct LogEntry {
  std::string log_id;
  int64_t index;
  int64_t time;
  std::string body;
  std::string promise;  // Empty if there is none.
  std::optional<InclusionProof> proof = {};
};

struct Signature {
  enum class Form : uint8_t {
    kOfDigest,   // Of the artifact itself.
    kOfPayload,  // Of cosign's "simple signing" payload.
    kOfEnvelope,
  };

  // What the key signs, unless that is the artifact.
  std::string message() const;

  Form form = Form::kOfDigest;
  std::string bytes;
  std::optional<Digest> claimed_digest;
  std::string payload;
  std::string payload_type;
  // In the tag layout, the envelope as it is stored: its log entry and timestamp cover all of it.
  std::string stored_envelope;

  std::vector<std::string> certificates;  // The leaf first; none under a key.
  bool is_from_bundle = false;
  // The tag layout and the first version of bundles were written with it. It gives no trust.
  bool may_hold_root = true;
  std::vector<LogEntry> log_entries;
  std::vector<std::string> timestamps;
};

// Whether it is meant as one, valid or not.
bool is_bundle(Value document);
Result<Signature> read_bundle(Value document);
Result<Signature> read_bundle(std::string_view json);

// From a layer of the manifest at the tag sha256-HEX.sig or .att, and its annotations as JSON.
Result<Signature> read_layer(std::string_view layer, Signature::Form form,
                             std::string_view annotations);

// Refuses a repeated key, which two readers could take two ways.
Result<Value> parse_strictly(Arena& arena, std::string_view json, std::string_view what);

}  // namespace usher::sigstore
