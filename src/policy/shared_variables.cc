#include "policy/shared_variables.h"

#include <algorithm>

#include "kubecel/admission.h"
#include "policy/policy.h"

namespace usher::policy {
namespace {

// Reading changes some values: a quantity that is compared, and the list that optMap binds.
bool can_be_shared(const Expression& variable) {
  constexpr uint64_t kObjects = 1U << kubecel::kObjectSlot | 1U << kubecel::kOldObjectSlot;
  bool can = (variable.program().slots_read() & ~kObjects) == 0;
  cel::walk(*variable.ast().root, [&can](const cel::Expr& part) {
    const bool is_of_library = part.type && (part.type->kind == cel::TypeKind::kObject ||
                                             part.type->kind == cel::TypeKind::kOpaque);
    can = can && !is_of_library && !part.maps_optional();
  });
  return can;
}

}  // namespace

std::vector<VariableId> VariableNumbering::number(const Policy& policy, bool is_static) {
  std::vector<VariableId> numbers;
  numbers.reserve(policy.variables.size());
  for (const NamedExpression& variable : policy.variables) {
    if (!can_be_shared(*variable.expression)) {
      numbers.push_back(kUnshared);
      continue;
    }
    VariableId& id = ids_[is_static ? 1 : 0][variable.expression->source()];
    if (id == kUnshared) id = ++last_;
    numbers.push_back(id);
  }
  return numbers;
}

const cel::Outcome* SharedVariables::evaluate(VariableId id, const kube::Kind& version,
                                              const cel::Program& program,
                                              std::span<const Value> slots) {
  if (kept_.empty()) {
    kept_ = {arena_.allocate_array<Kept*>(kMostOutcomes), kMostOutcomes};
    std::ranges::fill(kept_, nullptr);
  }
  Kept*& kept = kept_[id % kMostOutcomes];
  if (kept && kept->id == id && kept->version == &version) return &kept->outcome;
  if (is_full_) return nullptr;
  try {
    const cel::Outcome outcome = program.evaluate({slots, arena_});
    is_full_ = outcome.out_of_memory;
    if (!is_full_) kept = arena_.make<Kept>(id, &version, outcome);
  } catch (const ArenaExhausted&) {
    is_full_ = true;
  }
  return is_full_ ? nullptr : &kept->outcome;
}

}  // namespace usher::policy
