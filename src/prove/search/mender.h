#pragma once

#include <functional>
#include <vector>

#include "prove/search/draft.h"

namespace usher::prove {

// What an example must show. It is asked of drafts that the server would refuse too.
using Goal = std::function<bool(const Example&)>;

struct Alternatives {
  Path place;
  std::span<const Value> values;
};

// Changes drafts step by step, and asks the real chain after each step.
class Mender {
 public:
  // The first of the states says what is valid. `tried` has the candidates of the leaves.
  Mender(const Scenario& scenario, std::span<const State> states, const Goal& goal,
         std::vector<Alternatives> tried, Arena& arena)
      : scenario_(scenario),
        states_(states),
        goal_(goal),
        tried_(std::move(tried)),
        arena_(arena) {}

  Example example_of(Value draft) const;
  bool meets_goal(Value draft) const { return goal_(example_of(draft)); }

  // The draft, or one like it, that meets the goal. None if there is none at hand.
  std::optional<Value> make_meet_goal(Value draft) const;
  // Meets the goal with another field beside one that a default would fill, as a volume's source.
  std::optional<Value> prevent_default(Value draft, const Path& defaulted) const;

  // For a draft that meets the goal: one that is valid too, or else the place that cannot be
  // mended.
  std::variant<Value, Path> make_valid(Value draft) const;

  // For a valid one: without all that it can do without, and with usual values where any will do.
  Value make_small(Value draft) const;

  // The object as policies see it, after defaults and plugins; null if it gets no further.
  Value as_policies_see_it(Value draft) const;

 private:
  // Stops, and gives true, once this accepts a changed draft.
  using Accept = std::function<bool(Value changed)>;

  std::vector<Path> faults_of(Value draft) const;
  bool try_links(Value draft, const Path& fault, const Accept& accept) const;
  bool try_changes(Value draft, const Path& fault, const Accept& accept) const;
  bool try_neighbours(Value draft, const Path& fault, const Accept& accept) const;
  bool try_fields_of(Value draft, const Path& place, const Accept& accept) const;
  bool try_value(Value draft, const Path& place, std::optional<Value> value,
                 const Accept& accept) const;
  std::vector<Value> usual_values_at(const Path& place) const;
  void shrink(Value& draft, Path& place, const Accept& accept) const;

  const Scenario& scenario_;
  std::span<const State> states_;
  const Goal& goal_;
  std::vector<Alternatives> tried_;
  Arena& arena_;
};

}  // namespace usher::prove
