#include "prove/search/draft.h"

#include <map>

#include "document/builder.h"
#include "prove/search/samples.h"
#include "prove/search/tables.h"
#include "prove/symbolic/request.h"

namespace usher::prove {
namespace {

using kube::SchemaType;

// What the leaves say of one place.
struct Place {
  std::map<Op, Value> facts;
  std::optional<bool> is_present;
  std::map<std::string_view, Term> members;
  std::map<int64_t, Term> items;
  std::map<int64_t, Value> keys;
};

class DraftWriter {
 public:
  DraftWriter(const Assignment& leaves, Arena& arena) : arena_(arena) {
    for (const auto& [leaf, value] : leaves) {
      const TermNode& node = *leaf;
      Place& place = place_of(node[0]);
      if (node.op == Op::kHas) {
        presence_[{node[0], node[1]->constant.text()}] = value.is_true();
        place.members.try_emplace(node[1]->constant.text(), nullptr);
      } else if (node.op == Op::kKeyAt) {
        place.keys[node[1]->constant.as_int()] = value;
      } else {
        place.facts[node.op] = value;
      }
    }
  }

  // What the leaves leave open is taken from `base`.
  Value input(std::string_view name, Value base) {
    const auto found = inputs_.find(name);
    return found == inputs_.end() ? base
                                  : write(found->second, found->second->shape, nullptr, name, base);
  }

 private:
  Place& place_of(Term term) {
    if (term->op == Op::kInput) {
      inputs_[term->constant.text()] = term;
    } else if (term->op == Op::kMember) {
      place_of((*term)[0]).members[(*term)[1]->constant.text()] = term;
    } else {
      place_of((*term)[0]).items[(*term)[1]->constant.as_int()] = term;
    }
    return places_[term];
  }

  static ValueKind kind_of(const Place& place, const kube::Shape& shape) {
    const auto told = place.facts.find(Op::kKind);
    const auto is_told = [&](ValueKind kind) {
      return told != place.facts.end() && told->second.as_int() == static_cast<int64_t>(kind);
    };
    using enum ValueKind;
    if (shape.may_be_null && is_told(kNull)) return kNull;
    switch (shape.schema ? shape.schema->type : SchemaType::kAny) {
      case SchemaType::kAny:
        for (const ValueKind kind : {kNull, kBool, kInt, kString, kList, kMap}) {
          if (is_told(kind)) return kind;
        }
        return told == place.facts.end() ? kString : kDouble;
      case SchemaType::kBoolean:
        return kBool;
      case SchemaType::kInteger:
        return kInt;
      case SchemaType::kNumber:
        return is_told(kInt) || told == place.facts.end() ? kInt : kDouble;
      case SchemaType::kIntOrString:
        return is_told(kString) ? kString : kInt;
      case SchemaType::kArray:
        return kList;
      case SchemaType::kMap:
      case SchemaType::kObject:
        return kMap;
      default:
        return kString;
    }
  }

  // `term` is null for a place that no leaf lies in.
  Value write(Term term, const kube::Shape& shape, const kube::Schema* parent,
              std::string_view name, Value base) {
    const Place& place = places_[term];
    const auto fact = [&](Op op, Value otherwise) {
      const auto found = place.facts.find(op);
      return found != place.facts.end() ? found->second : otherwise;
    };
    const auto usual = [&](ValueKind kind, Value otherwise) {
      if (base.kind() == kind) return base;
      for (const Value value : usual_values(parent, name, shape.schema, arena_)) {
        if (value.kind() == kind) return value;
      }
      return otherwise;
    };
    switch (const ValueKind kind = kind_of(place, shape)) {
      case ValueKind::kNull:
        return {};
      case ValueKind::kBool:
        return fact(Op::kAsBool, usual(kind, Value::boolean(true)));
      case ValueKind::kInt:
        return fact(Op::kAsInt, usual(kind, Value::integer(1)));
      case ValueKind::kDouble:
        return fact(Op::kAsOther, Value::real(0.5));
      case ValueKind::kString:
        return fact(Op::kAsString, usual(kind, Value::string("example")));
      case ValueKind::kList:
        return place.facts.contains(Op::kSize) || !place.items.empty()
                   ? write_list(place, shape, parent, name, base)
                   : usual(kind, Value::list());
      default:
        return write_map(term, shape, base);
    }
  }

