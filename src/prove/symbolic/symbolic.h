#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cel/type.h"
#include "prove/logic/term.h"

// What an expression of CEL comes to for every request at once.
namespace usher::prove {

// A part of an expression that has no translation, and so becomes an unknown function.
struct Untranslatable {};

struct Case;
struct RecordField;
struct Segment;

// The cases exclude each other. Where none holds, the value is an error.
using Symbolic = std::vector<Case>;

struct Case {
  enum class Form : uint8_t {
    kPlain,   // `term` is an integer, a string, or a constant of any kind.
    kList,    // `term` is a list.
    kMap,     // `term` is a map.
    kOpaque,  // `term` is of no kind that JSON has, or else a double.
    kBuiltList,
    kRecord,
    kSome,  // An optional with a value.
  };

  bool is_constant() const { return form == Form::kPlain && term->is_constant(); }
  bool is(Sort sort) const { return form == Form::kPlain && term->sort == sort; }
  bool is(ValueKind kind) const { return is_constant() && term->constant.kind() == kind; }
  bool is_list() const {
    return form == Form::kList || form == Form::kBuiltList || is(ValueKind::kList);
  }
  bool is_map() const { return form == Form::kMap || form == Form::kRecord || is(ValueKind::kMap); }
  bool is_none() const { return is(ValueKind::kOptional); }
  bool is_optional() const { return form == Form::kSome || is_none(); }

  Term guard;
  Form form = Form::kPlain;
  Term term = nullptr;
  const cel::Type* type = nullptr;  // Of an opaque value; null if it is not known.
  // An optional that a path found in a container. The path's next step does not look into it.
  bool is_stored = false;
  // The guards within these count only where this case holds.
  std::shared_ptr<const std::vector<Segment>> segments = {};
  std::shared_ptr<const std::vector<RecordField>> fields = {};
  std::shared_ptr<const Symbolic> content = {};
};

// One item of a list, or one entry of a map.
struct Element {
  Term condition;  // That it is there.
  Symbolic item;   // Of a map: its key.
  // What a loop with two variables gets beside that: a list's index, or a map's value.
  std::optional<Symbolic> other = {};
  bool is_entry = false;
};

// A stretch of a list or map: one element, or one for each index or key of `range`.
struct Segment {
  Term guard;
  Term range;  // May be null.
  Sort variable_sort;
  std::function<Element(Term variable)> at;
};

struct RecordField {
  std::string_view name;
  Term is_present;
  Symbolic value;
};

// Makes and combines symbolic values.
class Symbols {
 public:
  explicit Symbols(Terms& of_terms) : terms(of_terms) {}

  Symbolic constant(Value value);
  Symbolic of(Term term);  // A boolean, an integer or a string.
  Symbolic boolean(Term is_true, Term is_false);
  Symbolic some(Symbolic content);
  Symbolic built_list(std::vector<Segment> segments);
  Symbolic record(std::vector<RecordField> fields);
  // A value by its shape, or by the type that a function gives. Null stands for any type.
  Symbolic read(Term value);
  Symbolic read_result(Term value, const cel::Type* type);

  // Adds the cases of `more`, where `guard` holds.
  void add(Symbolic& to, Term guard, const Symbolic& more);
  Symbolic guarded(Term guard, const Symbolic& value);
  Symbolic choice(Term condition, const Symbolic& then, const Symbolic& otherwise);
  Symbolic for_each(const Symbolic& value, const std::function<Symbolic(const Case&)>& change);

  Term where(const Symbolic& value, const std::function<bool(const Case&)>& holds);
  Term is_true(const Symbolic& value);
  Term is_false(const Symbolic& value);
  Term is_bool(const Symbolic& value) { return terms.either(is_true(value), is_false(value)); }
  Term is_defined(const Symbolic& value);

  // Calls `body` with a variable that no enclosing loop has, and gives what that gives.
  template <typename Body>
  auto within_loop(Sort sort, const Body& body) {
    const Deeper deeper(depth_, depth_ + 1);
    return body(terms.variable(depth_ - 1, sort));
  }
  // For what depends on no loop, so that its terms are the same wherever it is first needed.
  template <typename Body>
  auto outside_loops(const Body& body) {
    const Deeper outside(depth_, 0);
    return body();
  }

  Terms& terms;
  // Places of the request that always hold these values, such as `object.kind`.
  std::unordered_map<Term, Symbolic> known;

 private:
  class Deeper {
   public:
    Deeper(int& depth, int new_depth) : depth_(depth), before_(std::exchange(depth, new_depth)) {}
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { depth_ = before_; }

   private:
    int& depth_;
    int before_;
  };

  Symbolic read_as(Term value, ValueKind kind);
  Symbolic read_any_of(Term value, std::initializer_list<ValueKind> kinds);
  Term has_kind(Term value, ValueKind kind);

  int depth_ = 0;
  size_t steps_ = 0;
};

}  // namespace usher::prove
