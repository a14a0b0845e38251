#include "prove/symbolic/request.h"

#include "cel/value.h"

namespace usher::prove {
namespace {

const kube::Schema& schema_of_version(const Scenario& scenario, const kube::Kind& version) {
  if (!scenario.carries_the_resource()) return kube::schema_of_subresource(scenario.part->kind);
  return scenario.is_of_unknown_kind() ? kube::kAnyObjectSchema : *version.schema;
}

}  // namespace

std::string_view naming_input(const Scenario& scenario) {
  if (!scenario.carries_the_resource()) return kTargetInput;
  return scenario.verb == kube::Verb::kDelete ? kOldObjectInput : kObjectInput;
}

const kube::Schema& schema_of_object(const Scenario& scenario) {
  return schema_of_version(scenario, *scenario.resource);
}

SymbolicRequest::SymbolicRequest(Functions& functions, const Scenario& of_scenario)
    : scenario(of_scenario), terms(functions) {
  const Term named = terms.input(naming_input(scenario), scenario.carries_the_resource()
                                                             ? &schema_of_object(scenario)
                                                             : &kube::kAnyObjectSchema);
  const Term metadata = member(named, "metadata");
  name = terms.make(Op::kAsString, {member(metadata, "name")});
  namespace_name = scenario.resource->namespaced
                       ? terms.make(Op::kAsString, {member(metadata, "namespace")})
                   : scenario.resource->is("", "Namespace") ? name
                                                            : terms.string("");
}

Term SymbolicRequest::open_name(std::string_view given, std::string_view stand_in,
                                std::string_view input) {
  if (!scenario.is_of_unknown_kind() || given != stand_in) return terms.string(given);
  return terms.make(Op::kAsString, {terms.input(input, &kube::kTextSchema)});
}

Term SymbolicRequest::group_of(const kube::Kind& version) {
  return open_name(version.group, Scenario::kOtherGroup, kGroupInput);
}

Term SymbolicRequest::version_of(const kube::Kind& version) {
  return open_name(version.version, Scenario::kOtherVersion, kVersionInput);
}

Term SymbolicRequest::kind_of(const kube::Kind& version) {
  return open_name(version.kind, version.kind, kKindInput);
}

Symbolic SymbolicRequest::object_in(const kube::Kind& version, std::string_view input) {
  const bool is_there = input == kObjectInput ? scenario.verb != kube::Verb::kDelete
                                              : scenario.verb == kube::Verb::kUpdate ||
                                                    scenario.verb == kube::Verb::kDelete;
  if (!is_there) return symbols.constant({});
  // Nothing is assumed of a conversion: another version is another input.
  const bool is_converted = &version != scenario.resource && scenario.carries_the_resource();
  const Term object =
      terms.input(is_converted ? concatenate({input, " as ", version.api_version}) : input,
                  &schema_of_version(scenario, version));
  const auto know = [this](Term map, std::string_view key, Term value) {
    symbols.known[member(map, key)] = symbols.of(value);
  };
  if (!scenario.carries_the_resource()) {
    const kube::Subresource& part = *scenario.part;
    if (part.kind.empty()) return symbols.read(object);
    know(object, "kind", terms.string(part.kind));
    know(object, "apiVersion",
         terms.string(concatenate({part.group, part.group.empty() ? "" : "/", part.version})));
    if (part.kind != "Scale") return symbols.read(object);
  } else {
    const Term prefix = version.group.empty()
                            ? terms.string("")
                            : terms.make(Op::kConcatenate, {group_of(version), terms.string("/")});
    know(object, "kind", kind_of(version));
    know(object, "apiVersion", terms.make(Op::kConcatenate, {prefix, version_of(version)}));
  }
  const Term metadata = member(object, "metadata");
  symbols.known[metadata] = symbols.read(metadata);
  know(metadata, "name", name);
  symbols.known[member(metadata, "namespace")] =
      version.namespaced ? symbols.of(namespace_name) : Symbolic();
  return symbols.read(object);
}

Symbolic SymbolicRequest::any_namespace() {
  const Term object =
      terms.input(kNamespaceInput, kube::find_built_in_kind("v1", "Namespace")->schema);
  const Term metadata = member(object, "metadata");
  for (const Term absent : {member(object, "apiVersion"), member(object, "kind"),
                            member(metadata, "namespace"), member(metadata, "managedFields")}) {
    symbols.known[absent] = {};
  }
  const Term labels = member(metadata, "labels");
  symbols.known[labels] = symbols.read(labels);
  symbols.known[member(metadata, "name")] =
      symbols.known[member(labels, "kubernetes.io/metadata.name")] = symbols.of(namespace_name);
  return symbols.read(object);
}

Symbolic SymbolicRequest::field(const Symbolic& map, std::string_view key) {
  return symbols.for_each(map, [&](const Case& one) {
    if (!one.is_map()) return Symbolic();
    const Found found = find_key(symbols, one, terms.string(key));
    return symbols.guarded(found.is_present, found.value);
  });
}

Symbolic SymbolicRequest::kind_value(const kube::Kind& version) {
  const Term yes = terms.boolean(true);
  const kube::Subresource* part = scenario.carries_the_resource() ? nullptr : scenario.part;
  if (part && part->kind.empty()) return symbols.read(terms.input("kind of subresource", nullptr));
  return symbols.record(
      {{"group", yes, symbols.of(part ? terms.string(part->group) : group_of(version))},
       {"version", yes, symbols.of(part ? terms.string(part->version) : version_of(version))},
       {"kind", yes, symbols.of(part ? terms.string(part->kind) : kind_of(version))}});
}

Symbolic SymbolicRequest::resource_value(const kube::Kind& version) {
  const Term yes = terms.boolean(true);
  return symbols.record(
      {{"group", yes, symbols.of(group_of(version))},
       {"version", yes, symbols.of(version_of(version))},
       {"resource", yes,
        symbols.of(open_name(version.plural, Scenario::kOtherResource, "plural"))}});
}

Symbolic SymbolicRequest::request_value(const kube::Kind& kind_version,
                                        const kube::Kind& resource_version) {
  const Term yes = terms.boolean(true);
  const Term has_part = terms.boolean(scenario.part != nullptr);
  const Symbolic part =
      symbols.of(open_name(scenario.subresource(), Scenario::kOtherSubresource, "subresource"));
  // A name that is generated comes after the request's own.
  const bool may_lack_name = scenario.verb == kube::Verb::kCreate && !scenario.part;
  const Term has_name = may_lack_name ? terms.negation(terms.equal(name, terms.string(""))) : yes;
  return symbols.record(
      {{"uid", yes, symbols.of(terms.string(""))},
       {"kind", yes, kind_value(kind_version)},
       {"resource", yes, resource_value(resource_version)},
       {"subResource", has_part, part},
       {"requestKind", yes, kind_value(*scenario.resource)},
       {"requestResource", yes, resource_value(*scenario.resource)},
       {"requestSubResource", has_part, part},
       {"name", has_name, symbols.of(name)},
       {"namespace", terms.boolean(!namespace_name->is_constant()), symbols.of(namespace_name)},
       {"operation", yes, symbols.of(terms.string(kube::name_of(scenario.verb)))},
       {"userInfo", yes, symbols.read(terms.input(kUserInput, &kube::kUserSchema))},
       {"object", yes, symbols.constant({})},
       {"oldObject", yes, symbols.constant({})},
       {"dryRun", yes, symbols.read(terms.input(kDryRunInput, &kube::kSwitchSchema))},
       {"options", yes, symbols.read(terms.input("options", nullptr))}});
}

SymbolicSlots SymbolicRequest::slots(policy::ExpressionRole stage, const kube::Kind& version) {
  using enum policy::ExpressionRole;
  SymbolicSlots slots;
  slots[kubecel::kObjectSlot] = object_in(version, kObjectInput);
  slots[kubecel::kOldObjectSlot] = object_in(version, kOldObjectInput);
  // A quirk: conditions see the kind that matched, but the resource that was sent.
  slots[kubecel::kRequestSlot] =
      request_value(version, stage == kConditions ? *scenario.resource : version);
  if (stage == kConditions || stage == kValidations) {
    const Term yes = terms.boolean(true);
    slots[kubecel::kAuthorizerSlot] = {{yes, Case::Form::kOpaque, terms.unknown("authorizer", {})}};
    slots[kubecel::kRequestResourceSlot] = {
        {yes, Case::Form::kOpaque, terms.unknown("authorizer.requestResource", {})}};
  }
  return slots;
}

}  // namespace usher::prove
