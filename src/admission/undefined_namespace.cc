#include "admission/undefined_namespace.h"

#include <unordered_set>

#include "cel/value.h"
#include "document/json_writer.h"
#include "kube/strategy/stored.h"
#include "kyverno/judge.h"
#include "policy/explain/secret_flow.h"

namespace usher::admission {
namespace {

constexpr Key kNameLabel = "kubernetes.io/metadata.name";
constexpr std::string_view kNowhereDefined =
    "that namespace is nowhere defined: give its Namespace, or pass --plain-namespaces if it has "
    "no labels";

// Labels or annotations of which only some are known. Reading any other is an error, so an
// expression is true only if it is true whatever they are.
class PartlyKnownMap final : public cel::Collection {
 public:
  PartlyKnownMap(std::string_view noun, Value known, std::string& first_read)
      : noun_(noun), known_(known), first_read_(first_read) {}
  virtual ~PartlyKnownMap() = default;

  const cel::Type& type() const override { return cel::type_of(Value::empty_map()); }
  uint64_t cost_size() const override { return known_.size(); }
  Value contents(Arena& /*arena*/) const override { return unknown(fmt::format("{}s", noun_)); }
  std::optional<Value> find(Value key, Arena& /*arena*/) const override {
    const Value* found = known_.find(key.text());
    return found ? *found : unknown(fmt::format("{} {}", noun_, key.text()));
  }

 private:
  Value unknown(std::string what) const {
    if (first_read_.empty()) first_read_ = std::move(what);
    return cel::error("the namespace is nowhere defined");
  }

  std::string_view noun_;
  Value known_;
  std::string& first_read_;
};

// The state, with a supposed Namespace in place of the undefined one.
struct Supposition final : StateContents {
  explicit Supposition(const StateContents& state) : StateContents(state) {}

  Value find_namespace(std::string_view /*name*/, Arena& /*arena*/) const override {
    return for_selectors;
  }
  Value namespace_for_expressions(Value /*stored*/) const override { return for_expressions; }

  Value for_selectors;
  Value for_expressions;
};

bool denies(const Violation& violation) { return contains(violation.actions, Action::kDeny); }

class NamespaceDoubter {
 public:
  NamespaceDoubter(const StateContents& state, const kube::AdmissionRequest& request, Arena& arena,
                   Arena& scratch, std::span<const Violation> known = {},
                   const Request* asked = nullptr)
      : known_(known),
        asked_(asked),
        supposed_(state),
        stored_(*state.stored),
        request_(request),
        arena_(arena),
        scratch_(scratch),
        plain_(kube::plain_namespace(arena, request.namespace_name, current_time())) {}

  const policy::Cluster& suppose(Value labels) {
    MapBuilder all(arena_, labels);
    all.add(kNameLabel, Value::string(request_.namespace_name));
    supposed_.for_selectors = supposed_.for_expressions = with_metadata(all.build(), {});
    return supposed_;
  }

  std::optional<Violation> try_labels(Value labels) {
    suppose(labels);
    std::optional<Violation> denial = first_denial();
    if (!denial) return std::nullopt;
    return doubt_of_labels(*std::move(denial), "deny this", labels);
  }

  Violation doubt_of_labels(Violation denial, std::string_view effect, Value labels) const {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : labels.entries()) {
      pairs.push_back(concatenate({key.text(), "=", value.text()}));
    }
    return as_doubt(
        std::move(denial),
        fmt::format("would {} if namespace \"{}\" had the label{} {}", effect,
                    request_.namespace_name, pairs.size() > 1 ? "s" : "", join(pairs, ", ")));
  }

  // Whether `run` reads a label or an annotation that the namespace may or may not have.
  bool reads_unknown_metadata(const std::function<void(const policy::Cluster&)>& run) {
    return !first_unknown_read([&] { run(supposed_); }).empty();
  }

