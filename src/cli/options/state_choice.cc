#include "cli/options/state_choice.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "admission/state/snapshot_mark.h"
#include "base/text.h"
#include "kube/strategy/stored.h"
#include "kyverno/policy.h"
#include "report/excerpt.h"

namespace usher::cli {
namespace {

std::string identity_of(const Manifest& manifest, std::string_view in_namespace) {
  return concatenate({kube::split_api_version(manifest.api_version()).group, "\n", manifest.kind(),
                      "\n", in_namespace, "\n", manifest.name()});
}

bool is_any_policy(const Manifest& manifest) {
  return policy::is_policy(manifest) || policy::is_mutating_policy(manifest) ||
         kyverno::is_policy(manifest);
}

// Empty if it is neither a policy nor a binding.
std::string policy_name_in(const Manifest& manifest) {
  if (is_any_policy(manifest)) return std::string(manifest.name());
  const bool binds = policy::is_binding(manifest) || policy::is_mutating_binding(manifest);
  return std::string(binds ? manifest.value()["spec"]["policyName"].text() : "");
}

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

void replace_snapshot_objects(StateInput& input, Remarks& remarks) {
  std::set<std::string_view> marked_files;
  std::map<std::string, const Manifest*> of_snapshots;
  std::set<const Manifest*> replaced;
  for (const Document& document : input.documents) {
    const Manifest& manifest = *manifest_of(document);
    if (admission::SnapshotMark::is_one(manifest)) marked_files.insert(manifest.file());
    if (manifest.name().empty()) continue;
    auto earlier = of_snapshots.end();
    if (!of_snapshots.empty()) {
      earlier = of_snapshots.find(identity_of(manifest, manifest.namespace_name()));
      if (earlier == of_snapshots.end() && manifest.namespace_name().empty()) {
        earlier = of_snapshots.find(identity_of(manifest, input.default_namespace));
      }
    }
    // Two snapshots are two clusters, or two times: neither is an edit of the other.
    const bool is_of_snapshot = marked_files.contains(manifest.file());
    if (earlier != of_snapshots.end() && !is_of_snapshot &&
        earlier->second->file() != manifest.file()) {
      const Manifest& old = *earlier->second;
      if (!same_value(old.value(), manifest.value())) {
        remarks.notices.push_back(manifest.diagnostic(
            fmt::format("this replaces the snapshot's {} \"{}\" ({})", manifest.kind(),
                        manifest.name(), report::describe_place(old.file(), old.line()))));
      }
      replaced.insert(&old);
      of_snapshots.erase(earlier);
    } else if (is_of_snapshot || kube::is_export(manifest.value())) {
      of_snapshots.emplace(identity_of(manifest, manifest.namespace_name()), &manifest);
    }
  }
  std::erase_if(input.documents, [&](const Document& document) {
    return replaced.contains(manifest_of(document).get());
  });
}

void choose_policies(std::span<const std::string> only, std::span<const std::string> skipped,
                     StateInput& input, Remarks& remarks) {
  if (only.empty() && skipped.empty()) return;
  std::vector<std::string> names;
  size_t kept = 0;
  for (std::vector<Document>* documents : {&input.documents, &input.static_manifests}) {
    std::erase_if(*documents, [&](const Document& document) {
      const std::string name = policy_name_in(*manifest_of(document));
      const auto names_it = [&](const std::string& pattern) { return matches(pattern, name); };
      const bool is_chosen =
          name.empty() || ((only.empty() || std::ranges::any_of(only, names_it)) &&
                           std::ranges::none_of(skipped, names_it));
      if (is_any_policy(*manifest_of(document))) {
        names.push_back(name);
        kept += is_chosen ? 1 : 0;
      }
      return !is_chosen;
    });
  }
  const size_t errors_before = remarks.errors.size();
  for (const std::span<const std::string> patterns : {only, skipped}) {
    for (const std::string& pattern : patterns) {
      if (std::ranges::any_of(names,
                              [&](const std::string& name) { return matches(pattern, name); }))
        continue;
      const std::string_view nearest =
          closest_spelling(pattern, std::vector<std::string_view>(names.begin(), names.end()));
      remarks.errors.push_back(
          failure("there is no policy \"{}\"{}", pattern,
                  nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest)));
    }
  }
  if (kept == 0 && remarks.errors.size() == errors_before) {
    remarks.errors.push_back({"--only-policy and --skip-policy leave no policy"});
  }
}

}  // namespace usher::cli
