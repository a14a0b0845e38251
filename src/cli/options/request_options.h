#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/options/state_options.h"
#include "usher/request.h"

namespace usher::cli {

void add_user_flags(User& user, Flags& flags);

Flag show_secrets_flag(bool& show_secrets);

// The flags that say what is asked of the cluster, and by whom.
class RequestOptions {
 public:
  void add_flags(Flags& flags);

  // What all requests share. A command may fill in more of it.
  Request& common() { return common_; }
  const std::vector<std::string>& old_paths() const { return old_paths_; }

  // Reads the old objects, and checks that the flags fit together.
  void load(const State& state, std::string_view default_namespace, Remarks& remarks);

  // Those of the old objects that are Namespaces, which tell the labels that they have now.
  std::vector<Document> old_namespaces() const;

  // Thread-safe.
  Request request_for(const Document& document, const State& state) const;

 private:
  Request common_;
  std::string operation_;
  std::vector<std::string> extra_;
  std::vector<std::string> old_paths_;
  std::map<std::string, Document> old_objects_;
};

}  // namespace usher::cli
