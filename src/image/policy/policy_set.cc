#include "image/policy/policy_set.h"

#include <algorithm>
#include <optional>

#include "base/go_format.h"
#include "image/policy/policy_set_data.h"
#include "image/resource.h"
#include "image/signature/occurrence.h"
#include "sigstore/signature.h"
#include "sigstore/trusted_root.h"

namespace usher::image {
namespace {

void index_attestation(Attestation attestation, PolicySet& set) {
  const formats::ImageReference resource = *parse_resource_uri(attestation.resource_uri);
  std::vector<Attestation>& same_digest = set.attestations_by_digest[std::string(resource.digest)];
  const auto same_repository = [&](const Attestation& other) {
    return parse_resource_uri(other.resource_uri)->repository == resource.repository;
  };
  if (std::ranges::none_of(same_digest, same_repository)) {
    set.digests_by_repository[std::string(resource.repository)].emplace_back(resource.digest);
  }
  same_digest.push_back(std::move(attestation));
}

void report(const Findings& findings, const std::string& file, PolicySetBuilder::Built& built) {
  for (const Diagnostic& error : findings.errors) {
    built.errors.push_back({error.message, file, error.line});
  }
  for (const Advice& advice : findings.advice) {
    built.notices.push_back({advice.message, file, advice.line});
  }
}

}  // namespace

bool is_image_document(Value value) {
  return kind_of_document(value) != DocumentKind::kOther || sigstore::is_bundle(value) ||
         sigstore::is_trusted_root(value);
}

struct PolicySetBuilder::Contents {
  Arena arena;
  std::vector<Resource> resources;
  std::optional<Resource> system_policy;

