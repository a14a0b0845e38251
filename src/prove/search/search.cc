// The solver proposes, and the real chain decides. A model becomes a draft, the draft is mended
// until it is valid, and if that fails, what stood in the way is ruled out and the solver is asked
// again.

#include "prove/search/search.h"

#include <set>

#include "prove/search/tables.h"

namespace usher::prove {
namespace {

constexpr int kMostRounds = 12;

std::vector<Term> leaves_in_order(const Assignment& model) {
  std::vector<Term> leaves;
  for (const auto& [leaf, value] : model) leaves.push_back(leaf);
  std::ranges::sort(leaves, ById());
  return leaves;
}

// What each leaf is in a request that says as little as it can.
Assignment defaults_of(const Assignment& model, const Tabulated& tabulated) {
  Assignment defaults;
  for (const auto& [leaf, value] : model) {
    const bool is_filled = (*leaf)[0]->shape.is_filled;
    if (leaf->sort == Sort::kBool) {
      defaults[leaf] = Value::boolean(false);
    } else if (leaf->sort == Sort::kInt) {
      defaults[leaf] = Value::integer(is_filled && leaf->op != Op::kKind ? 1 : 0);
    } else {
      const std::vector<Value>& candidates = tabulated.candidates.at(leaf);
      defaults[leaf] = candidates.empty() ? value : candidates[0];
    }
  }
  return defaults;
}

void reset_needless_leaves(Term formula, const Assignment& defaults, Assignment& model) {
  Arena scratch;
  const auto holds = [&] {
    scratch.reset();
    return Evaluator(scratch, &model).holds(formula);
  };
  // It may not, if the solver chose the result of an unknown function.
  if (!holds()) return;
  for (const Term leaf : leaves_in_order(model)) {
    const Value before = std::exchange(model[leaf], defaults.at(leaf));
    if (!same_value(before, model[leaf]) && !holds()) model[leaf] = before;
  }
}

bool starts_with(const Path& path, std::span<const PathStep> start) {
  return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

// Without those that lie in an absent field, which say nothing of the request.
std::vector<Term> leaves_that_count(const Assignment& model) {
  std::vector<Term> leaves = leaves_in_order(model);
  for (const auto& [presence, value] : model) {
    if (presence->op != Op::kHas || value.is_true()) continue;
    const Path absent = path_of(presence, model);
    std::erase_if(leaves, [&, kept = presence](Term leaf) {
      return leaf != kept && starts_with(path_of(leaf, model), absent);
    });
  }
  return leaves;
}

// The places where the object that policies see is not what the model says.
std::vector<Path> places_undone(Term formula, const Assignment& model, Value seen) {
  std::vector<Path> places;
  Arena scratch;
  Assignment inputs;
  for_each_term(formula, [&](Term term) {
    if (term->op == Op::kInput && term->constant.text() == kObjectInput) inputs[term] = seen;
  });
  Assignment real = model;
  for (const Term leaf : seen.is_map() ? leaves_in_order(model) : std::vector<Term>()) {
    const Path path = path_of(leaf, model);
    const Value around = Evaluator(scratch, &inputs).value((*leaf)[0]);
    const bool is_of_further_entry =
        leaf->op == Op::kKeyAt || (leaf->op == Op::kSize && around.is_map());
    if (path[0] != PathStep(kObjectInput) || around.is_null() || is_of_further_entry) continue;
    real[leaf] = Evaluator(scratch, &inputs).value(leaf);
    if (same_value(real[leaf], model.at(leaf)) || Evaluator(scratch, &real).holds(formula))
      continue;
    places.push_back(path);
    break;
  }
  return places;
}

}  // namespace

bool Search::proves_impossible(Term formula) {
  Arena unused;
  return std::ranges::any_of(std::array{Strings::kOpaque, Strings::kExact}, [&](Strings strings) {
    return solver_.solve(formula, strings, false, unused).is_unsatisfiable();
  });
}

bool Search::proves_impossible_within(Term formula, Bounds bounds) {
  return solver_
      .solve(within_bounds(terms_, formula, bounds), Strings::kExact, true, terms_.arena())
      .is_unsatisfiable();
}

std::optional<Example> Search::find(Term formula, const Goal& goal, size_t effort) {
  const Term bounded = within_bounds(terms_, formula, kSearchBounds[effort]);
  if (bounded->is_false()) return std::nullopt;
  std::optional<Example> found = find_among_candidates(bounded, goal, effort > 0, {});
  if (found || effort == 0) return found;
  // The solver's own strings are seldom readable, so they come last.
  const Answer exact = solver_.solve(bounded, Strings::kExact, true, terms_.arena());
  return exact.is_satisfiable() ? find_among_candidates(bounded, goal, true, exact.model)
                                : std::nullopt;
}

void Search::edit_candidates(Term leaf, const Assignment& hints, std::vector<Value>& candidates) {
  if (const auto hint = hints.find(leaf); hint != hints.end() && leaf->sort == Sort::kString) {
    candidates.push_back(hint->second);
  }
  const auto erase_if = [&](const auto& is_impossible) {
    std::erase_if(candidates, [&](Value value) { return is_impossible(value.text()); });
  };
  if (leaf == request_.name || leaf == request_.namespace_name) {
    erase_if([](std::string_view text) { return text.empty(); });
  }
  const Term place = (*leaf)[0];
  if (place->op != Op::kInput || leaf->sort != Sort::kString) return;
  const kube::Kind& resource = *request_.scenario.resource;
  const std::string_view input = place->constant.text();
  if (input == kKindInput) {
    erase_if([&](std::string_view kind) {
      return kind.empty() || !is_upper(kind[0]) ||
             (resource.plural != Scenario::kOtherResource &&
              to_lower(kind) != to_lower(resource.kind));
    });
    candidates.insert(
        resource.plural == Scenario::kOtherResource ? candidates.begin() : candidates.end(),
        Value::string(resource.kind));
  } else if (input == kGroupInput) {
    erase_if([](std::string_view group) { return !contains(group, '.') || contains(group, '/'); });
    candidates.insert(candidates.begin(), Value::string(resource.group));
  } else if (input == kVersionInput) {
    erase_if([](std::string_view version) {
      return !version.starts_with('v') || contains(version, '/');
    });
    candidates.insert(candidates.begin(), Value::string(resource.version));
  }
}

// That the leaves at these places, and those beside them that the model has set, are not all again
// what they are.
Term Search::rule_out(const Assignment& model, const Assignment& defaults,
                      std::span<const Path> places) {
  const std::vector<Term> leaves = leaves_that_count(model);
  std::vector<Term> same;
  for (size_t climbed = 1; same.empty() && climbed < Terms::kMostDepth; ++climbed) {
    for (const Term leaf : leaves) {
      const Path path = path_of(leaf, model);
      const Value value = model.at(leaf);
      const bool is_set = !same_value(value, defaults.at(leaf));
      const auto is_near = [&](const Path& place) {
        const size_t kept = place.size() - std::min(place.size(), climbed);
        return starts_with(path, place) ||
               (is_set && starts_with(path, std::span(place).first(kept)));
      };
      if (!(places.empty() ? is_set : std::ranges::any_of(places, is_near))) continue;
      same.push_back(leaf->sort != Sort::kBool ? terms_.equal(leaf, terms_.constant(value))
                     : value.is_true()         ? leaf
                                               : terms_.negation(leaf));
    }
  }
  if (!places.empty()) last_undone_at_ = path_to_string(places[0]);
  return terms_.negation(terms_.all(std::move(same)));
}

std::optional<Example> Search::find_among_candidates(Term bounded, const Goal& goal,
                                                     bool is_thorough, const Assignment& hints) {
  const Scenario& scenario = request_.scenario;
  const Tabulated tabulated =
      tabulate(terms_, bounded, is_thorough,
               [&](Term leaf, std::vector<Value>& all) { edit_candidates(leaf, hints, all); });
  Term formula = tabulated.formula;
  for (int round = 0; round < (is_thorough ? kMostRounds : kMostRounds / 2); ++round) {
    Arena arena;
    Answer answer = solver_.solve(formula, Strings::kOpaque, true, arena);
    if (!answer.is_satisfiable()) break;
    Assignment& model = answer.model;
    std::vector<Alternatives> tried;
    for (const auto& [leaf, candidates] : tabulated.candidates) {
      if (!candidates.empty()) model.try_emplace(leaf, candidates[0]);
    }
    const Assignment defaults = defaults_of(model, tabulated);
    reset_needless_leaves(formula, defaults, model);
    tried.reserve(tabulated.candidates.size());
    for (const auto& [leaf, candidates] : tabulated.candidates) {
      tried.push_back({path_of(leaf, model), candidates});
    }

    const Mender mender(scenario, states_, goal, std::move(tried), arena);
    const Value first_draft = draft_from(scenario, model, arena);
    std::vector<Path> obstacles;
    std::optional<Value> draft = mender.make_meet_goal(first_draft);
    if (!draft) {
      obstacles = places_undone(formula, model, mender.as_policies_see_it(first_draft));
      if (!obstacles.empty()) draft = mender.prevent_default(first_draft, obstacles[0]);
    }
    if (draft) {
      const std::variant<Value, Path> valid = mender.make_valid(*draft);
      if (const Value* done = std::get_if<Value>(&valid))
        return mender.example_of(mender.make_small(*done));
      obstacles = {std::get<Path>(valid)};
    }
    formula = terms_.both(formula, rule_out(model, defaults, obstacles));
    solver_.check_time();
  }
  return std::nullopt;
}

std::string Search::describe_obstacle(Term formula) const {
  std::set<std::string_view> unknown;
  for_each_term(formula, [&](Term term) {
    if (term->op == Op::kCall) unknown.insert(term->function->source);
    if (term->op == Op::kUnknown) unknown.insert("an expression with no translation");
  });
  std::vector<std::string> reasons;
  if (!last_undone_at_.empty()) {
    reasons.push_back("defaults or validation undid each example, the last at " + last_undone_at_);
  }
  if (!unknown.empty()) reasons.push_back("the solver cannot see into " + join(unknown, ", "));
  return reasons.empty() ? "the solver found neither a proof nor a valid example"
                         : join(reasons, "; ");
}

}  // namespace usher::prove
