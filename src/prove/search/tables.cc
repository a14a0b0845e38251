#include "prove/search/tables.h"

#include <set>

#include "prove/logic/evaluator.h"
#include "prove/search/candidates.h"

namespace usher::prove {
namespace {

class Tabulator {
 public:
  Tabulator(Terms& terms, bool is_thorough, const EditCandidates& edit)
      : terms_(terms), is_thorough_(is_thorough), edit_(edit) {}

  Tabulated run(Term formula) {
    find_tables(formula);
    for (auto& [leaf, use] : uses_) choose_domain(leaf, use);
    share_domains();
    std::vector<Term> parts = {rewrite(formula)};
    for (const auto& [leaf, use] : uses_) {
      std::vector<Term> ways;
      ways.reserve(use.domain.size());
      for (const Value value : use.domain) ways.push_back(has_value(leaf, value));
      parts.push_back(terms_.any(std::move(ways)));
    }
    result_.formula = terms_.all(std::move(parts));
    return std::move(result_);
  }

 private:
  static constexpr size_t kMostLeavesOfTable = 8;
  static constexpr size_t kMostRows = 4096;

  struct Reads {
    std::vector<Term> leaves;
    bool is_computable = true;  // From those leaves alone.
  };

  struct Use {
    std::vector<Term> own_tables;  // Those that read no other leaf.
    std::vector<Term> shared_tables;
    std::set<Term, ById> partners;  // The leaves that it is compared or combined with.
    std::vector<Value> domain;
  };

  const Reads& reads_of(Term term) {
    if (const auto known = reads_.find(term); known != reads_.end()) return known->second;
    Reads reads = {{}, !term->is_of_input && term->op != Op::kUnknown};
    if (term->is_leaf()) return reads_[term] = {{term}};
    for (const Term arg : term->args) {
      const Reads& more = reads_of(arg);
      for (const Term leaf : more.leaves) {
        if (reads.leaves.size() <= kMostLeavesOfTable && !contains(reads.leaves, leaf)) {
          reads.leaves.push_back(leaf);
        }
      }
      reads.is_computable &= more.is_computable && reads.leaves.size() <= kMostLeavesOfTable;
    }
    return reads_[term] = std::move(reads);
  }

  static bool is_for_solver(Term term) {
    return term->sort == Sort::kBool || term->sort == Sort::kInt;
  }

  void find_tables(Term term) {
    if (term->is_constant() || !visited_.insert(term).second) return;
    if (term->is_leaf()) {
      if (!is_for_solver(term)) uses_[term];
      return;
    }
    const Reads& reads = reads_of(term);
    const bool is_of_one_string = reads.leaves.size() == 1 && !is_for_solver(reads.leaves[0]);
    const bool is_arithmetic =
        term->op <= Op::kDivide && std::ranges::all_of(term->args, is_for_solver);
    const bool is_same_leaf =
        term->op == Op::kEqual && std::ranges::all_of(term->args, &TermNode::is_leaf);
    const bool is_table = is_for_solver(term) && reads.is_computable && term->free_variables == 0 &&
                          !is_same_leaf && (is_of_one_string || !is_arithmetic);
    if (is_table) tables_.insert(term);
    for (const Term leaf :
         is_table || (is_same_leaf && !is_arithmetic) ? reads.leaves : std::vector<Term>()) {
      Use& use = uses_[leaf];
      (reads.leaves.size() == 1 ? use.own_tables : use.shared_tables).push_back(term);
      for (const Term other : reads.leaves) {
        if (other != leaf && other->sort == leaf->sort) use.partners.insert(other);
      }
    }
    if (is_table) return;
    for (const Term arg : term->args) find_tables(arg);
  }

  // Of candidates that the leaf's own tables cannot tell apart, only the first few are kept.
  void choose_domain(Term leaf, Use& use) {
    std::vector<Term> readers = use.own_tables;
    readers.insert(readers.end(), use.shared_tables.begin(), use.shared_tables.end());
    std::vector<Value> candidates =
        candidates_for(terms_, leaf, readers, is_thorough_ && use.shared_tables.empty());
    edit_(leaf, candidates);
    const size_t most_alike = !is_for_solver(leaf) && use.shared_tables.empty() ? 1
                              : is_thorough_ || is_for_solver(leaf)             ? 12
                                                                                : 4;
    constexpr size_t kMostInDomain = 300;
    std::map<std::vector<int64_t>, size_t> alike;
    for (const Value candidate : candidates) {
      scratch_.reset();
      const Assignment assigned = {{leaf, candidate}};
      Evaluator evaluator(scratch_, &assigned);
      std::vector<int64_t> outcomes;
      outcomes.reserve(use.own_tables.size());
      for (const Term table : use.own_tables) outcomes.push_back(evaluator.value(table).as_int());
      if (alike[outcomes]++ < most_alike && use.domain.size() < kMostInDomain)
        use.domain.push_back(candidate);
    }
    result_.candidates[leaf] = std::move(candidates);
  }

