#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/arena.h"
#include "cel/environment.h"
#include "kubecel/version.h"

// What the expressions of an admission policy may name.
namespace usher::kubecel {

// Places in cel::Evaluation::variables.
enum Slot : size_t {
  kObjectSlot,
  kOldObjectSlot,
  kParamsSlot,
  kRequestSlot,
  kNamespaceObjectSlot,
  kAuthorizerSlot,
  kRequestResourceSlot,  // authorizer.requestResource
  kVariablesSlot,
  kSlotCount,
};

// The name of the cel::Record that holds a policy's variables.
inline constexpr std::string_view kVariablesTypeName = "kubernetes.variables";

// `request` and `namespaceObject` are always declared; a null type leaves its variable out.
struct Declarations {
  const cel::Type* object = &cel::kDyn;  // Of `oldObject` too.
  const cel::Type* params = nullptr;
  const cel::Type* variables = nullptr;
  bool authorizer = true;
  // Only together with `authorizer`. The server's type checking leaves it out.
  bool request_resource = true;
};

// `libraries` is a library_environment(). The types are borrowed.
cel::Environment admission_environment(cel::Environment libraries,
                                       const Declarations& declarations);

// The type of `variables.NAME`, from that of its expression, which is null if it did not compile.
// Only scalars, lists and maps keep theirs. It borrows from the arena alone.
const cel::Type& variable_type(const cel::Type* expression_type, Arena& arena);

// For a new expression that `refuser` cannot compile: the first release that can, if any does.
// That may be the one after kNewestVersion.
std::optional<Version> first_version_accepting(std::string_view expression,
                                               const Declarations& declarations, Version refuser);

}  // namespace usher::kubecel
