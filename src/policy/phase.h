#pragma once

#include <cstdint>
#include <optional>

#include "cel/lazy_object.h"
#include "cel/trace.h"
#include "policy/inputs.h"
#include "policy/policy.h"

namespace usher::policy {

// Watches evaluation, at the price of slowing it. Calls nest, since variables are evaluated from
// within the expression that first reads them.
class Observer {
 public:
  virtual bool watches_variables() const { return true; }
  virtual cel::Tracer& begin(const Expression& expression) = 0;
  virtual void end(const Expression& expression, const cel::Outcome& outcome) = 0;

 protected:
  ~Observer() = default;
};

// One stage of one evaluation of a policy. Its expressions share a cost budget, and the values of
// the policy's variables, whose cost is charged to the budget and not to their reader.
class Phase final : private cel::LazyObject {
 public:
  static constexpr uint64_t kBudget = 10'000'000;
  static constexpr uint64_t kConditionsBudget = 2'500'000;

  Phase(const Policy& policy, const Slots& slots, uint64_t budget, Arena& arena,
        Observer* observer = nullptr);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

  // A value or an error; none if the budget has run out. Throws ArenaExhausted, which is usher's
  // limit and not the server's, so that no failurePolicy can excuse it.
  std::optional<Value> evaluate(const Expression& expression);

  uint64_t remaining_budget() const { return budget_; }

 private:
  std::optional<Value> find(Value key, Arena& arena) const override;
  std::optional<Value> find_field(size_t index, Value name, Arena& arena) const override;
  Value compute(size_t index) const override;
  Value run(const Expression& expression, Observer* observer) const;

  const Policy& policy_;
  Slots slots_;
  Arena& scratch_;
  Observer* observer_;
  mutable uint64_t budget_;
  mutable bool overspent_ = false;
  mutable bool out_of_memory_ = false;
};

// The memory that judging one object may take.
inline constexpr size_t kEvaluationMemory = size_t{256} << 20;

}  // namespace usher::policy