  // `lenient` is a policy that reads the namespace under failurePolicy Ignore, or null.
  std::optional<Violation> try_unknown_metadata(const policy::Policy* lenient) {
    std::optional<Violation> denial;
    std::string first_read = first_unknown_read([&] { denial = first_denial(); });
    if (first_read.empty()) return std::nullopt;
    if (!denial && lenient) denial = Violation{.policy = std::string(lenient->name)};
    if (!denial) return std::nullopt;
    if (const size_t space = first_read.find(' ');
        space != std::string::npos && may_be_secret(first_read.substr(space + 1))) {
      first_read.replace(space + 1, std::string::npos, kube::kHiddenText);
    }
    return as_doubt(*std::move(denial), fmt::format("depends on the {} of namespace \"{}\"",
                                                    first_read, request_.namespace_name));
  }

 private:
  std::string first_unknown_read(const std::function<void()>& run) {
    std::string first_read;
    const PartlyKnownMap labels("label", plain_["metadata"]["labels"], first_read);
    const PartlyKnownMap annotations("annotation", {}, first_read);
    supposed_.for_selectors = plain_;
    supposed_.for_expressions = with_metadata(labels.value(), annotations.value());
    run();
    return first_read;
  }

  // A key that no policy spells out may have been made from a Secret's values.
  bool may_be_secret(std::string_view key) const {
    if (!policy::is_for_secret(request_) && !stored_.params.contains({"v1", "Secret"}))
      return false;
    for (const policy::BoundPolicy& bound : stored_.policies.all()) {
      for (const policy::Expression& expression : bound.policy->expressions) {
        if (expression.source().find(key) != std::string_view::npos) return false;
      }
    }
    return true;
  }

  Value with_metadata(Value labels, Value annotations) const {
    MapBuilder metadata(arena_, plain_["metadata"]);
    metadata.set("labels", labels);
    if (!annotations.is_null()) metadata.set("annotations", annotations);
    return with_field(arena_, plain_, "metadata", metadata.build());
  }

  std::optional<Violation> first_denial() {
    policy::Findings findings;
    policy::dispatch(stored_.policies, request_, supposed_,
                     {.version = stored_.libraries.version, .schemas = supposed_.policy_schemas()},
                     arena_, scratch_, findings);
    kyverno::judge(stored_.image_rules, request_, supposed_, *asked_, {}, arena_, findings);
    const auto found = std::ranges::find_if(findings.violations, [this](const Violation& one) {
      return denies(one) && std::ranges::none_of(known_, [&](const Violation& other) {
               return denies(other) && other.policy == one.policy &&
                      other.expression_index == one.expression_index;
             });
    });
    return found == findings.violations.end() ? std::nullopt : std::optional(std::move(*found));
  }

  static Violation as_doubt(Violation denial, std::string_view finding) {
    return {
        .policy = denial.policy,
        .binding = std::move(denial.binding),
        .message = fmt::format("policy '{}' {}, and {}", denial.policy, finding, kNowhereDefined),
        .actions = {Action::kDeny},
        .is_error = true,
        .is_undecided = true};
  }

