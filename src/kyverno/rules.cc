#include "kyverno/rules.h"

#include "base/go_format.h"

namespace usher::kyverno {
namespace {

class RulesBuilder {
 public:
  RulesBuilder(const policy::Libraries& libraries, std::vector<Diagnostic>& errors)
      : libraries_(libraries), errors_(errors) {}

  Rules build(std::span<const ManifestPtr> manifests) && {
    for (const ManifestPtr& manifest : manifests) {
      if (is_policy(*manifest)) {
        add_policy(manifest);
      } else if (!manifest->duplicate_keys().empty()) {
        errors_.push_back(manifest->duplicate_keys()[0]);
      } else if (sigstore::is_bundle(manifest->value())) {
        add_bundle(*manifest);
      } else {
        add_root(*manifest);
      }
    }
    if (errors_.empty() && policies_.empty() && !manifests.empty()) {
      errors_.push_back(manifests[0]->diagnostic(
          "no image is judged: there is a Sigstore bundle or trusted root, but no "
          "ImageValidatingPolicy; name it with -p too"));
    }
    for (const policy::BoundPolicy& bound : policies_) give_roots(Rules::policy_of(bound));
    rules_.policies = policy::PolicySet(std::move(policies_));
    return std::move(rules_);
  }

 private:
  void add_policy(const ManifestPtr& manifest) {
    const policy::Reading<ImagePolicy> reading = read_policy(manifest, libraries_);
    for (const Diagnostic& fault : reading.rejection.faults) {
      errors_.push_back({fmt::format("{} {} cannot be used: {}", kPolicyKind,
                                     go::quote(manifest->name()), fault.message),
                         fault.file, fault.line});
    }
    if (!reading.value) return;
    const auto binding = std::make_shared<policy::Binding>();
    binding->manifest = manifest;
    binding->name = binding->policy_name = reading.value->name;
    binding->actions = reading.value->actions;
    policies_.push_back({reading.value, {binding}});
  }

  void add_root(const Manifest& manifest) {
    Result<sigstore::TrustedRoot> root = sigstore::read_trusted_root(manifest.value());
    if (!root) return errors_.push_back(manifest.diagnostic(root.error().message));
    roots_.push_back(*std::move(root));
  }

  void add_bundle(const Manifest& manifest) {
    const auto found = std::make_shared<const FoundSignature>(
        FoundSignature{fmt::format("{}:{}", manifest.file(), manifest.line()),
                       sigstore::read_bundle(manifest.value())});
    if (!found->signature) {
      return errors_.push_back(manifest.diagnostic(found->signature.error().message));
    }
    const std::vector<std::string> digests = sigstore::subjects_of(*found->signature);
    if (digests.empty()) {
      errors_.push_back(manifest.diagnostic(
          "this bundle can vouch for no image: it holds no statement with a subject"));
    }
    for (const std::string& digest : digests) rules_.bundles_by_digest[digest].push_back(found);
  }

  void give_roots(const ImagePolicy& policy) {
    for (const Attestor& attestor : policy.attestors) {
      rules_.roots[&attestor] = attestor.roots_with(roots_);
      if (!rules_.roots[&attestor].empty() || !errors_.empty()) continue;
      errors_.push_back(policy.manifest->diagnostic(
          fmt::format("attestor {} needs a Sigstore trusted root: name a trusted_root.json with -p",
                      go::quote(attestor.name)),
          attestor.path));
    }
  }

  const policy::Libraries& libraries_;
  std::vector<Diagnostic>& errors_;
  std::vector<policy::BoundPolicy> policies_;
  std::vector<sigstore::TrustedRoot> roots_;
  Rules rules_;
};

}  // namespace

bool is_part_of_rules(const Manifest& manifest) {
  return is_policy(manifest) || sigstore::is_bundle(manifest.value()) ||
         sigstore::is_trusted_root(manifest.value());
}

Rules build_rules(std::span<const ManifestPtr> manifests, const policy::Libraries& libraries,
                  std::vector<Diagnostic>& errors) {
  return RulesBuilder(libraries, errors).build(manifests);
}

}  // namespace usher::kyverno
