#pragma once

#include "cel/estimate/estimate.h"
#include "formats/wording.h"
#include "schema/definition/parts.h"
#include "schema/definition/sizes.h"

namespace usher::schema {

// The checks of a node's rules that need no compiling.
void check_rule_forms(Value schema, const FieldPath& list, FieldErrors& faults);

// Compiles the rules of one openAPIV3Schema, and bounds their estimated cost.
class RuleCheck {
 public:
  struct Node {
    Value rules;
    const kube::Schema& self;
    // The outermost list above whose items have no old counterparts, if there is one.
    const FieldPath* unpaired;
    std::optional<uint64_t> occurrences;  // The most in one object, if keywords bound them.
  };

  explicit RuleCheck(const Definition& definition)
      : definition_(definition), sizes_(definition.version.minor) {}

  void check(const Node& node, const FieldPath& list);
  void refuse_untyped(const FieldPath& list);

  // The server lists all that was found after the schema's other faults.
  void finish(FieldErrors& faults);

 private:
  struct Expense {
    uint64_t cost;
    FieldError fault;  // For the case that the total is too high.
  };

  std::optional<cel::Program> check_part(const Node& node, const RuleCompiler& compiler, Value rule,
                                         std::string_view field, const FieldPath& place);
  void charge(uint64_t cost, std::string_view field, const FieldPath& place);

  const Definition& definition_;
  Arena arena_;
  kubecel::SchemaTypes types_{kubecel::SchemaView::kTypeChecking, formats::wording().minor >= 32};
  SchemaSizes sizes_;
  FieldErrors faults_;
  uint64_t total_cost_ = 0;
  std::vector<Expense> dearest_;
};

}  // namespace usher::schema
