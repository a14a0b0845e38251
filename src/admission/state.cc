#include "usher/state.h"

#include <ctime>

#include "admission/contents.h"
#include "admission/identity.h"
#include "admission/judge.h"
#include "kube/prepare.h"

namespace usher {
namespace admission {

int64_t current_time() { return std::time(nullptr); }

Diagnostic refusal_as_diagnostic(const Manifest& manifest, const kube::Refusal& refusal) {
  return manifest.diagnostic(refusal.message + (refusal.hint.empty() ? "" : "\n") + refusal.hint,
                             refusal.path);
}

std::optional<std::string> pod_security_notice(Value namespace_object) {
  const Value labels = namespace_object["metadata"]["labels"];
  const std::string_view level = labels["pod-security.kubernetes.io/enforce"].text();
  if (level.empty() || level == "privileged") return std::nullopt;
  return "Pod Security admission is not modelled: a namespace that enforces a level may refuse "
         "Pods that usher admits";
}

std::string identity_of(const Document& document, const State& state,
                        std::string_view default_namespace) {
  const kube::Kind* kind = state.contents().catalog->find(document.api_version(), document.kind());
  std::string_view in_namespace = document.namespace_name();
  if (in_namespace.empty()) in_namespace = default_namespace;
  if (kind && !kind->namespaced) in_namespace = "";
  return identity_in(in_namespace, *document.manifest());
}

std::string identity_in(std::string_view in_namespace, const Manifest& manifest) {
  return concatenate({kube::split_api_version(manifest.api_version()).group, "\n", manifest.kind(),
                      "\n", in_namespace, "\n", manifest.name()});
}

}  // namespace admission

Value State::Contents::find_namespace(std::string_view name, Arena& arena) const {
  if (const auto found = stored->namespaces.find(name); found != stored->namespaces.end()) {
    return found->second;
  }
  const Value applied = applied_namespaces.find(name);
  return applied.is_null() ? kube::plain_namespace(arena, name, admission::current_time())
                           : applied;
}

const policy::ParamSet* State::Contents::find_params(const policy::ParamKind& kind) const {
  if (const auto found = stored->params.find(kind); found != stored->params.end()) {
    return &found->second;
  }
  // A CRD among the manifests makes the kind known, but brings no parameters.
  static const policy::ParamSet kNone[] = {{.namespaced = false}, {.namespaced = true}};
  const kube::Kind* served = catalog->find(kind.api_version, kind.kind);
  return served ? &kNone[served->namespaced ? 1 : 0] : nullptr;
}

Result<Verdict> State::admit(const Document& document, const Request& request) const {
  return admission::judge(*contents_, *document.manifest(), request);
}

State State::after(const Document& document) const {
  const Manifest& manifest = *document.manifest();
  const bool is_namespace = manifest.kind() == "Namespace" && manifest.api_version() == "v1";
  const bool is_crd = manifest.kind() == "CustomResourceDefinition" &&
                      manifest.api_version() == "apiextensions.k8s.io/v1" &&
                      !contents_->stored->catalog.find_crd(manifest.name());
  if (!is_namespace && !is_crd) return *this;

  const auto next = std::make_shared<Contents>(*contents_);
  if (is_namespace) {
    Arena arena;
    const kube::Prepared prepared =
        kube::prepare_stored(arena, *kube::find_built_in_kind("v1", "Namespace"), manifest.value(),
                             {.now = admission::current_time()});
    if (!prepared.refusal) {
      next->applied_namespaces = next->applied_namespaces.with(prepared.object);
    }
  } else if (const auto crd = kube::Crd::read(manifest.value())) {
    const auto catalog = std::make_shared<kube::Catalog>(*contents_->catalog);
    catalog->remove(manifest.name());
    if (catalog->add(*crd)) next->catalog = catalog;
  }
  return State(next);
}

bool State::has_rules() const {
  const admission::Stored& stored = *contents_->stored;
  return !stored.policies.all().empty() || stored.image_policy || stored.catalog.has_crds();
}

}  // namespace usher
