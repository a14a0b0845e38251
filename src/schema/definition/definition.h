#pragma once

#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "cel/environment.h"
#include "kube/validation/field_error.h"
#include "kubecel/version.h"

// Whether the server would accept an openAPIV3Schema in a CRD. Schemas have been decoded.
namespace usher::schema {

// What the old schemas of a CRD already do, and so an update may go on doing. A CRD that was made
// through an earlier API may break rules that a new one must keep.
struct Precedents {
  static Precedents of(std::span<const Value> old_schemas);

  bool unknown_type = false;
  bool not_structural = false;
  bool unpruned_default = false;
  bool set_of_granular_items = false;
  bool optional_list_key = false;
  // These may call functions that only stored expressions may.
  std::unordered_set<std::string_view> rules = {};
  std::unordered_set<std::string_view> messages = {};
};

struct Definition {
  Value schema;
  Value written;  // Before decoding, which drops empty lists and maps.
  const kube::FieldPath& place;
  bool has_status_subresource;
  bool must_be_structural;
  bool is_unchanged;  // Then only the total of its rules' costs is bounded.
  const Precedents& precedents;

  kubecel::Version version;
  const cel::Environment& for_new;
  const cel::Environment& for_stored;
};

// Throws LimitExceeded. The faults borrow from the schema.
void check_definition(const Definition& definition, kube::FieldErrors& faults);

// Why the server cannot even ask whether the schema is structural; empty if it can.
std::string_view unsupported_keyword(Value schema);

// Each is about the schema or any within it.
bool has_defaults(Value schema);
bool has_kubernetes_extensions(Value schema);
bool has_validation_rules(Value schema);
std::vector<std::string_view> unrecognized_formats(Value schema, kubecel::Version version);

}  // namespace usher::schema