  static Term item_at(const Place& place, int64_t index) {
    const auto found = place.items.find(index);
    return found == place.items.end() ? nullptr : found->second;
  }

  Value write_list(const Place& place, const kube::Shape& shape, const kube::Schema* parent,
                   std::string_view name, Value base) {
    constexpr int64_t kLongestList = 1100;
    const auto told = place.facts.find(Op::kSize);
    const int64_t size = told != place.facts.end() ? told->second.as_int() : 1;
    ListBuilder items(arena_);
    for (int64_t i = 0; i < std::min(size, kLongestList); ++i) {
      items.push_back(write(item_at(place, i), kube::shape_of_item(shape.schema), parent, name,
                            i < std::ssize(base.items()) ? base.items()[i] : Value()));
    }
    return items.build();
  }

  Value write_map(Term term, const kube::Shape& shape, Value base) {
    const Place& place = places_[term];
    const auto further = place.facts.find(Op::kSize);
    MapBuilder map(arena_, further == place.facts.end() ? base : Value());
    for (const auto& [key, child] : place.members) {
      const auto told = presence_.find({term, key});
      const kube::Shape of_child = kube::shape_of_field(shape.schema, key);
      const Value value = write(child, of_child, shape.schema, key, base[key]);
      const bool is_zero =
          !value.is_null() && value.size() == 0 &&
          (value.is_bool() || value.is_int() ? value.as_int() == 0 : !value.is_double());
      const bool is_left_out =
          told != presence_.end()
              ? !told->second
              : (is_zero && of_child.presence == kube::Shape::Presence::kUnlessZero) ||
                    (value.is_null() && shape.schema && !shape.schema->source);
      is_left_out ? map.erase(key) : map.set(key, value);
    }
    for (int64_t i = 0; further != place.facts.end() && i < further->second.as_int(); ++i) {
      const auto told = place.keys.find(i);
      const std::string_view key = told != place.keys.end() ? told->second.text() : "example";
      map.set(key,
              write(item_at(place, i), kube::shape_of_item(shape.schema), shape.schema, key, {}));
    }
    return map.build();
  }

