#include "prove/example.h"

namespace usher::prove {
namespace {

Document as_document(Value object) { return document_of(make_manifest(object, "<example>", 1)); }

std::vector<std::string> as_strings(Value list) {
  std::vector<std::string> strings;
  for (const Value item : list.items()) strings.emplace_back(item.text());
  return strings;
}

}  // namespace

Result<Verdict> Example::judge(const State& in, const admission::Hooks& hooks) const {
  return judge(in, *manifest_of(as_document(object)), hooks);
}

Result<Verdict> Example::judge(const State& in, const Manifest& manifest,
                               const admission::Hooks& hooks, bool renders) const {
  Request request = {
      .subresource = subresource, .dry_run = is_dry_run, .judge_pods = false, .render = renders};
  if (verb == kube::Verb::kDelete) request.operation = Operation::kDelete;
  if (verb == kube::Verb::kUpdate) {
    request.operation = Operation::kUpdate;
    request.old_object = as_document(old_object);
  }
  if (user.find("username")) request.user.name = user["username"].text();
  request.user.groups = as_strings(user["groups"]);
  request.user.uid = user["uid"].text();
  for (const auto& [key, values] : user["extra"].entries()) {
    request.user.extra[std::string(key.text())] = as_strings(values);
  }
  std::vector<Document> more;
  more.reserve(state.size());
  for (const Value other : state) more.push_back(as_document(other));
  return admission::judge(more.empty() ? in : in.after(more), manifest, request, hooks);
}

}  // namespace usher::prove
