#include "cli/options/request_options.h"

#include "admission/state/identity.h"
#include "base/text.h"

namespace usher::cli {

void add_user_flags(User& user, Flags& flags) {
  flags.push_back({"--as", &user.name, "USER", "Who asks (default: usher)"});
  flags.push_back({"--as-group", &user.groups, "GROUP", "A group of that user; repeatable"});
  flags.push_back({"--as-uid", &user.uid, "UID", "That user's uid"});
}

Flag show_secrets_flag(bool& show_secrets) {
  return {"--show-secrets", &show_secrets, "", "Do not hide a Secret's values in messages"};
}

void RequestOptions::add_flags(Flags& flags) {
  static constexpr std::string_view kOperations[] = {"CREATE", "UPDATE", "DELETE", "CONNECT"};
  flags.push_back(
      {"--operation", &operation_, "VERB",
       "CREATE, UPDATE or DELETE (default: UPDATE for objects that --old has, else CREATE). "
       "An AdmissionReview says its own, which may be CONNECT",
       kOperations});
  flags.push_back({"--old", &old_paths_, "PATH", "The objects as they are now; repeatable"});
  flags.push_back({"--subresource", &common_.subresource, "NAME",
                   "Update a subresource, such as status or scale"});
  add_user_flags(common_.user, flags);
  flags.push_back({"--as-extra", &extra_, "KEY=VALUE", "In request.userInfo.extra; repeatable"});
  flags.push_back({"--dry-run", &common_.dry_run, "", "Set request.dryRun"});
  flags.push_back(show_secrets_flag(common_.show_secrets));
}

void RequestOptions::load(const State& state, std::string_view default_namespace,
                          Remarks& remarks) {
  common_.default_namespace = default_namespace;
  for (const std::string& pair : extra_) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      remarks.errors.push_back(failure("--as-extra: write KEY=VALUE, not \"{}\"", printable(pair)));
    } else {
      common_.user.extra[pair.substr(0, equals)].push_back(pair.substr(equals + 1));
    }
  }
  // With no old object this is an error for a manifest, and a review ignores it.
  if (operation_ == "UPDATE" || operation_ == "CONNECT") common_.operation = Operation::kUpdate;
  if (operation_ == "DELETE") common_.operation = Operation::kDelete;
  for (const Document& old : remarks.take(load_documents(old_paths_, {}))) {
    const auto [earlier, is_new] =
        old_objects_.emplace(admission::identity_of(old, state, default_namespace), old);
    if (is_new) continue;
    remarks.errors.push_back(
        {fmt::format("--old has this {} twice; the first is at {}:{}", old.kind(),
                     earlier->second.file(), earlier->second.line()),
         old.file(), old.line()});
  }
}

std::vector<Document> RequestOptions::old_namespaces() const {
  std::vector<Document> namespaces;
  for (const auto& [identity, old] : old_objects_) {
    if (old.kind() == "Namespace") namespaces.push_back(old);
  }
  return namespaces;
}

Request RequestOptions::request_for(const Document& document, const State& state) const {
  Request request = common_;
  if (old_objects_.empty() || (!operation_.empty() && operation_ != "UPDATE")) return request;
  const auto old =
      old_objects_.find(admission::identity_of(document, state, common_.default_namespace));
  if (old != old_objects_.end()) {
    request.operation = Operation::kUpdate;
    request.old_object = old->second;
  }
  return request;
}

}  // namespace usher::cli