  std::span<const Violation> known_;
  const Request* asked_;  // Needed only by first_denial().
  Supposition supposed_;
  const Stored& stored_;
  const kube::AdmissionRequest& request_;
  Arena& arena_;
  Arena& scratch_;
  Value plain_;
};

bool has_unknown_labels(const StateContents& state, const kube::AdmissionRequest& request) {
  return state.stored->undefined_namespace == UndefinedNamespace::kUnknown &&
         !request.namespace_name.empty() && !request.is_for_namespace() &&
         !state.defines_namespace(request.namespace_name);
}

bool has_denying_binding(const policy::BoundPolicy& bound) {
  return std::ranges::any_of(bound.bindings, [](const auto& binding) {
    return contains(binding->actions, Action::kDeny);
  });
}

// Finds labels that bring the request under a mutating policy, and with which `holds_in` fails.
std::optional<Violation> try_labels_for_mutation(
    const StateContents& state, const kube::AdmissionRequest& request,
    const std::function<bool(const policy::Cluster&)>& holds_in, std::string_view effect,
    Arena& arena) {
  const policy::PolicySet& policies = state.stored->mutating_policies;
  std::unordered_set<const Entry*> tried;
  for (const auto [bound, is_sure] : policies.candidates(request, nullptr, arena)) {
    for (const Value labels : state.stored->labels_for_mutation[bound - policies.all().data()]) {
      if (!tried.insert(labels.entries().data()).second) continue;
      NamespaceDoubter doubter(state, request, arena, arena);
      if (holds_in(doubter.suppose(labels))) continue;
      return doubter.doubt_of_labels({.policy = std::string(bound->policy->name)}, effect, labels);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::vector<Value>> find_selected_labels(const policy::PolicySet& policies,
                                                     Arena& arena) {
  std::vector<std::vector<Value>> by_policy;
  StringMap<Value> distinct;
  for (const policy::BoundPolicy& bound : policies.all()) {
    std::vector<Value>& sets = by_policy.emplace_back();
    for (const auto& binding : bound.bindings) {
      const std::optional<Value> labels =
          bound.policy->matcher.namespace_selector.labels_selected_with(
              binding->matcher.namespace_selector, kNameLabel.text(), arena);
      if (!labels || labels->size() == 0) continue;
      sets.push_back(distinct.emplace(to_json(*labels), *labels).first->second);
    }
  }
  return by_policy;
}

std::optional<Violation> doubt_namespace(const StateContents& state,
                                         const kube::AdmissionRequest& request,
                                         const Request& asked, std::span<const Violation> known,
                                         Arena& arena, Arena& scratch) {
  const Stored& stored = *state.stored;
  if (!stored.reads_namespaces || !has_unknown_labels(state, request)) return std::nullopt;
  NamespaceDoubter doubter(state, request, arena, scratch, known, &asked);
  std::vector<std::pair<const policy::BoundPolicy*, std::span<const Value>>> suspects;
  for (const auto [bound, is_sure] : stored.policies.candidates(request, nullptr, arena)) {
    suspects.emplace_back(bound, stored.selected_labels[bound - stored.policies.all().data()]);
  }
  for (size_t i = 0; const policy::BoundPolicy& bound : stored.image_rules.policies.all()) {
    suspects.emplace_back(&bound, stored.labels_for_image_rules[i++]);
  }
  std::unordered_set<const Entry*> tried;
  bool is_read = false;
  const policy::Policy* lenient = nullptr;
  for (const auto& [bound, label_sets] : suspects) {
    for (const Value labels : label_sets) {
      if (!tried.insert(labels.entries().data()).second) continue;
      if (auto doubt = doubter.try_labels(labels)) return doubt;
    }
    if (!bound->policy->reads(kubecel::kNamespaceObjectSlot)) continue;
    is_read = true;
    if (!bound->policy->fails_closed && has_denying_binding(*bound)) lenient = bound->policy.get();
  }
  return is_read ? doubter.try_unknown_metadata(lenient) : std::nullopt;
}

std::optional<Violation> doubt_mutations(
    const StateContents& state, const kube::AdmissionRequest& request,
    const std::function<bool(const policy::Cluster&)>& passes_in, Arena& arena) {
  if (!has_unknown_labels(state, request)) return std::nullopt;
  return try_labels_for_mutation(state, request, passes_in, "get this denied", arena);
}

std::optional<std::string> doubt_patch(
    const StateContents& state, const kube::AdmissionRequest& request,
    const std::function<bool(const policy::Cluster&)>& is_same_in, Arena& arena) {
  if (!has_unknown_labels(state, request)) return std::nullopt;
  if (auto doubt = try_labels_for_mutation(state, request, is_same_in, "mutate this", arena))
    return std::move(doubt->message);
  const auto reads_namespace = [](const auto& candidate) {
    return candidate.policy->policy->reads(kubecel::kNamespaceObjectSlot);
  };
  if (std::ranges::none_of(state.stored->mutating_policies.candidates(request, nullptr, arena),
                           reads_namespace) ||
      !NamespaceDoubter(state, request, arena, arena).reads_unknown_metadata(is_same_in)) {
    return std::nullopt;
  }
  return fmt::format("a mutation reads the labels or annotations of namespace \"{}\", and {}",
                     request.namespace_name, kNowhereDefined);
}

}  // namespace usher::admission
