#include "admission/lint_crd.h"

#include "kube/strategy/gated_fields.h"
#include "kube/strategy/stored.h"
#include "kube/strategy/write.h"
#include "schema/definition/definition.h"
#include "validation/validate.h"

namespace usher::admission {
namespace {

kube::Reply reply_to_creation(const Manifest& manifest, const StateContents& state, Arena& arena) {
  kube::Reply reply;
  kube::ResolvedKind resolved = state.catalog->resolve(arena, manifest.value());
  const kube::Reading reading =
      kube::is_export(manifest.value()) ? kube::Reading::kStored : kube::Reading::kStrict;
  kube::Decoded sent = resolved.refusal
                           ? kube::Decoded{{}, std::move(resolved.refusal)}
                           : kube::decode(arena, *resolved.kind, manifest.value(), reading);
  if (sent.refusal) {
    reply.refuse(*std::move(sent.refusal));
    return reply;
  }
  // Not as it would be stored: that drops empty keywords, some of which are refused.
  kube::AdmissionRequest request = kube::creation_of(*resolved.kind, sent.object, "");
  request.release = state.stored->release;
  kube::receive_object(request, arena);
  kube::drop_gated_fields(request, arena);
  kube::apply_strategy(request, arena);
  validation::validate(request, manifest.value(), sent.object, state, state.stored->libraries,
                       arena, reply);
  return reply;
}

bool has_rules(Value crd) {
  return std::ranges::any_of(crd["spec"]["versions"].items(), [](Value version) {
    return schema::has_validation_rules(version["schema"]["openAPIV3Schema"]);
  });
}

}  // namespace

std::optional<LintReport> lint_crd(const Manifest& manifest, const StateContents& state) {
  Arena arena;
  const kube::Reply reply = reply_to_creation(manifest, state, arena);
  if (!reply.refusal && !has_rules(manifest.value())) return std::nullopt;
  LintReport report = {manifest.file(), manifest.line(), std::string(manifest.kind()),
                       std::string(manifest.name()), !reply.refusal};
  if (report.valid) return report;
  report.message = reply.refusal->message;
  for (const kube::Objection& fault : reply.objections) {
    report.faults.push_back(manifest.diagnostic(
        fault.hint.empty() ? fault.message : fault.message + "\n" + fault.hint, fault.path));
  }
  return report;
}

}  // namespace usher::admission