  void add(const Document& document, bool is_linted);
  AttestorIndex index_attestors(std::vector<Diagnostic>& errors) const;
  const Resource* only_policy(std::vector<Diagnostic>& errors) const;
  void read_system_policy(PolicySet& set, Built& built) const;
};

void PolicySetBuilder::Contents::add(const Document& document, bool is_linted) {
  const DocumentKind kind = kind_of_document(document.value);
  if (kind == DocumentKind::kOther) return;
  const Value value = deep_copy(arena, document.value);
  const Value list = listed_items(value);
  const std::string file(document.file);
  const size_t first = resources.size();
  if (kind == DocumentKind::kOccurrences || !list.is_list()) {
    resources.push_back({kind, list.is_list() ? list : value, file, document.line, is_linted});
  } else {
    for (size_t i = 0; i < list.size(); ++i) {
      const DocumentKind own = kind_of_item(list.items()[i]);
      resources.push_back({own == DocumentKind::kOther ? kind : own, list.items()[i], file,
                           list.line_of_child(i), is_linted});
    }
  }
  for (const Diagnostic& duplicate : document.duplicate_keys) {
    size_t holder = first;
    while (holder + 1 < resources.size() && resources[holder + 1].line <= duplicate.line) ++holder;
    resources[holder].findings.errors.push_back(duplicate);
  }
}

AttestorIndex PolicySetBuilder::Contents::index_attestors(std::vector<Diagnostic>& errors) const {
  AttestorIndex index;
  for (const Resource& resource : resources) {
    if (resource.kind != DocumentKind::kAttestor) continue;
    const Resource*& first = index.emplace(resource.name(), &resource).first->second;
    // One that is linted is meant to replace the cluster's.
    if (first->is_linted != resource.is_linted) first = &resource;
    if (!same_value(first->value, resource.value)) {
      errors.push_back({fmt::format("attestor {} is defined differently at {}",
                                    go::quote(resource.name()), first->place()),
                        resource.file, resource.line});
    }
  }
  return index;
}

const Resource* PolicySetBuilder::Contents::only_policy(std::vector<Diagnostic>& errors) const {
  const Resource* policy = nullptr;
  for (const Resource& resource : resources) {
    if (resource.kind == DocumentKind::kPlatformPolicy) {
      errors.push_back({std::string(kPlatformPolicyRefusal), resource.file, resource.line});
    } else if (resource.kind != DocumentKind::kPolicy) {
      continue;
    } else if (!policy) {
      policy = &resource;
    } else if (!same_value(policy->value, resource.value)) {
      errors.push_back({fmt::format("a cluster has one Binary Authorization policy, and there is "
                                    "another at {}",
                                    policy->place()),
                        resource.file, resource.line});
    }
  }
  return policy;
}

void PolicySetBuilder::Contents::read_system_policy(PolicySet& set, Built& built) const {
  if (!system_policy) return;
  Findings findings = system_policy->findings;
  const ProtoField root(system_policy->value, system_policy->line, findings);
  if (!looks_like_policy(root.value())) {
    root.fail(
        "not a system policy as `gcloud alpha container binauthz policy export-system-policy` "
        "prints it");
  }
  set.system_patterns = read_allowlist(root);
  set.system_policy_file = system_policy->file;
  set.uses_stand_in = false;
  report(findings, system_policy->file, built);
}

PolicySetBuilder::PolicySetBuilder() : contents_(std::make_unique<Contents>()) {}
PolicySetBuilder::PolicySetBuilder(PolicySetBuilder&&) noexcept = default;
PolicySetBuilder& PolicySetBuilder::operator=(PolicySetBuilder&&) noexcept = default;
PolicySetBuilder::~PolicySetBuilder() = default;

void PolicySetBuilder::add(const Document& document) { contents_->add(document, false); }
void PolicySetBuilder::add_for_lint(const Document& document) { contents_->add(document, true); }

void PolicySetBuilder::set_system_policy(const Document& document) {
  contents_->system_policy = Resource{
      .kind = DocumentKind::kPolicy,
      .value = deep_copy(contents_->arena, document.value),
      .file = std::string(document.file),
      .line = document.line,
      .findings = {.errors = {document.duplicate_keys.begin(), document.duplicate_keys.end()}}};
}

PolicySetBuilder::Built PolicySetBuilder::build() const {
  Built built;
  auto set = std::make_shared<PolicySet>();
  const AttestorIndex attestors = contents_->index_attestors(built.errors);
  const Resource* policy = contents_->only_policy(built.errors);
  contents_->read_system_policy(*set, built);
  if (!policy) {
    if (built.errors.empty() && !contents_->resources.empty()) {
      const Resource& first = contents_->resources.front();
      built.errors.push_back(
          {"no image is judged: there are attestors or attestations, but no Binary Authorization "
           "policy; name it with -p too",
           first.file, first.line});
    }
    return built;
  }

  Findings policy_findings;
  set->policy = read_any_policy(*policy, policy_findings);
  check_attestors_exist(set->policy, attestors, policy_findings);
  report(policy_findings, policy->file, built);

  for (const auto& [name, line] : set->policy.attestor_names()) {
    const auto found = attestors.find(name);
    if (found == attestors.end() || set->attestors.contains(name)) continue;
    const Resource& resource = *found->second;
    Findings findings;
    set->attestors.emplace(name,
                           read_attestor(ProtoField(resource.value, resource.line, findings)));
    report(findings, resource.file, built);
  }
  for (const Resource& resource : contents_->resources) {
    Findings findings = resource.findings;
    if (resource.kind == DocumentKind::kOccurrences) {
      for (Attestation& attestation : read_occurrences(resource, findings)) {
        index_attestation(std::move(attestation), *set);
      }
    }
    report(findings, resource.file, built);
  }
  if (built.errors.empty()) built.set = std::move(set);
  return built;
}

std::vector<LintReport> PolicySetBuilder::lint() const {
  std::vector<Diagnostic> conflicts;
  const AttestorIndex attestors = contents_->index_attestors(conflicts);
  std::vector<LintReport> results;
  for (const Resource& resource : contents_->resources) {
    if (resource.is_linted) results.push_back(lint_resource(resource, attestors, conflicts));
  }
  return results;
}

}  // namespace usher::image
