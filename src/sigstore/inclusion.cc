#include "sigstore/inclusion.h"

#include "base/base64.h"
#include "base/text.h"

namespace usher::sigstore {
namespace {

using namespace std::string_view_literals;

constexpr size_t kLongestCheckpoint = 64 * 1024;
constexpr size_t kMostCheckpointTries = 8;
constexpr size_t kHintSize = 4;

bool keeps_promise(const LogEntry& entry, const PublicKey& key) {
  return key.verifies(
      fmt::format(R"({{"body":"{}","integratedTime":{},"logID":"{}","logIndex":{}}})",
                  base64::encode(entry.body), entry.time, Digest{{}, entry.log_id}.hex(),
                  entry.index),
      entry.promise);
}

// RFC 9162, 2.1.3.2.
bool leads_to_root(std::string_view body, const InclusionProof& proof) {
  if (proof.index >= proof.tree_size) return false;
  std::string node = Digest::of(concatenate({"\0"sv, body})).bytes;
  auto sibling = proof.hashes.begin();
  for (int64_t index = proof.index, last = proof.tree_size - 1; last > 0; index /= 2, last /= 2) {
    const bool is_right = index % 2 == 1;
    if (!is_right && index == last) continue;
    if (sibling == proof.hashes.end() || sibling->size() != node.size()) return false;
    node = Digest::of(is_right ? concatenate({"\1", *sibling, node})
                               : concatenate({"\1", node, *sibling}))
               .bytes;
    ++sibling;
  }
  return sibling == proof.hashes.end() && node == proof.root;
}

// Rekor v2 signs as its URL without the scheme. v1 signs as its host, which may be a Pod's name,
// and repeats that in the origin, as "HOST - TREEID".
bool is_name_of(const Log& log, std::string_view note, std::string_view name) {
  if (note.starts_with(concatenate({name, " - "}))) return true;
  std::string_view url = log.url;
  if (const size_t scheme = url.find("://"); scheme != url.npos) url.remove_prefix(scheme + 3);
  if (url.ends_with('/')) url.remove_suffix(1);
  return url.empty() || name == url || name == url.substr(0, url.find('/')) ||
         name == url.substr(0, url.find_first_of(":/"));
}

std::string hint_of(const Log& log, const PublicKey& key, std::string_view name) {
  const std::string raw = key.ed25519_bytes();
  return Digest::of(raw.empty() ? log.key.der() : concatenate({name, "\n\1", raw}))
      .bytes.substr(0, kHintSize);
}

// Witnesses sign too, and their lines are skipped.
bool is_signed_by(const Log& log, const PublicKey& key, std::string_view note,
                  std::string_view signature_lines) {
  size_t tries = 0;
  for (const std::string_view line : split(signature_lines, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() != 3 || words[0] != "—" || !is_name_of(log, note, words[1])) continue;
    const std::string bytes = base64::decode(words[2]).value_or("");
    if (!bytes.starts_with(hint_of(log, key, words[1]))) continue;
    if (++tries > kMostCheckpointTries) return false;
    if (key.verifies(note, std::string_view(bytes).substr(kHintSize))) return true;
  }
  return false;
}

Result<> check_checkpoint(const InclusionProof& proof, const Log& log, const PublicKey& key) {
  const std::string_view text = proof.checkpoint;
  const size_t blank = text.size() > kLongestCheckpoint ? text.npos : text.find("\n\n");
  const std::vector<std::string_view> lines = split(text.substr(0, blank), '\n');
  if (blank == text.npos || lines.size() < 3 || lines[0].empty()) {
    return failure("the checkpoint is malformed");
  }
  if (!is_signed_by(log, key, text.substr(0, blank + 1), text.substr(blank + 2))) {
    return failure("the checkpoint has no valid signature by the log");
  }
  if (lines[1] != std::to_string(proof.tree_size) || base64::decode(lines[2]) != proof.root) {
    return failure("the checkpoint is of another tree than the inclusion proof");
  }
  return {};
}

}  // namespace

Result<> check_inclusion(const LogEntry& entry, const Log& log) {
  const Result<PublicKey>& key = log.key.get();
  if (!key) return failure("the log's key in the trusted root is {}", key.error().message);
  if ((!entry.promise.empty() || !entry.proof) && !keeps_promise(entry, *key)) {
    return failure("the log did not sign this promise of inclusion");
  }
  if (!entry.proof) return {};
  if (!leads_to_root(entry.body, *entry.proof)) {
    return failure("the inclusion proof does not lead from the entry to its root");
  }
  return check_checkpoint(*entry.proof, log, *key);
}

}  // namespace usher::sigstore
