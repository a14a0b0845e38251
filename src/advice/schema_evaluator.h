#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "advice/fact.h"
#include "advice/scenario.h"

namespace usher::advice {

// What was learnt about one field selection, over all the scenarios that reach it.
struct FieldRead {
  // Whether the field can exist in at least one scenario.
  bool may_exist = false;
  // The kinds that have no such field, and the value that it was selected from.
  std::set<std::string_view> lacking_kinds;
  InputPart lacking_parent = {};
  std::string_view name;
  // Set instead for a call that would work only if objects had the types of their schemas.
  std::string typed_use_advice;
};

using FieldReads = std::map<Site, FieldRead>;

// A test of equality, order or membership.
struct Comparison {
  Site site;
  std::array<Fact, 2> sides;
};

// Evaluates a policy's expressions for one scenario, with schemas in place of objects. The kind and
// the operation are known, so code behind a guard such as `object.kind != 'Pod' ||` is reached only
// in the scenarios that would run it.
class SchemaEvaluator {
 public:
  SchemaEvaluator(const policy::Policy& policy, const Scenario& scenario,
                  const kube::Catalog& catalog, FieldReads& field_reads);

  Fact evaluate(const policy::Expression& expression);

  // False once a guard was met that could not be worked out.
  bool resolved_all_guards() const { return resolved_all_guards_; }
  // True if the policy is too large or too deeply nested to follow. The results are then
  // incomplete.
  bool gave_up() const { return steps_left_ < 0; }

  // The paths of all parts of the inputs that were read.
  const std::set<std::string>& paths_read() const { return paths_read_; }

  // The sub-expressions that were evaluated.
  const std::set<Site>& reached() const { return reached_; }

  // Of the expressions that were given to evaluate().
  const std::map<const policy::Expression*, Fact>& results() const { return results_; }
  // What each look-up finds.
  const std::map<Site, std::vector<InputPart>>& parts_read() const { return parts_read_; }
  // Those of them that fail on an object which lacks an optional field.
  const std::set<Site>& optional_reads() const { return optional_reads_; }
  const std::vector<Comparison>& comparisons() const { return comparisons_; }

  struct Supposition {
    std::span<const InputPart> absent;
    bool is_tested = false;       // An expression asked whether they are there.
    bool may_be_implied = false;  // It asked something else that may tell.
  };
  // From now on, all that holds these parts exists, and they do not.
  void suppose_absent(std::span<const InputPart> parts) { supposition_.absent = parts; }
  const Supposition& supposition() const { return supposition_; }

 private:
  Fact evaluate(const cel::Expr& expr);
  Fact evaluate_kind(const cel::Expr& expr);
  Fact input(const cel::Expr& identifier);
  Fact variable(std::string_view name);
  Fact select(const cel::Expr& expr, const Fact& operand, std::string_view name);
  Fact select_from_parts(const cel::Expr& expr, const Fact& operand, std::string_view name);
  std::optional<Fact> known_of_request(std::string_view path) const;
  Fact index(const cel::Expr& expr);
  Fact logic(const cel::Expr& expr);
  Fact conditional(const cel::Expr& expr);
  Fact list(const cel::Expr& expr);
  Fact call(const cel::Expr& expr);
  Fact macro(const cel::Expr& expr);
  Fact quantify_over_constants(const cel::Expr& expr, Value list);
  Fact as_guard(Fact fact);
  std::optional<Fact> select_supposed(const cel::Expr& expr, const Fact& operand,
                                      std::string_view name);
  bool holds_absent_part(const Fact& fact, bool directly) const;

  const policy::Policy& policy_;
  const Scenario& scenario_;
  const kube::Catalog& catalog_;
  FieldReads& field_reads_;
  Arena arena_;

  const policy::Expression* expression_ = nullptr;
  std::map<int, Fact> locals_;
  std::map<std::string_view, Fact> variables_;
  std::set<std::string> paths_read_;
  std::set<Site> reached_;
  std::map<const policy::Expression*, Fact> results_;
  std::map<Site, std::vector<InputPart>> parts_read_;
  std::set<Site> optional_reads_;
  std::vector<Comparison> comparisons_;
  Supposition supposition_;
  bool resolved_all_guards_ = true;
  int steps_left_ = 200'000;
  int depth_ = 0;
};

}  // namespace usher::advice
