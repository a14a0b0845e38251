#pragma once

#include <functional>
#include <string>

#include "base/cache.h"
#include "registry/sources.h"

namespace usher::registry {

// What the sources share: a time limit on each look-up, and a cache of whole answers.
class CachedSource : public AttestationSource {
 protected:
  explicit CachedSource(const LookupOptions& options)
      : options_(options), answers_(options.cache_bytes) {}

  const LookupOptions& options() const { return options_; }

  // `look_up` is given the earlier of `deadline` and the end of the time limit.
  Result<Answer> cached(const std::string& key, Deadline deadline,
                        const std::function<Result<Answer>(Deadline)>& look_up) const;

 private:
  LookupOptions options_;
  mutable Cache<Answer> answers_;
};

}  // namespace usher::registry
