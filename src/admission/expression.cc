#include "usher/expression.h"

#include "admission/chain.h"
#include "base/go_format.h"
#include "cel/compile.h"
#include "cel/render.h"
#include "cel/value.h"
#include "document/json_writer.h"
#include "formats/wording.h"
#include "kube/strategy/stored.h"
#include "policy/explain/causes.h"
#include "policy/explain/secret_flow.h"
#include "policy/params.h"

namespace usher {
namespace {

// The first parameter of the first binding that applies to the request, or else of any.
Result<policy::Param> param_for(const policy::BoundPolicy& bound, policy::Inputs& inputs,
                                Arena& arena, std::vector<std::string>& notices) {
  const std::optional<policy::ParamKind>& kind = bound.policy->param_kind;
  if (!kind) return policy::Param{};
  if (bound.bindings.empty()) {
    return failure("policy '{}' has no binding to give it `params`; write one, or pass --bind-all",
                   bound.policy->name);
  }
  const policy::ParamSet* params = inputs.cluster().find_params(*kind);
  if (!params) return Diagnostic{policy::unserved_param_kind(*kind)};
  const auto applying = std::ranges::find_if(bound.bindings, [&](const auto& binding) {
    return binding->matcher.match(inputs) != nullptr;
  });
  const policy::Binding& binding =
      applying == bound.bindings.end() ? *bound.bindings[0] : **applying;
  const auto [all, error] = choose_params(binding, params, inputs.request().namespace_name, arena);
  if (all.empty())
    return failure("binding '{}': {}", binding.name,
                   error.empty() ? "it finds no parameter" : error);
  if (all[0].manifest && (all.size() > 1 || bound.bindings.size() > 1)) {
    notices.push_back(
        fmt::format("`params` is {}, from binding '{}'", describe_param(all[0]), binding.name));
  }
  return all[0];
}

Result<Expression::Outcome> evaluate_on(const cel::Program& program,
                                        const policy::BoundPolicy& bound,
                                        const StateContents& state,
                                        const kube::AdmissionRequest& request, bool shows_secrets,
                                        Arena& arena) {
  const TimeLimit limit;
  const formats::WordingScope wording(state.stored->release.minor());
  policy::Inputs inputs(request, state, arena, state.policy_schemas());
  policy::Slots slots =
      inputs.slots(policy::ExpressionRole::kValidations, *request.resource, program.slots_read());
  std::vector<std::string> notices;
  std::optional<policy::Validator> validator;
  std::optional<policy::Phase> phase;
  if (program.reads(kubecel::kParamsSlot) || program.reads(kubecel::kVariablesSlot)) {
    const Result<policy::Param> param = param_for(bound, inputs, arena, notices);
    if (!param) return param.error();
    validator.emplace(policy::Validator{*bound.policy, bound.variable_ids, inputs,
                                        *request.resource, param->object, arena});
    phase.emplace(*validator, policy::ExpressionRole::kValidations, policy::Phase::kBudget);
    for (const size_t slot : {kubecel::kParamsSlot, kubecel::kVariablesSlot})
      slots[slot] = phase->slots()[slot];
  }
  const cel::Outcome outcome = program.evaluate({.variables = slots, .arena = arena});
  if (phase) phase->check_memory();
  if (outcome.out_of_memory) throw ArenaExhausted(policy::kEvaluationMemory);
  if (!outcome.value.is_error()) {
    return Expression::Outcome{false, to_json(cel::to_json_value(outcome.value, arena)),
                               outcome.cost, std::move(notices)};
  }
  std::string text(cel::error_text(outcome.value));
  if (!shows_secrets) {
    const cel::Ast& ast = program.ast();
    text = validator && policy::sees_secret(*validator)
               ? std::string(kube::kHiddenText)
               : policy::SecretFlow(request, ast).error_to_show(*ast.root, text);
  }
  return Expression::Outcome{true, std::move(text), outcome.cost, std::move(notices)};
}

// With no policy in it if none is named and the state has not just one.
Result<policy::BoundPolicy> policy_named(std::string_view name, const admission::Stored& stored) {
  std::vector<const policy::BoundPolicy*> found;
  for (const policy::PolicySet* set : {&stored.policies, &stored.mutating_policies}) {
    for (const policy::BoundPolicy& bound : set->all()) {
      if (name.empty() || bound.policy->name == name) found.push_back(&bound);
    }
  }
  if (name.empty()) return found.size() == 1 ? *found[0] : policy::BoundPolicy();
  if (found.empty()) return failure("the state has no policy {}", go::quote(name));
  return *found[0];
}

// The first field of `a` or `b` in which they differ; false if there is none.
bool find_difference(Value a, Value b, Path& path) {
  if (same_value(a, b)) return false;
  for (const Value side : {a, b}) {
    for (const auto& [key, value] : side.entries()) {
      path.emplace_back(key.text());
      if (find_difference(a[key.text()], b[key.text()], path)) return true;
      path.pop_back();
    }
  }
  return true;
}

// `object` is what a dry run returns. Storage defaults a few fields after the policies have run.
void show_as_returned(admission::Submission& submission, Arena& arena,
                      std::vector<std::string>& notices) {
  kube::AdmissionRequest& request = submission.request;
  if (request.verb != kube::Verb::kCreate || !submission.origin.prefix.empty()) return;
  const Value returned = kube::as_returned(arena, *request.resource, request.object);
  if (Path path; find_difference(returned, request.object, path)) {
    notices.push_back(fmt::format(
        "the server sets {} of this {} only after admission, so a policy does not see it as shown",
        path_to_string(path), request.kind.kind));
  }
  request.object = returned;
}

}  // namespace

struct Expression::Compiled {
  cel::Program program;
  policy::BoundPolicy policy;
};

Result<Expression> Expression::compile(std::string_view source, const State& state,
                                       std::string_view policy) {
  const admission::Stored& stored = *admission::contents_of(state).stored;
  const Result<policy::BoundPolicy> bound = policy_named(policy, stored);
  if (!bound) return bound.error();
  kubecel::Declarations names;
  if (bound->policy) names.variables = &bound->policy->variable_types.type();
  if (bound->policy && bound->policy->param_kind) names.params = &cel::kDyn;
  const cel::Compilation compiled =
      cel::compile(source, kubecel::admission_environment(stored.libraries.for_stored, names));
  if (!compiled) {
    const auto lacks = [&](std::string_view name) {
      return !bound->policy &&
             compiled.error_text.find(fmt::format("reference to '{}'", name)) != name.npos;
    };
    return failure("compilation failed: {}{}", compiled.error_text,
                   lacks("params") || lacks("variables")
                       ? "\ngive the policy with -p, and name it with --in-policy"
                       : "");
  }
  const Result<cel::Program> program = cel::Program::plan(compiled.ast);
  if (!program) return failure("program instantiation failed: {}", program.error().message);
  return Expression(std::make_shared<const Compiled>(Compiled{*program, *bound}));
}

Result<Expression::Outcome> Expression::evaluate(const State& state, const Document& document,
                                                 const Request& request) const {
  const Manifest& manifest = *manifest_of(document);
  try {
    Arena arena(policy::kEvaluationMemory);
    const StateContents& contents = admission::contents_of(state);
    Result<admission::Submission> submission =
        admission::submit(contents, manifest, request, arena);
    if (!submission) return submission.error();
    Arena scratch(policy::kEvaluationMemory);
    const admission::Hooks hooks = {.is_sketch = true};
    admission::Chain chain(contents, *submission, request, hooks, arena, scratch);
    if (const Result<> ran = chain.run_to_policies(); !ran) return ran.error();
    if (const auto& refusal = chain.findings().refusal)
      return admission::refusal_as_diagnostic(manifest, *refusal);
    std::vector<std::string> notices = chain.findings().notices;
    for (const kube::Objection& objection : chain.findings().objections) {
      if (objection.is_warning) continue;
      notices.push_back("the server would refuse this object: " + objection.message);
    }
    show_as_returned(*submission, arena, notices);
    Result<Outcome> outcome = evaluate_on(compiled_->program, compiled_->policy, contents,
                                          submission->request, request.show_secrets, arena);
    if (outcome) outcome->notices.insert(outcome->notices.begin(), notices.begin(), notices.end());
    return outcome;
  } catch (const LimitExceeded& exceeded) {
    return manifest.diagnostic(fmt::format("the expression {}", exceeded.what()));
  }
}

Result<Expression::Outcome> Expression::evaluate(const State& state, const Request& request) const {
  try {
    Arena arena(policy::kEvaluationMemory);
    const kube::Kind nothing = {};
    const kube::AdmissionRequest empty = {.resource = &nothing,
                                          .namespace_name = request.default_namespace,
                                          .object_version = &nothing,
                                          .user = admission::user_info(request.user, arena),
                                          .dry_run = request.dry_run};
    return evaluate_on(compiled_->program, compiled_->policy, admission::contents_of(state), empty,
                       request.show_secrets, arena);
  } catch (const LimitExceeded& exceeded) {
    return failure("the expression {}", exceeded.what());
  }
}

}  // namespace usher
