#include "webhook/file_watch.h"

#include <fmt/format.h>
#include <sys/stat.h>

namespace usher::webhook {

FileWatch::FileWatch(std::function<std::vector<std::string>()> list)
    : list_(std::move(list)), seen_(describe()), seen_since_(Clock::now()) {}

bool FileWatch::is_due(Clock::time_point now) {
  if (std::string current = describe(); current != seen_) {
    seen_ = std::move(current);
    seen_since_ = now;
  }
  return seen_ != accepted_ && now - seen_since_ >= kRest;
}

bool FileWatch::accept() {
  const bool is_unchanged = describe() == seen_;
  accepted_ = is_unchanged ? seen_ : "";
  return is_unchanged;
}

std::string FileWatch::describe() const {
  std::string description = "\n";
  for (const std::string& path : list_()) {
    struct stat facts = {};
    if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) facts = {};
    fmt::format_to(std::back_inserter(description), "{} {} {} {} {}.{} {}.{}\n", path, facts.st_dev,
                   facts.st_ino, facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec,
                   facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
  }
  return description;
}

}  // namespace usher::webhook
