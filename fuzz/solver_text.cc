// A pattern on its way to the solver, and the solver's answer on its way back.

#include "base/limit.h"
#include "policy/reader.h"
#include "prove/logic/query.h"
#include "support.h"

namespace usher::fuzz {

void try_input(std::string_view input) {
  using namespace prove;
  static const policy::Libraries libraries({36});
  Functions functions(libraries.for_stored);
  Terms terms(functions);
  const auto [source, answer] = halves(input);
  const Term text = terms.make(Op::kAsString, {terms.input("text", &kube::kTextSchema)});
  const Term number = terms.make(Op::kAsInt, {terms.input("number", nullptr)});
  try {
    const Pattern* pattern = functions.pattern(source);
    if (!pattern) return;
    require(pattern->samples().size() <= 24, "a pattern has few samples");
    const Term formula =
        terms.both(terms.matches(text, *pattern), terms.less(number, terms.integer(1)));
    for (const Strings strings : {Strings::kOpaque, Strings::kExact}) {
      const Query query(formula, strings, true);
      require(std::ranges::count(query.text(), '(') == std::ranges::count(query.text(), ')'),
              "a question's brackets pair up");
      const std::optional<Assignment> model = query.read_model(answer, terms.arena());
      require(!model || model->at(number).is_int(), "a model has a number for an integer");
    }
  } catch (const LimitExceeded&) {
    return;
  }
}

}  // namespace usher::fuzz
