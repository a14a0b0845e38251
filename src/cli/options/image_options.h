#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/options/lookup_options.h"
#include "cli/options/state_options.h"
#include "usher/request.h"

namespace usher::cli {

// The flags of an image policy, for the commands that enforce one.
class ImageOptions {
 public:
  // --system-policy goes into `state`.
  void add_flags(Flags& flags, StateOptions& state);

  // Checks the flags and sets up the look-ups, which contacts nothing. `request` borrows them from
  // this object; they are thread-safe, and hold no part of a state, so they outlast a reload.
  void load(Request& request, Remarks& remarks);

 private:
  Result<> make_sources();

  std::string cluster_;
  std::string trust_domain_;
  std::string grafeas_;
  std::string grafeas_token_file_;
  LookupOptions lookups_;
  Sources sources_;
};

}  // namespace usher::cli