  Arena& arena_;
  std::map<std::string_view, Term> inputs_;
  std::unordered_map<Term, Place> places_;
  std::map<std::pair<Term, std::string_view>, bool> presence_;
};

// `object` with what `head` has put first, and `metadata` merged.
Value with_head(Value object, std::string_view api_version, std::string_view kind, Value metadata,
                Arena& arena) {
  MapBuilder whole(arena, object);
  whole.set("apiVersion", Value::string(arena, api_version)).set("kind", Value::string(kind));
  if (metadata.is_null()) return whole.build();
  MapBuilder own(arena, object["metadata"]);
  for (const Key key : {"name", "namespace"}) {
    metadata.find(key) ? own.set(key, metadata[key]) : own.erase(key);
  }
  return whole.set("metadata", own.build()).build();
}

Value review_of(const Scenario& scenario, const Example& example, Value draft, Value metadata,
                Arena& arena) {
  const auto text = [](std::string_view string) { return Value::string(string); };
  const auto [group, version] = kube::split_api_version(example.object["apiVersion"].text());
  const kube::Kind& resource = *scenario.resource;
  const auto open_name = [&](std::string_view input, std::string_view given) {
    return draft[input].is_string() ? draft[input] : text(given);
  };
  const Value user = with_field(
      arena, draft[kUserInput], "username",
      draft[kUserInput].find("username") ? draft[kUserInput]["username"] : text("usher"));
  const bool is_deletion = scenario.verb == kube::Verb::kDelete;
  const Value request = make_map(
      arena, {{"uid", text("1")},
              {"operation", text(kube::name_of(scenario.verb))},
              {"kind", make_map(arena, {{"group", text(group)},
                                        {"version", text(version)},
                                        {"kind", example.object["kind"]}})},
              {"resource", make_map(arena, {{"group", open_name(kGroupInput, resource.group)},
                                            {"version", open_name(kVersionInput, resource.version)},
                                            {"resource", text(resource.plural)}})},
              {"subResource", text(scenario.subresource())},
              {"name", metadata["name"]},
              {"namespace", resource.namespaced ? text(example.namespace_name) : Value()},
              {"userInfo", user},
              {"dryRun", Value::boolean(example.is_dry_run)},
              {"object", is_deletion ? Value() : example.object},
              {"oldObject", is_deletion ? example.object : example.old_object}});
  MapBuilder filled(arena);
  for (const auto& [key, value] : request.entries()) {
    if (!value.is_null()) filled.add(key.text(), value);
  }
  return make_map(arena, {{"apiVersion", text("admission.k8s.io/v1")},
                          {"kind", text("AdmissionReview")},
                          {"request", filled.build()}});
}

}  // namespace

Value draft_from(const Scenario& scenario, const Assignment& leaves, Arena& arena) {
  DraftWriter writer(leaves, arena);
  MapBuilder draft(arena);
  // The two objects of an update differ only where the leaves say so.
  const bool is_update = scenario.verb == kube::Verb::kUpdate;
  const Value object =
      writer.input(kObjectInput, is_update ? writer.input(kOldObjectInput, Value::empty_map())
                                           : Value::empty_map());
  if (scenario.verb != kube::Verb::kDelete) draft.add(kObjectInput, object);
  if (is_update || scenario.verb == kube::Verb::kDelete) {
    draft.add(kOldObjectInput, writer.input(kOldObjectInput, object));
  }
  for (const std::string_view name : {kTargetInput, kUserInput, kNamespaceInput, kDryRunInput,
                                      kKindInput, kGroupInput, kVersionInput}) {
    if (const Value value = writer.input(name, {}); !value.is_null()) draft.add(name, value);
  }
  const Path name = {naming_input(scenario), "metadata", "name"};
  if (value_at(draft.build(), name)) return draft.build();
  return with_value_at(draft.build(), name, Value::string("example"), arena);
}

Example example_from(const Scenario& scenario, Value draft,
                     const std::function<bool(std::string_view)>& has_namespace) {
  const auto owner = std::make_shared<Arena>();
  Arena& arena = *owner;
  draft = deep_copy(arena, draft);
  const kube::Kind& resource = *scenario.resource;
  const auto open_name = [&](std::string_view input, std::string_view given) {
    return draft[input].is_string() ? draft[input].text() : arena.copy(given);
  };
  const bool is_own = scenario.carries_the_resource() || scenario.part->kind.empty();
  const std::string_view group =
      is_own ? open_name(kGroupInput, resource.group) : scenario.part->group;
  const std::string_view version =
      is_own ? open_name(kVersionInput, resource.version) : scenario.part->version;
  const std::string api_version = concatenate({group, group.empty() ? "" : "/", version});
  const std::string_view kind = is_own ? open_name(kKindInput, resource.kind) : scenario.part->kind;
  const Value metadata = draft[naming_input(scenario)]["metadata"];
  const auto completed = [&](std::string_view input) {
    const bool has_metadata = scenario.verb != kube::Verb::kConnect;
    return draft.find(input) ? with_head(draft[input], api_version, kind,
                                         has_metadata ? metadata : Value(), arena)
                             : Value();
  };

  Example example = {.verb = scenario.verb,
                     .subresource = std::string(scenario.subresource()),
                     .object = completed(kObjectInput),
                     .old_object = completed(kOldObjectInput),
                     .user = draft[kUserInput],
                     .is_dry_run = draft[kDryRunInput].is_true(),
                     .namespace_name = "default",
                     .arena = owner};
  if (scenario.verb == kube::Verb::kDelete) example.object = std::exchange(example.old_object, {});
  if (metadata.find("namespace")) example.namespace_name = metadata["namespace"].text();
  const bool needs_namespace =
      example.namespace_name != "default" || draft[kNamespaceInput].size() > 0;
  if (resource.namespaced && needs_namespace && !has_namespace(example.namespace_name)) {
    const Value name = make_map(arena, {{"name", Value::string(arena, example.namespace_name)}});
    example.state.push_back(with_head(draft[kNamespaceInput], "v1", "Namespace", name, arena));
  }
  for (const Value object : draft["state"].items()) example.state.push_back(object);
  if (scenario.needs_review())
    example.object = review_of(scenario, example, draft, metadata, arena);
  return example;
}

Path path_of(Term leaf, const Assignment& leaves) {
  const TermNode& node = *leaf;
  if (node.op == Op::kInput) return {node.constant.text()};
  Path path = path_of(node[0], leaves);
  if (node.op == Op::kMember || node.op == Op::kHas) path.emplace_back(node[1]->constant.text());
  if (node.op != Op::kItem && node.op != Op::kKeyAt) return path;
  for (const auto& [other, key] : leaves) {
    if (other->op == Op::kKeyAt && std::ranges::equal(other->args, node.args)) {
      path.emplace_back(key.text());
      return path;
    }
  }
  path.emplace_back(static_cast<size_t>(node[1]->constant.as_int()));
  return path;
}

const kube::Schema* schema_at(const Scenario& scenario, std::span<const PathStep> path) {
  const std::string_view input = path.empty() ? "" : std::get<std::string_view>(path[0]);
  const kube::Schema* schema =
      input == kObjectInput || input == kOldObjectInput   ? &schema_of_object(scenario)
      : input == kUserInput                               ? &kube::kUserSchema
      : input == kNamespaceInput || input == kTargetInput ? &kube::kAnyObjectSchema
                                                          : nullptr;
  for (const PathStep& step : path.subspan(path.empty() ? 0 : 1)) {
    const auto* key = std::get_if<std::string_view>(&step);
    schema = (key ? kube::shape_of_field(schema, *key) : kube::shape_of_item(schema)).schema;
  }
  return schema;
}

std::optional<Value> value_at(Value root, std::span<const PathStep> path) {
  for (const PathStep& step : path) {
    const auto* key = std::get_if<std::string_view>(&step);
    if (key ? !root.find(*key) : std::get<size_t>(step) >= root.items().size()) return std::nullopt;
    root = key ? root[*key] : root.items()[std::get<size_t>(step)];
  }
  return root;
}

Value with_value_at(Value root, std::span<const PathStep> path, std::optional<Value> value,
                    Arena& arena) {
  if (path.empty()) return value.value_or(Value());
  const std::optional<Value> child = value_at(root, path.first(1));
  if (!child && !value) return root;
  const bool erases = path.size() == 1 && !value;
  const Value changed = with_value_at(child.value_or(Value()), path.subspan(1), value, arena);
  if (const auto* key = std::get_if<std::string_view>(path.data())) {
    MapBuilder map(arena, root);
    return (erases ? map.erase(*key) : map.set(*key, changed)).build();
  }
  ListBuilder items(arena);
  items.append(root.items());
  const size_t index = std::get<size_t>(path[0]);
  if (!child) {
    items.push_back(changed);
  } else if (erases) {
    items.erase(&items[index]);
  } else {
    items[index] = changed;
  }
  return items.build();
}

}  // namespace usher::prove
