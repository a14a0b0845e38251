#pragma once

#include <cstddef>

#include "cel/ast.h"

namespace usher::cel {

// Watches a program that was planned for tracing. Calls of enter() and leave() nest, so the
// branches taken are those entered. Literal arguments, and what lies within a folded constant, are
// not reported. An evaluation that is cancelled just stops reporting.
class Tracer {
 public:
  virtual ~Tracer() = default;

  // A brief trace keeps what can explain a result. It may leave out the elements that all() and
  // exists() merely pass, the rounds of a search among constant strings, and the steps of a path
  // before its last.
  virtual bool is_brief() const { return false; }

  virtual void enter(const Expr& /*expr*/) {}
  virtual void leave(const Expr& /*expr*/, Value /*result*/) {}

  // A selection, index or has() looked for `key` in `container`. It comes just before the leave().
  virtual void look_up(const Expr& /*expr*/, Value /*container*/, Value /*key*/, bool /*found*/) {}

  // A macro turns to item or entry number `index` of `range`.
  virtual void iterate(const Expr& /*macro*/, Value /*range*/, size_t /*index*/) {}
};

}  // namespace usher::cel
