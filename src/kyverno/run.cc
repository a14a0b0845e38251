#include "kyverno/run.h"

#include "document/parse.h"
#include "formats/image_reference.h"
#include "kube/workload.h"

namespace usher::kyverno {
namespace {

// Kyverno has no limit, so this one is wide, and reaching it is no verdict.
constexpr uint64_t kMostCost = 100'000'000;

constexpr std::string_view kContainerLists[] = {"containers", "initContainers",
                                                "ephemeralContainers"};

Value at_path(Value value, std::span<const PathStep> path) {
  for (const PathStep& step : path) value = value[std::get<std::string_view>(step)];
  return value;
}

// Kyverno rewrites the expressions to read the template; this gives them the same values.
Value seen_as_pod(Value workload, const kube::Kind& kind, Arena& arena) {
  if (workload.is_null()) return workload;
  const Value pod = at_path(workload, kube::pod_template_path(kind));
  MapBuilder seen(arena, workload);
  seen.set("spec", pod["spec"])
      .set("metadata",
           with_field(arena, pod["metadata"], "namespace", workload["metadata"]["namespace"]));
  return seen.build();
}

bool has_container_lists(const kube::Kind& kind) {
  return kind.is("", "Pod") || (!kind.group.empty() && !kube::pod_template_path(kind).empty());
}

}  // namespace

Run::Run(const ImagePolicy& of, const kube::Kind& version, bool reads_template, Shared& shared)
    : LazyObject(of.variable_types, shared.arena),
      policy(of),
      shared_(shared),
      arena_(shared.arena),
      version_(version) {
  std::ranges::copy(
      shared.inputs.slots(policy::ExpressionRole::kValidations, version, of.slots_read),
      slots_.begin());
  Value& object = slots_[kubecel::kObjectSlot];
  Value& old_object = slots_[kubecel::kOldObjectSlot];
  written_ = object.is_null() ? old_object : object;
  if (reads_template) {
    object = seen_as_pod(object, version, arena_);
    old_object = seen_as_pod(old_object, version, arena_);
  }
  slots_[kubecel::kVariablesSlot] = value();
  slots_[kImagesSlot] = cel::kUnbound;
  slots_[kAttestorsSlot] = of.attestors_by_name;
  slots_[kAttestationsSlot] = of.attestation_names;
}

void Run::evaluate() {
  const Scope scope(*this);
  if (!meets_conditions() || !list_images() || !have_digests()) return;
  if (validate() || failure->kind == Failure::Kind::kFailed) annotate();
}

Value Run::run(const policy::Expression& expression, bool is_observed) const {
  policy::Observer* const observer = is_observed ? shared_.observer : nullptr;
  const cel::Outcome outcome =
      (observer ? expression.traced_program() : expression.program())
          .evaluate({slots_, arena_, kMostCost, observer ? &observer->begin(expression) : nullptr});
  if (observer) {
    // For a test, an image with no bundle is an unsigned one.
    const bool is_unsigned = outcome.value.is_error() && lacks_evidence_ && lookup_failure_.empty();
    observer->end(expression, is_unsigned ? cel::Outcome{Value::boolean(false)} : outcome);
  }
  if (outcome.out_of_memory) throw ArenaExhausted(policy::kEvaluationMemory);
  if (outcome.cost > kMostCost) throw LimitExceeded("costs too much in an image policy");
  return outcome.value;
}

Value Run::compute(size_t index) const { return run(*policy.variables[index].expression); }

bool Run::fail_with(Value error, const policy::Expression* expression) {
  failure =
      lookup_failure_.empty()
          ? Failure{Failure::Kind::kError,
                    usher::concatenate({"failed to evaluate policy: ", cel::error_text(error)})}
          : Failure{Failure::Kind::kUndecided, "could not look up signatures: " + lookup_failure_};
  failure->expression = expression;
  return false;
}

// In Kyverno, failurePolicy excuses the errors of conditions, and no others.
bool Run::meets_conditions() {
  for (const policy::NamedExpression& condition : policy.conditions) {
    const Value result = run(*condition.expression);
    if (result.is_false() ||
        (result.is_error() && !policy.fails_closed && lookup_failure_.empty())) {
      unmet_condition = &condition;
      failure.reset();
      return false;
    }
    if (result.is_error() && !failure) fail_with(result, condition.expression);
  }
  return !failure;
}

Value Run::matches_image(std::string_view image) {
  for (const auto& [glob, expression] : policy.image_filters) {
    slots_[kReferenceSlot] = Value::string(image);
    const Value result = glob ? Value::boolean(glob->matches(image)) : run(*expression);
    if (!result.is_false()) return result;
  }
  return Value::boolean(policy.image_filters.empty());
}

bool Run::add_images(std::string_view name, std::span<const ListedImage> all, MapBuilder& lists) {
  ListBuilder matching(arena_);
  for (const ListedImage& image : all) {
    const Value matches = matches_image(image.reference);
    if (matches.is_error()) return fail_with(matches, nullptr);
    if (!matches.is_true()) continue;
    matching.push_back(Value::string(image.reference));
    images.push_back(image);
  }
  lists.set(name, matching.build());
  return true;
}

bool Run::list_images() {
  MapBuilder lists(arena_);
  const std::span<const PathStep> to_pod = kube::pod_template_path(version_);
  for (const std::string_view name : kContainerLists) {
    if (!has_container_lists(version_) ||
        std::ranges::count(policy.image_lists, name, &policy::NamedExpression::name) > 0) {
      continue;
    }
    const Value spec = at_path(written_, to_pod)["spec"];
    if (!spec.is_map()) return fail_with(cel::error("no such key: spec"), nullptr);
    std::vector<ListedImage> all;
    for (const Value container : spec[name].items()) {
      const Path path = Path(to_pod.begin(), to_pod.end()) / "spec" / name / all.size() / "image";
      all.push_back({container["image"].text(), path});
    }
    if (!add_images(name, all, lists)) return false;
  }
  for (const auto& [name, expression] : policy.image_lists) {
    const Value list = cel::plain(run(*expression), arena_);
    if (list.is_error()) return fail_with(list, expression);
    if (!list.is_list() || !std::ranges::all_of(list.items(), &Value::is_string)) {
      return fail_with(cel::error(arena_, "images.{} is not a list of strings", name), expression);
    }
    std::vector<ListedImage> all;
    for (const Value image : list.items()) all.push_back({image.text()});
    if (!add_images(name, all, lists)) return false;
  }
  slots_[kImagesSlot] = lists.build();
  return true;
}

bool Run::have_digests() {
  for (const ListedImage& image : images) {
    const auto parts = formats::parse_image_reference(image.reference);
    if (!policy.needs_digests || (parts && !parts->digest.empty())) continue;
    image_at_fault = image.reference;
    failure = {Failure::Kind::kFailed,
               fmt::format("image {} does not have a digest", image.reference)};
    reasons.emplace_back(image.reference,
                         "a tag can move, so usher pins none, whatever mutateDigest says");
    return false;
  }
  return true;
}

// Kyverno stops at the first that fails.
bool Run::validate() {
  for (size_t i = 0; i < policy.validations.size(); ++i) {
    const policy::Expression* expression = policy.validations[i].expression;
    const Value result = run(*expression);
    if (result.is_true()) continue;
    if (result.is_error() && (!lacks_evidence_ || !lookup_failure_.empty())) {
      fail_with(result, expression);
    } else {
      failure = {Failure::Kind::kFailed, message_of(i), expression};
    }
    failure->validation = static_cast<int>(i);
    find_image_at_fault(*expression);
    return false;
  }
  return true;
}

// The first with which it fails when that is the only one. Variables would keep their values.
void Run::find_image_at_fault(const policy::Expression& validation) {
  const cel::Program& program = validation.program();
  if (!program.reads(kImagesSlot) || program.reads(kubecel::kVariablesSlot)) return;
  const Value all = slots_[kImagesSlot];
  for (const ListedImage& image : images) {
    MapBuilder alone(arena_, all);
    for (Entry& list : alone.entries()) {
      const bool has_it = std::ranges::count(list.value.items(), image.reference, &Value::text) > 0;
      list.value = has_it ? make_list(arena_, {Value::string(image.reference)}) : Value::list();
    }
    slots_[kImagesSlot] = alone.build();
    if (run(validation, false).is_true()) continue;
    image_at_fault = image.reference;
    break;
  }
  slots_[kImagesSlot] = all;
}

std::string Run::message_of(size_t index) {
  const policy::Validation& validation = policy.validations[index];
  std::string message = validation.fallback_message;
  if (validation.message_expression) {
    const Value result = run(*validation.message_expression);
    message = result.is_error() ? usher::concatenate({"failed to evaluate message expression: ",
                                                      cel::error_text(result)})
                                : std::string(result.text());
  }
  return message.empty() ? fmt::format("CEL expression validation failed at index {}", index)
                         : message;
}

void Run::annotate() {
  for (const auto& [key, expression] : policy.annotations) {
    const Value result = run(*expression);
    if (result.is_string()) {
      if (result.size() > 0) annotations.emplace_back(key, result.text());
    } else if (!result.is_null() && !failure) {
      fail_with(result.is_error() ? result : cel::error("an audit annotation is not a string"),
                expression);
    }
  }
}

void Run::check_verified() {
  for (const ListedImage& image : images) {
    const auto tried = shared_.verified.find(image.reference);
    if (failure || !policy.needs_verification) return;
    if (tried != shared_.verified.end() && tried->second) continue;
    image_at_fault = image.reference;
    if (!lookup_failure_.empty()) return void(fail_with({}, nullptr));
    failure = {
        Failure::Kind::kFailed,
        tried != shared_.verified.end()
            ? fmt::format("image {} failed signature or attestation verification", image.reference)
            : fmt::format("image {} is not verified: no policy performed a signature or "
                          "attestation check on it",
                          image.reference)};
  }
}

const Evidence& Run::evidence_of(const Attestor& attestor, std::string_view image,
                                 std::string_view type) {
  const auto [known, is_new] = evidence_.try_emplace({std::string(image), &attestor, type});
  if (!is_new) return known->second;
  known->second = gather_evidence(shared_.rules, attestor, image, type, shared_.asked);
  for (const std::string& reason : known->second.reasons) {
    reasons.emplace_back(image, fmt::format("attestor {}: {}", attestor.name, reason));
  }
  return known->second;
}

// What usher did not find out is an error and not a count, so that no expression can admit on it.
Value Run::count_attestors(std::string_view image, Value attestation,
                           std::span<const Value> attestors) {
  if (const Value matches = matches_image(image); !matches.is_true()) {
    return matches.is_error() ? matches : Value::integer(0);
  }
  const std::string_view type = policy.predicate_types[attestation.text()].text();
  if (attestation.is_string() && type.empty()) {
    return cel::error(arena_, "attestation not found in policy: {}", attestation.text());
  }
  int64_t count = 0;
  Value doubt;
  for (const Value given : attestors) {
    const auto attestor =
        std::ranges::find(policy.attestors, given["name"].text(), &Attestor::name);
    if (attestor == policy.attestors.end()) return cel::error("not one of the policy's attestors");
    const Evidence& evidence = evidence_of(*attestor, image, type);
    if (evidence.outcome == Evidence::Outcome::kVerified) {
      ++count;
      const Result<Value> statement = parse_json(arena_, arena_.copy(evidence.statement));
      if (statement && !type.empty()) statements_[{std::string(image), type}] = *statement;
    } else if (evidence.outcome != Evidence::Outcome::kNotVerified) {
      if (lookup_failure_.empty()) lookup_failure_ = evidence.failure;
      lacks_evidence_ = true;
      doubt = cel::error(arena_, "the signatures of {} are not known", image);
    }
  }
  if (attestors.empty()) return Value::integer(0);
  shared_.verified[std::string(image)] |= count > 0;
  if (count == 0 && image_at_fault.empty()) image_at_fault = image;
  return doubt.is_error() ? doubt : Value::integer(count);
}

Value Run::statement_of(std::string_view image, std::string_view attestation) {
  const std::string_view type = policy.predicate_types[attestation].text();
  if (type.empty()) return cel::error(arena_, "attestation not found in policy: {}", attestation);
  const auto verified = statements_.find({std::string(image), type});
  if (verified == statements_.end()) {
    return cel::error(arena_, "failed to get payload: no {} of {} has been verified", attestation,
                      image);
  }
  for (const std::string& line : sigstore::describe_provenance(verified->second)) {
    std::pair reason(std::string(image), fmt::format("{} says {}", attestation, line));
    if (!contains(reasons, reason)) reasons.push_back(std::move(reason));
  }
  return verified->second;
}

}  // namespace usher::kyverno
