#include "registry/cached_source.h"

#include <algorithm>

namespace usher::registry {
namespace {

size_t bytes_held(const AttestationSource::Answer& answer) {
  size_t bytes = answer.remark.size() + answer.digest.size();
  for (const Attestation& item : answer.attestations) {
    bytes += sizeof item + item.origin.size() + item.note.size() + item.resource_uri.size() +
             item.payload.size() + item.payload_type.size() + item.annotations.size();
    for (const Attestation::Signature& signature : item.signatures) {
      bytes += sizeof signature + signature.key_id.size() + signature.bytes.size();
    }
  }
  return bytes;
}

}  // namespace

Result<AttestationSource::Answer> CachedSource::cached(
    const std::string& key, Deadline deadline,
    const std::function<Result<Answer>(Deadline)>& look_up) const {
  using Loaded = Cache<Answer>::Loaded;
  // A server asks like this first, from a thread that must not block.
  if (deadline == Deadline()) {
    if (std::optional<Answer> known = answers_.peek(key)) return *std::move(known);
    return failure("there was no time to look it up");
  }
  deadline = std::min(deadline, Deadline::clock::now() + options_.timeout);
  return answers_.get(key, deadline, [&]() -> Result<Loaded> {
    Result<Answer> answer = look_up(deadline);
    if (!answer) return answer.error();
    Loaded loaded{.value = *std::move(answer)};
    loaded.bytes = bytes_held(loaded.value);
    if (loaded.value.failure.empty()) {
      loaded.lifetime = options_.cache_lifetime / (loaded.value.attestations.empty() ? 6 : 1);
    }
    return loaded;
  });
}

}  // namespace usher::registry
