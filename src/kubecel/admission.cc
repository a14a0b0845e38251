#include "kubecel/admission.h"

#include "cel/compile.h"
#include "kubecel/authorizer.h"

namespace usher::kubecel {
namespace {

// These are objects for the checker alone: at run time they are JSON.
struct AdmissionTypes {
  cel::Record kind{"kubernetes.GroupVersionKind"};
  cel::Record resource{"kubernetes.GroupVersionResource"};
  cel::Record user{"kubernetes.UserInfo"};
  cel::Record request{"kubernetes.AdmissionRequest"};
  cel::Record metadata{"kubernetes.NamespaceMetadata"};
  cel::Record spec{"kubernetes.NamespaceSpec"};
  cel::Record condition{"kubernetes.NamespaceCondition"};
  cel::Type conditions = cel::list_type(condition.type());
  cel::Record status{"kubernetes.NamespaceStatus"};
  cel::Record namespace_object{"kubernetes.Namespace"};

  static void add(cel::Record& record, const cel::Type& type,
                  std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) record.add(name, type);
  }

  AdmissionTypes() {
    using cel::kListOf, cel::kMapOf, cel::kString;
    add(kind, kString, {"group", "version", "kind"});
    add(resource, kString, {"group", "version", "resource"});
    add(user, kString, {"username", "uid"});
    user.add("groups", kListOf<kString>).add("extra", kMapOf<kString, kListOf<kString>>);
    add(request, kind.type(), {"kind", "requestKind"});
    add(request, resource.type(), {"resource", "requestResource"});
    add(request, kString, {"subResource", "requestSubResource", "name", "namespace", "operation"});
    request.add("userInfo", user.type()).add("dryRun", cel::kBool).add("options", cel::kDyn);

    // The server declares "UID", although the field is "uid".
    add(metadata, kString, {"name", "generateName", "namespace", "UID", "resourceVersion"});
    add(metadata, kMapOf<kString, kString>, {"labels", "annotations"});
    add(metadata, cel::kTimestamp, {"creationTimestamp", "deletionTimestamp"});
    add(metadata, cel::kInt, {"deletionGracePeriodSeconds", "generation"});
    metadata.add("finalizers", kListOf<kString>);
    spec.add("finalizers", kListOf<kString>);
    add(condition, kString, {"status", "type", "message", "reason"});
    condition.add("lastTransitionTime", cel::kTimestamp);
    status.add("conditions", conditions).add("phase", kString);
    namespace_object.add("metadata", metadata.type())
        .add("spec", spec.type())
        .add("status", status.type());
  }
};

}  // namespace

cel::Environment admission_environment(cel::Environment libraries,
                                       const Declarations& declarations) {
  static const AdmissionTypes types;
  for (const cel::Record* record :
       {&types.kind, &types.resource, &types.user, &types.request, &types.metadata, &types.spec,
        &types.condition, &types.status, &types.namespace_object}) {
    libraries.declare_type(record->type());
  }
  libraries.declare("object", *declarations.object, kObjectSlot)
      .declare("oldObject", *declarations.object, kOldObjectSlot)
      .declare("request", types.request.type(), kRequestSlot)
      .declare("namespaceObject", types.namespace_object.type(), kNamespaceObjectSlot);
  if (declarations.params) libraries.declare("params", *declarations.params, kParamsSlot);
  if (declarations.variables) {
    libraries.declare("variables", *declarations.variables, kVariablesSlot)
        .declare_type(*declarations.variables);
  }
  if (declarations.authorizer) {
    libraries.declare("authorizer", kAuthorizerType, kAuthorizerSlot);
    if (declarations.request_resource) {
      libraries.declare("authorizer.requestResource", kResourceCheckType, kRequestResourceSlot);
    }
  }
  return libraries;
}

const cel::Type& variable_type(const cel::Type* expression_type, Arena& arena) {
  if (!expression_type) return cel::kDyn;
  const auto parameter = [&](size_t index) -> const cel::Type& {
    return variable_type(expression_type->parameters[index], arena);
  };
  if (expression_type->kind == cel::TypeKind::kList) {
    return *arena.make<cel::Type>(cel::list_type(parameter(0)));
  }
  if (expression_type->kind == cel::TypeKind::kMap) {
    return *arena.make<cel::Type>(cel::map_type(parameter(0), parameter(1)));
  }
  for (const cel::Type* scalar : {&cel::kNull, &cel::kBool, &cel::kInt, &cel::kUint, &cel::kDouble,
                                  &cel::kString, &cel::kBytes, &cel::kDuration, &cel::kTimestamp}) {
    if (scalar->kind == expression_type->kind) return *scalar;
  }
  return cel::kDyn;
}

std::optional<Version> first_version_accepting(std::string_view expression,
                                               const Declarations& declarations, Version refuser) {
  const auto accepts = [&](Version version) {
    const cel::Environment libraries = library_environment(version, ExpressionAge::kNew);
    return bool{cel::compile(expression, admission_environment(libraries, declarations))};
  };
  // Libraries are only ever added, so most faults are settled by the first try.
  Version first{kNewestVersion.minor + 1};
  if (!accepts(first)) return std::nullopt;
  while (first > refuser && accepts({first.minor - 1})) --first.minor;
  return first > refuser ? std::optional(first) : std::nullopt;
}

}  // namespace usher::kubecel
