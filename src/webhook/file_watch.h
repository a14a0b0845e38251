#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace usher::webhook {

// Tells when some files have changed and come to rest. It polls with stat(), which follows links
// and so sees a ConfigMap's swap of `..data`, and works on every file system.
class FileWatch {
 public:
  using Clock = std::chrono::steady_clock;

  // A file that is written in place is empty or cut short for a moment, and may be valid even so.
  static constexpr std::chrono::milliseconds kRest{100};

  // `list` gives the paths as they are now.
  explicit FileWatch(std::function<std::vector<std::string>()> list);

  // Whether the files differ from those last accepted, and have not changed for kRest.
  bool is_due(Clock::time_point now);

  // Call it after reading the files. False if they changed meanwhile: then what was read may be
  // half of each version, and is_due() will be true again.
  bool accept();

  // Makes the files count as changed.
  void forget() { accepted_.clear(); }

 private:
  std::string describe() const;

  std::function<std::vector<std::string>()> list_;
  std::string accepted_;
  std::string seen_;
  Clock::time_point seen_since_;
};

}  // namespace usher::webhook
