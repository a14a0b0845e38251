#include "admission/submission.h"

#include "admission/review.h"
#include "kube/api/convert.h"
#include "kube/strategy/service.h"
#include "kube/strategy/write.h"
#include "kube/workload.h"
#include "plugins/plugin.h"

namespace usher::admission {
namespace {

constexpr std::string_view kServiceAccountPrefix = "system:serviceaccount:";

std::vector<std::string> groups_of(const User& user) {
  std::vector<std::string> groups;
  const auto add = [&groups](std::string group) {
    if (!contains(groups, group)) groups.push_back(std::move(group));
  };
  for (const std::string& group : user.groups) add(group);
  if (user.name.starts_with(kServiceAccountPrefix)) {
    const std::vector<std::string_view> parts = split(user.name, ':');
    if (parts.size() == 4) {
      add("system:serviceaccounts");
      add(concatenate({"system:serviceaccounts:", parts[2]}));
    }
  }
  add("system:authenticated");
  return groups;
}

kube::Verb verb_of(Operation operation) {
  return operation == Operation::kCreate   ? kube::Verb::kCreate
         : operation == Operation::kUpdate ? kube::Verb::kUpdate
                                           : kube::Verb::kDelete;
}

Result<> check_request(const Manifest& manifest, const Request& request) {
  if (request.operation == Operation::kUpdate && !request.old_object) {
    return manifest.diagnostic(
        fmt::format("an UPDATE needs the old object, and --old has no {} \"{}\"", manifest.kind(),
                    manifest.name()));
  }
  if (request.operation != Operation::kUpdate && !request.subresource.empty()) {
    return manifest.diagnostic(
        "a subresource is judged as an UPDATE, which needs the old object; give any other request "
        "to it as an AdmissionReview");
  }
  return check_is_object(manifest);
}

// The old object as stored, in the version of `kind`.
Result<Value> stored_as(const kube::Kind& kind, const Manifest& old, const StateContents& state,
                        const kube::StoreOptions& options, Arena& arena) {
  const kube::ResolvedKind resolved = state.object_catalog->resolve(arena, old.value());
  if (resolved.refusal) return refusal_as_diagnostic(old, *resolved.refusal);
  const kube::Kind& old_kind = *resolved.kind;
  if (old_kind.kind != kind.kind ||
      (old_kind.group != kind.group && !contains(kind.equivalents, &old_kind))) {
    return old.diagnostic(
        fmt::format("the old object is a {}, not a {}", old_kind.kind, kind.kind));
  }
  const kube::Decoded stored = kube::as_stored(arena, old_kind, old.value(), options);
  if (stored.refusal) return refusal_as_diagnostic(old, *stored.refusal);
  return old_kind.api_version == kind.api_version
             ? stored.object
             : kube::convert(arena, stored.object, old_kind, kind);
}

int64_t grace_period_for_deleting(Value pod) {
  const std::string_view phase = pod["status"]["phase"].text();
  if (pod["spec"]["nodeName"].text().empty() || phase == "Succeeded" || phase == "Failed") return 0;
  const int64_t seconds = pod["spec"]["terminationGracePeriodSeconds"].as_int();
  return seconds < 0 ? 1 : seconds;
}

// What the server writes into the options before admission.
void complete_delete_options(kube::AdmissionRequest& request, Arena& arena) {
  const kube::Kind& kind = *request.resource;
  const Value object = request.old_object;
  if (kind.is("", "Pod")) {
    request.options = with_field(arena, request.options, "gracePeriodSeconds",
                                 Value::integer(grace_period_for_deleting(object)));
  } else if (kind.is("", "Namespace") ||
             kind.is("apiextensions.k8s.io", "CustomResourceDefinition")) {
    request.options = with_field(arena, request.options, "preconditions",
                                 make_map(arena, {{"uid", object["metadata"]["uid"]}}));
  }
}

Value request_options(kube::Verb verb, bool dry_run, Arena& arena) {
  constexpr std::string_view kKinds[] = {"CreateOptions", "UpdateOptions", "DeleteOptions"};
  MapBuilder options(arena, 4);
  options.add("kind", Value::string(kKinds[static_cast<size_t>(verb)]));
  options.add("apiVersion", Value::string("meta.k8s.io/v1"));
  if (dry_run) options.add("dryRun", make_list(arena, {Value::string("All")}));
  if (verb != kube::Verb::kDelete) options.add("fieldValidation", Value::string("Strict"));
  return options.build();
}

// For the manifest as it is written.
kube::AdmissionRequest request_for(const kube::Kind& kind, Value manifest, const Request& asked,
                                   Arena& arena) {
  kube::AdmissionRequest request = kube::creation_of(kind, manifest, asked.default_namespace);
  request.verb = verb_of(asked.operation);
  request.subresource = asked.subresource;
  if (const kube::Subresource* part = kind.find_subresource(request.subresource)) {
    request.kind = {part->group, part->version, part->kind};
  }
  request.user = user_info(asked.user, arena);
  request.dry_run = asked.dry_run;
  request.options = request_options(request.verb, asked.dry_run, arena);
  request.now = current_time();
  return request;
}

}  // namespace

Result<Submission> submit(const StateContents& state, const Manifest& manifest,
                          const Request& request, Arena& arena) {
  if (is_review(manifest.value()))
    return submit_review(state, state.stored->policies, manifest, arena);
  if (const Result<> fits = check_request(manifest, request); !fits) return fits.error();
  kube::ResolvedKind resolved = state.object_catalog->resolve(arena, manifest.value());
  if (resolved.refusal) {
    return Submission{.request = {.namespace_name = manifest.namespace_name()},
                      .origin = {&manifest},
                      .refusal = std::move(resolved.refusal)};
  }
  const kube::Kind& kind = *resolved.kind;
  Submission submission = {request_for(kind, manifest.value(), request, arena), {&manifest}};
  if (request.operation == Operation::kCreate) return submission;

  kube::AdmissionRequest& sent = submission.request;
  const kube::StoreOptions options =
      store_options(state, state.stored->release, request.default_namespace, arena);
  if (request.operation == Operation::kUpdate) {
    const Result<Value> old =
        stored_as(kind, *manifest_of(*request.old_object), state, options, arena);
    if (!old) return old.error();
    sent.old_object = *old;
    submission.refusal = kube::refuse_subresource(kind, request.subresource);
  } else {
    kube::Decoded deleted = kube::as_stored(arena, kind, std::exchange(sent.object, {}), options);
    submission.refusal = std::move(deleted.refusal);
    sent.old_object = deleted.object;
    sent.name = deleted.object["metadata"]["name"].text();
    if (!submission.refusal) complete_delete_options(sent, arena);
  }
  return submission;
}

Submission submit_again(const Manifest& manifest, const kube::Kind& kind, const Request& request,
                        Arena& arena) {
  kube::AdmissionRequest sent = request_for(kind, manifest.value(), request, arena);
  if (sent.verb == kube::Verb::kCreate) {
    sent.object = kube::as_created_again(arena, kind, manifest.value(), sent.now);
  } else {
    sent.old_object = manifest.value();
  }
  return {sent, {&manifest}, Entrance::kPolicies};
}

std::optional<Submission> submit_pods(const Submission& workload, Arena& arena) {
  const kube::AdmissionRequest& request = workload.request;
  if (request.object.is_null() || !request.subresource.empty()) return std::nullopt;
  const std::optional<kube::WorkloadPod> pod =
      kube::workload_pod(arena, *request.object_version, request.object, request.release);
  if (!pod) return std::nullopt;

  ArenaVector<PathStep> prefix(arena);
  prefix.append(workload.origin.prefix);
  prefix.append(pod->template_path);
  kube::AdmissionRequest sent =
      kube::creation_of(kube::pod_kind(request.release), pod->manifest, request.namespace_name);
  sent.user = user_info({std::string(pod->username)}, arena);
  sent.options = request_options(kube::Verb::kCreate, false, arena);
  sent.now = current_time();
  return Submission{
      .request = sent,
      .origin = {workload.origin.manifest, prefix.span(), {}, workload.origin.revisions},
      .workload = &workload};
}

kube::StoreOptions store_options(const kube::Cluster& cluster, const kube::Release& release,
                                 std::string_view default_namespace, Arena& arena) {
  return {release, default_namespace, current_time(),
          [&cluster, &arena](kube::AdmissionRequest& request) {
            // It is stored, so what a plugin misses, such as its PriorityClass, was there at the
            // time.
            kube::Reply ignored;
            plugins::run_plugins(&plugins::Plugin::mutate, {request, cluster, arena, ignored});
            kube::note_service_ranges(request, cluster.objects());
          }};
}

Value user_info(const User& user, Arena& arena) {
  MapBuilder info(arena, 3);
  if (!user.name.empty()) info.add("username", Value::string(arena, user.name));
  if (!user.uid.empty()) info.add("uid", Value::string(arena, user.uid));
  info.add("groups", make_string_list(arena, groups_of(user)));
  if (user.extra.empty()) return info.build();
  MapBuilder extra(arena, user.extra.size());
  for (const auto& [key, values] : user.extra)
    extra.add(arena.copy(key), make_string_list(arena, values));
  return info.add("extra", extra.build()).build();
}

}  // namespace usher::admission
