#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lsp/cursor.h"
#include "policy/policy.h"
#include "usher/state.h"

namespace usher::lsp {

// What a piece of CEL stands for at a cursor, in each kind that the policy matches.
struct Probe {
  Probe(const Cursor& cursor, std::string_view source, const State& state);

  // As "list(Container)".
  std::vector<std::string> type_names() const;

  std::shared_ptr<const policy::Policy> policy;  // Null if the piece does not compile there.
  const cel::Type* type = &cel::kDyn;            // As far as the checker knows.
  std::vector<const kube::Schema*> schemas;
  std::vector<std::string> paths;  // In the inputs.
  bool is_list = false;            // One that the expression built, of items with those schemas.
  bool may_be_absent = false;
};

// The policy's variables that an expression at the cursor may read.
std::span<const Value> variables_at(const Cursor& cursor);

std::string name_of_type(const kube::Schema* schema);

}  // namespace usher::lsp
