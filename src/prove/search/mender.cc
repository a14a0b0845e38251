#include "prove/search/mender.h"

#include "admission/inspect.h"
#include "document/builder.h"
#include "document/parse.h"
#include "kube/edit.h"
#include "prove/search/samples.h"
#include "prove/symbolic/request.h"

namespace usher::prove {
namespace {

const policy::PolicySet kNoPolicies;

Path operator/(Path path, PathStep step) {
  path.push_back(step);
  return path;
}

Path parent_of(Path path) {
  path.pop_back();
  return path;
}

// From a Fault's `field`. A key may hold dots, so the object's own keys are tried first.
Path path_of_field(const Scenario& scenario, std::string_view field, Value object, Path path) {
  while (!field.empty()) {
    if (field.starts_with('[')) {
      path.emplace_back(std::stoul(std::string(field.substr(1))));
      field.remove_prefix(field.find(']') + 1);
    } else {
      const kube::Schema* schema = schema_at(scenario, path);
      const bool is_last_key = schema && schema->type == kube::SchemaType::kMap && schema->items &&
                               schema->items->type == kube::SchemaType::kString;
      size_t size = is_last_key ? field.size() : std::min(field.find_first_of(".["), field.size());
      for (const Entry& entry : object.entries()) {
        if (entry.key.size() > size && field.starts_with(entry.key.text())) size = entry.key.size();
      }
      path.emplace_back(field.substr(0, size));
      field.remove_prefix(size);
    }
    if (field.starts_with('.')) field.remove_prefix(1);
    object = value_at(object, {&path.back(), 1}).value_or(Value());
  }
  return path;
}

// The first map on the way down through templates that has this Go type.
std::optional<Path> find_type(const Scenario& scenario, Path path, std::string_view go_type) {
  const kube::Schema* schema = schema_at(scenario, path);
  if (!schema || schema->go_type == go_type) return schema ? std::optional(path) : std::nullopt;
  for (const char* step : {"jobTemplate", "template", "spec"}) {
    if (schema->find(step)) return find_type(scenario, std::move(path) / step, go_type);
  }
  return std::nullopt;
}

bool is_object_input(const PathStep& step) {
  return step == PathStep(kObjectInput) || step == PathStep(kOldObjectInput);
}

Path in_other_object(Path path) {
  path[0] = path[0] == PathStep(kObjectInput) ? kOldObjectInput : kObjectInput;
  return path;
}

}  // namespace

Example Mender::example_of(Value draft) const {
  return example_from(scenario_, draft, [this](std::string_view name) {
    return std::ranges::any_of(states_, [name](const State& state) {
      return admission::cluster_of(state).defines_namespace(name);
    });
  });
}

std::vector<Path> Mender::faults_of(Value draft) const {
  std::vector<Path> places;
  const auto add_faults_of = [&](const Example& example, std::string_view input) {
    const Result<Verdict> verdict =
        example.judge(states_[0], {.find_causes = false, .policies = &kNoPolicies});
    const size_t before = places.size();
    for (const Fault& fault : verdict ? verdict->faults : std::vector<Fault>()) {
      if (!fault.is_warning)
        places.push_back(path_of_field(scenario_, arena_.copy(fault.field), draft[input], {input}));
    }
    if ((!verdict || verdict->malformed) && places.size() == before) places.push_back({input});
  };
  const Example example = example_of(draft);
  // What is updated or deleted must have been created.
  if (!example.is_review() && example.verb != kube::Verb::kCreate) {
    add_faults_of({.object = example.old_object.is_null() ? example.object : example.old_object,
                   .state = example.state},
                  kOldObjectInput);
  }
  if (places.empty()) add_faults_of(example, naming_input(scenario_));
  for (const Value object : places.empty() ? example.state : std::vector<Value>()) {
    add_faults_of({.object = object}, kNamespaceInput);
  }
  return places;
}

Value Mender::as_policies_see_it(Value draft) const {
  const Example example = example_of(draft);
  const Result<Verdict> verdict =
      example.judge(states_[0], *make_manifest(example.object, "", 1),
                    {.policies = &kNoPolicies, .is_sketch = true}, true);
  const Result<Value> object = parse_json(arena_, verdict ? verdict->object : "");
  return object ? *object : Value();
}

std::optional<Value> Mender::make_meet_goal(Value draft) const {
  const Accept accept = [&](Value changed) {
    return meets_goal(changed) && (draft = changed, true);
  };
  if (accept(draft)) return draft;
  // The ServiceAccount plugin would add a volume and its mounts.
  if (scenario_.resource->is("", "Pod") &&
      try_value(draft, {naming_input(scenario_), "spec", "automountServiceAccountToken"},
                Value::boolean(false), accept)) {
    return draft;
  }
  // The formula knows nothing of what the authorizer allows.
  const Path groups = {kUserInput, "groups", draft[kUserInput]["groups"].items().size()};
  return try_value(draft, groups, Value::string("system:masters"), accept) ? std::optional(draft)
                                                                           : std::nullopt;
}

std::optional<Value> Mender::prevent_default(Value draft, const Path& defaulted) const {
  const Accept accept = [&](Value changed) {
    return meets_goal(changed) && (draft = changed, true);
  };
  return defaulted.size() > 2 && try_fields_of(draft, parent_of(defaulted), accept)
             ? std::optional(draft)
             : std::nullopt;
}

bool Mender::try_value(Value draft, const Path& place, std::optional<Value> value,
                       const Accept& accept) const {
  const std::optional<Value> before = value_at(draft, place);
  if (before ? value && same_value(*before, *value) : !value) return false;
  const Value changed = with_value_at(draft, place, value, arena_);
  if (scenario_.verb == kube::Verb::kUpdate && is_object_input(place[0]) &&
      accept(with_value_at(changed, in_other_object(place), value, arena_))) {
    return true;
  }
  return accept(changed);
}

std::vector<Value> Mender::usual_values_at(const Path& place) const {
  Path field = place;
  while (!std::holds_alternative<std::string_view>(field.back())) field.pop_back();
  return usual_values(schema_at(scenario_, parent_of(field)),
                      std::get<std::string_view>(field.back()), schema_at(scenario_, place),
                      arena_);
}

// Mends what one part of the request says of another.
bool Mender::try_links(Value draft, const Path& fault, const Accept& accept) const {
  const std::optional<Path> pod_spec = find_type(scenario_, {fault[0]}, "v1.PodSpec");
  if (!pod_spec) return false;
  const Value spec = value_at(draft, *pod_spec).value_or(Value());
  if (const Value name = value_at(draft, fault).value_or(Value());
      name.is_string() && contains(fault, PathStep("volumeMounts"))) {
    const Path next = *pod_spec / "volumes" / spec["volumes"].items().size();
    if (try_value(draft, next, make_map(arena_, {{"name", name}}), accept)) return true;
  }
  const auto try_class = [&](Key field, std::string_view api_version, std::string_view kind,
                             MapField more) {
    const Value object = make_map(arena_, {{"apiVersion", Value::string(api_version)},
                                           {"kind", Value::string(kind)},
                                           {"metadata", make_map(arena_, {{"name", spec[field]}})},
                                           more});
    return spec.find(field) &&
           try_value(draft, {"state", draft["state"].items().size()}, object, accept);
  };
  if (try_class("priorityClassName", "scheduling.k8s.io/v1", "PriorityClass",
                {"value", Value::integer(0)}) ||
      try_class("runtimeClassName", "node.k8s.io/v1", "RuntimeClass",
                {"handler", Value::string("runc")})) {
    return true;
  }
  if (pod_spec->size() < 4) return false;
  const Path labels = parent_of(*pod_spec) / "metadata" / "labels";
  const Path selected = parent_of(parent_of(*pod_spec)) / "selector" / "matchLabels";
  const Value own = value_at(draft, labels).value_or(Value());
  Value both = kube::merged(arena_, own, value_at(draft, selected).value_or(Value()));
  if (both.size() == 0) both = make_map(arena_, {{"app", Value::string("example")}});
  if (try_value(draft, labels, both, accept)) return true;
  return schema_at(scenario_, selected) &&
         try_value(draft, labels, both,
                   [&](Value changed) { return try_value(changed, selected, both, accept); }) +
                 try_value(draft, selected, both, accept) >
             0;
}

// Gives a map one more field, or one less.
bool Mender::try_fields_of(Value draft, const Path& place, const Accept& accept) const {
  const kube::Schema* schema = schema_at(scenario_, place);
  const Value map = value_at(draft, place).value_or(Value());
  if (!schema || schema->type != kube::SchemaType::kObject) return false;
  const Value usual = usual_values_at(place)[0];
  if (try_value(draft, place, kube::merged(arena_, usual, map), accept)) return true;
  for (const kube::Property& property : schema->properties) {
    const Path field = place / property.name.text();
    constexpr size_t kMostValues = 4;
    const std::vector<Value> values =
        map.find(property.name) ? std::vector<Value>() : usual_values_at(field);
    for (const Value value : std::span(values).first(std::min(values.size(), kMostValues))) {
      if (try_value(draft, field, value, accept)) return true;
    }
  }
  return std::ranges::any_of(map.entries(), [&](const Entry& entry) {
    return try_value(draft, place / entry.key.text(), std::nullopt, accept);
  });
}

// A fault may be another field's, as with a request that is above its limit.
bool Mender::try_neighbours(Value draft, const Path& fault, const Accept& accept) const {
  constexpr size_t kMostValues = 24;
  const auto shared = static_cast<ptrdiff_t>(std::max<size_t>(fault.size(), 3) - 2);
  for (const auto& [place, values] : tried_) {
    const bool is_near = std::ranges::mismatch(place, fault).in1 - place.begin() >= shared;
    if (!is_near || place == fault || !value_at(draft, place)) continue;
    for (const Value value : values.first(std::min(values.size(), kMostValues))) {
      if (try_value(draft, place, value, accept)) return true;
    }
  }
  return false;
}

bool Mender::try_changes(Value draft, const Path& fault, const Accept& accept) const {
  const auto try_each = [&](std::span<const Value> values) {
    return std::ranges::any_of(values,
                               [&](Value value) { return try_value(draft, fault, value, accept); });
  };
  if (try_links(draft, fault, accept)) return true;
  if (fault.size() == 1) return try_fields_of(draft, fault, accept);
  const Value value = value_at(draft, fault).value_or(Value());
  if ((value.is_map() && try_fields_of(draft, fault, accept)) || try_each(usual_values_at(fault)))
    return true;
  if (scenario_.verb == kube::Verb::kUpdate && is_object_input(fault[0])) {
    const Path other = in_other_object(fault);
    if (accept(with_value_at(draft, fault, value_at(draft, other), arena_)) ||
        accept(with_value_at(draft, other, value_at(draft, fault), arena_))) {
      return true;
    }
  }
  const auto tried = std::ranges::find(tried_, fault, &Alternatives::place);
  constexpr size_t kMostTried = 400;
  const std::span<const Value> candidates =
      tried == tried_.end() ? std::span<const Value>()
                            : tried->values.first(std::min(tried->values.size(), kMostTried));
  const kube::Schema* around = schema_at(scenario_, parent_of(fault));
  if (around && around->type == kube::SchemaType::kMap) {
    // The fault may be the key's.
    const Value without = with_value_at(draft, fault, std::nullopt, arena_);
    for (const Value key : candidates) {
      if (try_value(without, parent_of(fault) / key.text(), value, accept)) return true;
    }
  }
  if (try_each(candidates) || try_each(other_values(schema_at(scenario_, fault))) ||
      try_neighbours(draft, fault, accept)) {
    return true;
  }
  for (Path place = fault; place.size() > 1; place.pop_back()) {
    if (try_value(draft, place, std::nullopt, accept)) return true;
    if (place.size() + 2 > fault.size() && try_fields_of(draft, parent_of(place), accept))
      return true;
  }
  return false;
}

std::variant<Value, Path> Mender::make_valid(Value draft) const {
  constexpr int kMostSteps = 60;
  std::vector<Path> faults = faults_of(draft);
  std::vector<Path> mended;
  int detours_left = 4;
  for (int step = 0; step < kMostSteps && !faults.empty(); ++step) {
    // Mending one fault may bring others to light. That counts only if nothing else helps.
    Path fault = faults[0];
    std::optional<Value> best;
    std::vector<Path> faults_of_best;
    const Accept accept = [&](Value changed) {
      std::vector<Path> left = faults_of(changed);
      const auto is_old = [&](const Path& path) {
        return contains(mended, path) && !contains(faults, path);
      };
      const bool helps = std::ranges::count(left, fault) < std::ranges::count(faults, fault) &&
                         (!best || left.size() < faults_of_best.size()) &&
                         (left.size() < faults.size() || std::ranges::none_of(left, is_old));
      if (!helps || !meets_goal(changed)) return false;
      best = changed;
      faults_of_best = std::move(left);
      const auto lies_within = [&](const Path& path) {
        return contains(faults, path) ||
               (path.size() > fault.size() && std::equal(fault.begin(), fault.end(), path.begin()));
      };
      return std::ranges::all_of(faults_of_best, lies_within);
    };
    if (!try_changes(draft, fault, accept) && (!best || --detours_left < 0)) return fault;
    mended.push_back(fault);
    draft = *best;
    faults = std::move(faults_of_best);
  }
  if (faults.empty()) return draft;
  return faults[0];
}

void Mender::shrink(Value& draft, Path& place, const Accept& accept) const {
  const Value value = value_at(draft, place).value_or(Value());
  const bool is_needed = place.empty() || (place.size() == 1 && is_object_input(place[0]));
  if (!is_needed && try_value(draft, place, std::nullopt, accept)) return;
  if (value.is_string() || value.is_int()) {
    for (const Value usual : usual_values_at(place)) {
      if (same_value(usual, value) || try_value(draft, place, usual, accept)) return;
    }
  }
  const size_t size = value.is_map() || value.is_list() ? value.size() : 0;
  for (size_t i = size; i-- > 0;) {
    place.push_back(value.is_map() ? PathStep(value.entries()[i].key.text()) : PathStep(i));
    shrink(draft, place, accept);
    place.pop_back();
  }
}

Value Mender::make_small(Value draft) const {
  const Path name = {naming_input(scenario_), "metadata", "name"};
  const Accept accept = [&](Value changed) {
    if (!value_at(changed, name) || !meets_goal(changed) || !faults_of(changed).empty())
      return false;
    draft = changed;
    return true;
  };
  // Twice, since one part may have been there only for another.
  for (int round = 0; round < 2; ++round) {
    Path root;
    shrink(draft, root, accept);
  }
  return draft;
}

}  // namespace usher::prove
