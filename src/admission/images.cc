#include "admission/images.h"

#include "image/judge.h"
#include "policy/reply.h"

namespace usher::admission {
namespace {

template <typename Take>
void take_image_document(const Document& document, Take take) {
  const Manifest& manifest = *document.manifest();
  std::vector<Diagnostic> duplicates;
  for (const Diagnostic& warning : manifest.warnings()) {
    if (warning.message.starts_with("duplicate key")) duplicates.push_back(warning);
  }
  take(image::Document{manifest.value(), manifest.file(), manifest.line(), duplicates});
}

image::PolicySetBuilder builder_for(const StateInput& input) {
  image::PolicySetBuilder builder;
  for (const Document& document : input.documents) {
    if (!image::is_image_document(document.manifest()->value())) continue;
    take_image_document(document, [&](const image::Document& read) { builder.add(read); });
  }
  if (input.system_image_policy) {
    take_image_document(*input.system_image_policy,
                        [&](const image::Document& read) { builder.set_system_policy(read); });
  }
  return builder;
}

}  // namespace

std::shared_ptr<const image::PolicySet> build_image_policy(const StateInput& input,
                                                           State::Built& built) {
  image::PolicySetBuilder::Built images = builder_for(input).build();
  std::ranges::move(images.errors, std::back_inserter(built.errors));
  std::ranges::move(images.notices, std::back_inserter(built.notices));
  return images.set;
}

void judge_images(const image::PolicySet& set, const Attributes& attributes, const Request& request,
                  Verdict& verdict) {
  const policy::Request& asked = attributes.request;
  if (!asked.resource->is("", "Pod") || asked.kind.kind != "Pod" || asked.object.is_null()) return;
  image::Request pod = image::request_for_pod(asked.object, asked.old_object, asked.subresource);
  pod.namespace_name = asked.namespace_name;
  pod.cluster = request.cluster;
  pod.trust_domain = request.trust_domain;
  pod.sources = request.attestation_sources;
  pod.deadline = request.deadline;
  const image::Verdict images = image::judge(set, pod);

  verdict.evaluated = verdict.evaluated || !images.images.empty();
  std::ranges::copy(images.notices, std::back_inserter(verdict.notices));
  for (const auto& [key, value] : images.audit_annotations) {
    verdict.audit_annotations.emplace_back(concatenate({image::kWebhookName, "/", key}), value);
  }
  for (const image::ImageVerdict& one : images.images) {
    if (one.conformity == image::Conformity::kConforms) continue;
    Violation violation = {.policy = images.policy,
                           .message = one.message,
                           .actions = {images.allowed ? Action::kAudit : Action::kDeny},
                           .is_error = one.conformity == image::Conformity::kUnknown,
                           .image = one.image,
                           .explanation = one.reasons};
    attributes.origin.point_at(one.path, violation);
    verdict.violations.push_back(std::move(violation));
  }
  if (images.allowed || !verdict.allowed) return;
  verdict.allowed = false;
  verdict.undecided = images.undecided;
  verdict.code = 403;
  verdict.reason = image::kDenialReason;
  verdict.message = fmt::format("admission webhook \"{}\" denied the request: {}",
                                image::kWebhookName, images.message);
}

std::vector<LintReport> lint_images(std::span<const Document> documents,
                                    const StateInput& cluster) {
  image::PolicySetBuilder builder = builder_for(cluster);
  for (const Document& document : documents) {
    if (!image::is_image_document(document.manifest()->value())) continue;
    take_image_document(document, [&](const image::Document& read) { builder.add_for_lint(read); });
  }
  std::vector<LintReport> reports;
  for (const image::LintResult& result : builder.lint()) {
    LintReport& report = reports.emplace_back(LintReport{
        result.file, result.line, result.kind, result.name, result.valid, result.message});
    if (!result.valid) report.faults.push_back({result.message, result.file, result.message_line});
    for (const image::Advice& advice : result.advice)
      report.advice.push_back({advice.id, advice.message, advice.line});
  }
  return reports;
}

}  // namespace usher::admission
