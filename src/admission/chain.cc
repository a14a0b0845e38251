#include "admission/chain.h"

#include "admission/custom_resources.h"
#include "admission/deprecation.h"
#include "admission/dropped_field.h"
#include "admission/images.h"
#include "admission/mutation.h"
#include "admission/policy_author.h"
#include "admission/rendering.h"
#include "admission/undefined_namespace.h"
#include "admission/verdict_of.h"
#include "formats/wording.h"
#include "kube/edit.h"
#include "kube/strategy/metadata.h"
#include "kube/strategy/service.h"
#include "kube/strategy/write.h"
#include "kyverno/judge.h"
#include "plugins/pod_security/labels.h"
#include "validation/validate.h"

namespace usher::admission {

Result<Verdict> Chain::run() {
  if (const Result<> ran = run_before(Stage::kNone); !ran) return ran.error();
  const formats::WordingScope wording(request_.release.minor());
  if (findings_.refusal && hooks_.redactions) hooks_.redactions->learn(*findings_.refusal);
  const std::vector<kube::Revision> revisions = std::move(findings_.revisions);
  Verdict verdict = verdict_of(submission_, std::move(findings_));
  if (asked_.render && submission_.origin.prefix.empty()) {
    render(request_, revisions, asked_.show_secrets, arena_, verdict);
  }
  return verdict;
}

Result<> Chain::run_before(Stage stage) {
  while (next_ < stage) {
    if (const Result<> ran = run_stage(); !ran) return ran;
  }
  return {};
}

Result<> Chain::run_stage() {
  const formats::WordingScope wording(request_.release.minor());
  const Result<Stage> next = next_ == Stage::kEntering     ? enter()
                             : next_ == Stage::kShaping    ? shape()
                             : next_ == Stage::kValidation ? validate()
                                                           : apply_policies();
  if (!next) return next.error();
  next_ = *next;
  return {};
}

Chain::Stage Chain::enter() {
  if (submission_.refusal) {
    refuse_unreadable(*std::move(submission_.refusal));
    return Stage::kNone;
  }
  if (submission_.entrance != Entrance::kDecoding) return arrive_at_policies();
  warn_if_deprecated();
  return decode() ? Stage::kShaping : Stage::kNone;
}

Chain::Stage Chain::shape() {
  if (writes()) receive();
  findings_.keep_revision(request_.object);

  run_plugins(&plugins::Plugin::mutate);
  if (!is_refused_sketch()) run_mutating_policies();
  if (is_refused_sketch()) return Stage::kNone;

  if (knows_user()) run_plugins(&plugins::Plugin::authorize);

  sent_ = request_.object;
  if (writes()) prepare_for_storage();
  return Stage::kValidation;
}

Result<Chain::Stage> Chain::validate() {
  if (writes()) {
    if (const Result<> ran = validate_object(); !ran) return ran.error();
  }
  if (!is_audit()) run_plugins(&plugins::Plugin::validate);
  return arrive_at_policies();
}

Chain::Stage Chain::arrive_at_policies() {
  if (is_audit() && submission_.entrance == Entrance::kPolicies) mutate_stored_object();
  if (is_audit()) audit();
  reached_policies_ = !is_refused_sketch();
  return reached_policies_ ? Stage::kPolicies : Stage::kNone;
}

Chain::Stage Chain::apply_policies() {
  run_policies();
  if (is_charged()) run_plugins(&plugins::Plugin::charge);
  doubt_undefined_namespace();
  return Stage::kNone;
}

void Chain::receive() {
  std::string warning = kube::repeated_owners_warning(request_.object);
  if (!warning.empty()) findings_.warn(std::move(warning), {"metadata", "ownerReferences"});
  kube::receive_object(request_, arena_);
}

void Chain::warn_if_deprecated() {
  std::string warning =
      deprecation_warning(*request_.resource, *state_.object_catalog, request_.release);
  if (!warning.empty()) findings_.warn(std::move(warning), {"apiVersion"});
}

bool Chain::decode() {
  const kube::Kind& kind = *request_.resource;
  if (kind.origin == kube::KindOrigin::kGuessed && hooks_.notices_missing_crd) {
    findings_.notices.push_back(fmt::format(
        "there is no CRD for {} {}, so it is judged as written: assumed to be namespaced, "
        "with the resource name \"{}\", and with no defaults or pruning",
        kind.api_version, kind.kind, kind.plural));
  }
  if (request_.object.is_null()) return true;
  if (asked_.render || !state_.stored->mutating_policies.all().empty()) {
    findings_.revisions.push_back({.object = request_.object});
  }
  kube::Decoded decoded = kube::decode(arena_, kind, request_.object);
  request_.object = decoded.object;
  if (decoded.refusal) refuse_unreadable(*std::move(decoded.refusal));
  return !findings_.refusal;
}

void Chain::refuse_unreadable(kube::Refusal refusal) {
  if (refusal.is_of_unknown_name && request_.release.is_past_newest()) {
    findings_.refuser = policy::Findings::Refuser::kUndecided;
    refusal.hint =
        fmt::format("usher knows Kubernetes up to 1.{}, and yours may have this{}{}",
                    kube::kNewestRelease, refusal.hint.empty() ? "" : "; ", refusal.hint);
  }
  findings_.refuse_even_sketch(std::move(refusal));
}

void Chain::run_plugins(plugins::Hook plugins::Plugin::* hook) {
  const Submission* workload = submission_.workload;
  plugins::run_plugins(hook, {request_, cluster_, arena_, findings_,
                              workload ? &workload->request : nullptr, written_, knows_user()});
}

// The server itself charges what a review or an audit shows, and the Pods of such a workload.
bool Chain::is_charged() const {
  const Submission& first = submission_.workload ? *submission_.workload : submission_;
  return first.entrance == Entrance::kDecoding;
}

void Chain::run_mutating_policies() {
  const policy::PolicySet& policies = state_.stored->mutating_policies;
  if (policies.all().empty()) return;
  const auto run_plugins_again = [this](kube::AdmissionRequest& request,
                                        policy::Findings& findings) {
    plugins::run_plugins(&plugins::Plugin::mutate, {request, cluster_, arena_, findings});
  };
  other_orders_ = apply_mutations({policies, cluster_, arena_, run_plugins_again, asked_.explain,
                                   hooks_.observer, hooks_.redactions, hooks_.matched_bindings},
                                  hooks_.mutation_order, request_, findings_);
}

void Chain::prepare_for_storage() {
  findings_.stage = kube::kStrategyStage;
  kube::note_service_ranges(request_, cluster_.objects());
  for (kube::DroppedField& field : kube::drop_gated_fields(request_, arena_)) {
    findings_.objections.push_back(objection_to(std::move(field), request_.release));
  }
  kube::apply_strategy(request_, arena_);
  findings_.keep_revision(request_.object);
  trace_mutations();
}

// Lets a fault name the policy that set its field.
void Chain::trace_mutations() {
  const auto is_by_policy = [](const kube::Revision& revision) { return !revision.policy.empty(); };
  if (std::ranges::any_of(findings_.revisions, is_by_policy)) {
    submission_.origin.revisions = arena_.copy_array<kube::Revision>(findings_.revisions);
  }
}

Result<> Chain::validate_object() {
  const Stored& stored = *state_.stored;
  const bool is_built_in = request_.resource->origin == kube::KindOrigin::kBuiltIn;
  findings_.stage = kube::kValidationStage;
  if (findings_.is_sketch || !is_built_in) {
    if (auto refusal = kube::refuse_nameless(*request_.resource, request_.object)) {
      findings_.refuse_even_sketch(*std::move(refusal));
      return {};
    }
  }
  if (!is_built_in) return validate_custom_resource(state_, submission_, arena_, findings_);
  validation::validate(request_, written_, sent_, cluster_, stored.libraries, arena_, findings_);
  if (knows_user() && !findings_.refusal) check_policy_author(state_, request_, findings_);
  // Where there are policies, built-in rules must not hide that they missed the object.
  findings_.evaluated |=
      !findings_.is_sketch && stored.policies.all().empty() && !stored.judges_images();
  return {};
}

// The plugins shaped it when it was stored, and do not run again.
void Chain::mutate_stored_object() {
  const policy::PolicySet& policies = state_.stored->mutating_policies;
  if (policies.all().empty()) return;
  findings_.revisions.push_back({.object = written_});
  other_orders_ = apply_mutations(
      {policies, cluster_, arena_, {}, asked_.explain, hooks_.observer, hooks_.redactions},
      hooks_.mutation_order, request_, findings_);
  // The stage resets these as for a new write, but no strategy follows here.
  MapBuilder object(arena_, request_.object);
  kube::edit(object, "metadata", [this](MapBuilder& metadata) {
    kube::copy_fields(metadata, written_["metadata"],
                      {"uid", "creationTimestamp", "managedFields"});
  });
  request_.object = object.build();
  trace_mutations();
}

void Chain::audit() {
  run_plugins(&plugins::Plugin::audit);
  if (request_.resource->is("", "Pod") && request_.verb == kube::Verb::kCreate) {
    findings_.evaluated |=
        plugins::pod_security::is_enforced_in(cluster_.objects(), request_.namespace_name);
  }
}

// The server would not run them after a refusal, so then only their violations are kept.
void Chain::run_policies() {
  const size_t warnings = findings_.warnings.size();
  const size_t annotations = findings_.audit_annotations.size();
  const bool was_refused = findings_.refusal.has_value();
  if (submission_.entrance != Entrance::kImagePolicy) {
    run_validating_policies();
    run_image_validating_policies();
  }
  run_image_policy();
  if (!was_refused) return;
  findings_.warnings.resize(warnings);
  findings_.audit_annotations.resize(annotations);
}

void Chain::run_validating_policies() {
  const Stored& stored = *state_.stored;
  const policy::DispatchOptions options = {
      .version = stored.libraries.version,
      .origin = hooks_.find_causes ? submission_.origin : policy::Origin(),
      .explain = asked_.explain,
      .observer = hooks_.observer,
      .marks_user_dependence = is_audit(),
      .schemas = state_.policy_schemas(),
      .redactions = hooks_.redactions,
      .matched = hooks_.matched_bindings};
  policy::dispatch(hooks_.policies ? *hooks_.policies : stored.policies, request_, cluster_,
                   options, arena_, scratch_, findings_);
}

void Chain::run_image_validating_policies() {
  const kyverno::Rules& rules = state_.stored->image_rules;
  if (rules.policies.all().empty()) return;
  kyverno::JudgeOptions options = {
      .origin = hooks_.find_causes ? submission_.origin : policy::Origin(),
      .observer = hooks_.observer,
      .is_audit = is_audit(),
      .hides_secrets = hooks_.redactions != nullptr,
      .matched = hooks_.matched_bindings};
  if (hooks_.policies) options.only = hooks_.image_validating_policy;
  kyverno::judge(rules, request_, cluster_, asked_, options, arena_, findings_);
}

void Chain::run_image_policy() {
  if (const auto& images = state_.stored->image_policy)
    judge_images(*images, submission_, asked_, findings_);
}

// A live cluster knows every namespace, and an audit fetches those that it meets.
void Chain::doubt_undefined_namespace() {
  if ((findings_.refusal && !hooks_.accepts_denial) || hooks_.cluster || is_audit() ||
      submission_.entrance == Entrance::kImagePolicy)
    return;
  std::optional<Violation> doubt =
      doubt_namespace(state_, request_, asked_, findings_.violations, arena_, scratch_);
  if (!doubt) return;
  doubt->line = submission_.origin.manifest->line_of(submission_.origin.prefix);
  findings_.deny({500, "InternalError", doubt->message}, policy::Findings::Refuser::kUndecided);
  findings_.evaluated = true;
  findings_.violations.push_back(*std::move(doubt));
}

}  // namespace usher::admission