  // Two leaves can be equal only if they have values in common.
  void share_domains() {
    constexpr size_t kMostShared = 40;
    std::map<Term, std::vector<Value>, ById> additions;
    for (const auto& [leaf, use] : uses_) {
      std::vector<Value>& values = additions[leaf];
      for (const Term partner : use.partners) {
        const std::vector<Value>& theirs = uses_.at(partner).domain;
        for (const Value value : std::span(theirs).first(std::min(theirs.size(), kMostShared))) {
          const auto is_it = [value](Value other) { return same_value(value, other); };
          if (value.size() > 0 && std::ranges::none_of(use.domain, is_it) &&
              std::ranges::none_of(values, is_it) && is_free_text(leaf)) {
            values.push_back(value);
          }
        }
      }
    }
    for (const auto& [leaf, values] : additions) {
      std::ranges::copy(values, std::back_inserter(uses_.at(leaf).domain));
    }
  }

  static bool is_free_text(Term leaf) {
    const kube::Schema* schema = leaf->op == Op::kKeyAt ? nullptr : (*leaf)[0]->shape.schema;
    return !schema || (schema->type != kube::SchemaType::kQuantity &&
                       schema->format == kube::SchemaFormat::kNone);
  }

  Term has_value(Term leaf, Value value) {
    if (leaf->sort == Sort::kBool) return value.is_true() ? leaf : terms_.negation(leaf);
    return terms_.equal(leaf, terms_.constant(value));
  }

  Term rewrite(Term term) {
    if (term->args.empty() || term->is_leaf()) return term;
    if (const auto known = rewritten_.find(term); known != rewritten_.end()) return known->second;
    Term changed = nullptr;
    if (tables_.contains(term)) {
      Assignment assigned;
      changed = table(term, reads_of(term).leaves, assigned, kMostRows);
    } else {
      std::vector<Term> args;
      for (const Term arg : term->args) args.push_back(rewrite(arg));
      changed = terms_.with_args(*term, args);
    }
    return rewritten_[term] = changed;
  }

  // Values that a table has no room for are ruled out.
  Term table(Term term, std::span<const Term> leaves, Assignment& assigned, size_t most_rows) {
    if (leaves.empty()) {
      scratch_.reset();
      return terms_.constant(Evaluator(scratch_, &assigned).value(term));
    }
    std::vector<Value>& domain = uses_.at(leaves[0]).domain;
    const auto room =
        static_cast<size_t>(std::pow(most_rows, 1.0 / static_cast<double>(leaves.size())));
    if (domain.size() > std::max<size_t>(room, 2)) domain.resize(std::max<size_t>(room, 2));
    std::map<Term, std::vector<Term>, ById> rows;
    for (const Value value : domain) {
      assigned[leaves[0]] = value;
      rows[table(term, leaves.subspan(1), assigned, most_rows / domain.size())].push_back(
          has_value(leaves[0], value));
    }
    Term whole = term->sort == Sort::kBool ? terms_.boolean(false) : terms_.integer(0);
    if (rows.size() == 1) return rows.begin()->first;
    for (auto& [outcome, values] : rows) {
      const Term is_row = terms_.any(std::move(values));
      whole = term->sort == Sort::kBool ? terms_.either(whole, terms_.both(is_row, outcome))
                                        : terms_.choice(is_row, outcome, whole);
    }
    return whole;
  }

  Terms& terms_;
  bool is_thorough_;
  const EditCandidates& edit_;
  Arena scratch_;
  std::unordered_map<Term, Reads> reads_;
  std::set<Term, ById> visited_;
  std::set<Term, ById> tables_;
  std::map<Term, Use, ById> uses_;
  std::unordered_map<Term, Term> rewritten_;
  Tabulated result_ = {};
};

}  // namespace

Tabulated tabulate(Terms& terms, Term bounded, bool is_thorough, const EditCandidates& edit) {
  return Tabulator(terms, is_thorough, edit).run(bounded);
}

}  // namespace usher::prove
