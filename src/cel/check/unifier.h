#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/arena.h"
#include "cel/type.h"

namespace usher::cel {

// Thrown when types grow so large that checking would not end in reasonable time or stack.
struct TooComplex {};

// Type variables and what they stand for. As in cel-go, dyn agrees with every type, and a variable
// that meets a more general type than its own is widened to it.
class Unifier {
 public:
  explicit Unifier(Arena& arena) : arena_(arena) {
    bindings_.reserve(64);
    trail_.reserve(8);
  }

  const Type& make(const Type& type) { return *arena_.make<Type>(type); }

  // Variables are numbered in order of creation, which shows in some of the server's errors.
  const Type& new_variable() { return variable(reserve_variables(1)); }
  // Returns the number of the first.
  size_t reserve_variables(size_t count);

  // The type with its parameters replaced by the variables from number `first` on.
  const Type& instantiate(const Type& type, size_t first);

  // Whether each pair can be made to agree. If not, nothing is changed.
  bool unify_all(std::span<const Type* const> as, std::span<const Type* const> bs);
  bool unify(const Type& a, const Type& b);

  // Of two types that agree.
  const Type& more_general(const Type& a, const Type& b);
  bool same(const Type& a, const Type& b);

  // The type with variables replaced by what they stand for. settle() makes the free ones dyn.
  const Type& resolve(const Type& type) { return substitute(type, false); }
  const Type& settle(const Type& type) { return substitute(type, true); }

  // Counts a unit of work against the limit.
  void spend();

 private:
  class Descent;

  const Type& variable(size_t number);
  const Type* bound_to(const Type& type) const;
  void bind(const Type& variable, const Type& type);
  bool agree(const Type& a, const Type& b);
  bool agree_with_variable(const Type& variable, const Type& type);
  bool occurs_in(const Type& variable, const Type& type);
  bool is_at_least_as_general(const Type& a, const Type& b);
  const Type& substitute(const Type& type, bool free_as_dyn);

  Arena& arena_;
  std::vector<const Type*> bindings_;                  // By number; null while free.
  std::vector<std::pair<size_t, const Type*>> trail_;  // Former bindings, for undoing.
  size_t work_ = 0;
  int depth_ = 0;
};

}  // namespace usher::cel
