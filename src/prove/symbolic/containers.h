#pragma once

#include "prove/symbolic/symbolic.h"

// Symbolic lists and maps. All of these may throw Untranslatable.
namespace usher::prove {

struct Found {
  Term is_present;
  Symbolic value;  // Counts only where it is present.
};

// What a key or an index finds. Where the result has no case, the look-up itself fails.
struct LookUp {
  Term succeeds;
  Found found;
};
LookUp look_up(Symbols& symbols, const Case& container, const Case& key);

// By a string, in a case that is a map.
Found find_key(Symbols& symbols, const Case& map, Term key);

// The elements of a list or a map; of a value, those of its cases that are either.
std::vector<Segment> segments_of(Symbols& symbols, const Case& container);
std::vector<Segment> segments_of(Symbols& symbols, const Symbolic& value);
Segment single_segment(Term guard, Symbolic item);

using ElementTest = std::function<Term(const Element&)>;
Term for_all(Symbols& symbols, std::span<const Segment> segments, const ElementTest& test);
Term for_some(Symbols& symbols, std::span<const Segment> segments, const ElementTest& test);
Term count_of(Symbols& symbols, std::span<const Segment> segments, const ElementTest& test);
Term size_of(Symbols& symbols, const Case& container);

// As one term of the sort kValue, to be the argument of an unknown function.
Term as_term(Symbols& symbols, const Case& value);
Term as_term(Symbols& symbols, const Symbolic& value);

// A function of CEL, such as "a + b", on such terms.
Term apply(Symbols& symbols, std::string_view source, std::span<const Term> args);

}  // namespace usher::prove
