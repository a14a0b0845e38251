#include "prove/logic/solver.h"

#include <gtest/gtest.h>

#include <random>

#include "policy/reader.h"

namespace usher::prove {
namespace {

class SolverTest : public testing::Test {
 protected:
  Term text_input(std::string_view name) {
    return terms_.make(Op::kAsString, {terms_.input(name, &kube::kTextSchema)});
  }
  Answer solve(Term formula) {
    return solver_.solve(formula, Strings::kExact, true, terms_.arena());
  }

  policy::Libraries libraries_{{36}};
  Functions functions_{libraries_.for_stored};
  Terms terms_{functions_};
  Solver solver_{std::chrono::seconds(600)};
};

TEST_F(SolverTest, GivesBackStringsAndNumbers) {
  const Term text = text_input("text");
  const Term number = terms_.make(Op::kAsInt, {terms_.input("number", nullptr)});
  const std::string_view odd = "a\"b\\ (\n\xC3\xA9";
  const Answer answer = solve(terms_.both(
      terms_.equal(text, terms_.string(odd)),
      terms_.all(
          {terms_.equal(terms_.make(Op::kDivide, {number, terms_.integer(2)}), terms_.integer(-3)),
           terms_.less(number, terms_.integer(-6))})));
  ASSERT_TRUE(answer.is_satisfiable());
  EXPECT_EQ(answer.model.at(text).text(), odd);
  EXPECT_EQ(answer.model.at(number).as_int(), -7);
}

TEST_F(SolverTest, ReadsPatternsAsTheEvaluatorDoes) {
  std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const std::string_view source :
       {"", "^$", "a", "^a|b$", "(^|/)k{1,3}$", "^(?i)k+[^a/]?$", "^(a*b)*$", "a.b", "^(a|)k",
        "^(?s).{2,}$", "^[\\w/]{0,2}\\n", "(a|bk)+?/"}) {
    const Pattern& pattern = *functions_.pattern(source);
    ASSERT_TRUE(pattern.to_smt()) << source;
    std::vector<Term> verdicts;
    for (int i = 0; i < 25; ++i) {
      constexpr std::string_view kPieces[] = {"a", "b",  "k",       "K", "\xE2\x84\xAA",
                                              "/", "\n", "\xC3\xA9"};
      std::string text;
      for (size_t size = random() % 4; size > 0; --size)
        text += kPieces[random() % std::size(kPieces)];
      const Term input = text_input(std::to_string(i));
      const Term matches = terms_.matches(input, pattern);
      verdicts.push_back(terms_.both(terms_.equal(input, terms_.string(text)),
                                     pattern.matches(text) ? matches : terms_.negation(matches)));
    }
    EXPECT_TRUE(solve(terms_.all(verdicts)).is_satisfiable()) << source;
  }
}

TEST_F(SolverTest, HasNoTheoryOfSomePatterns) {
  for (const std::string_view source : {"a\\b", "(?m)^a", "a^b", "\\pL", "\xC3\xA9", "(^a)+"}) {
    EXPECT_FALSE(functions_.pattern(source)->to_smt()) << source;
  }
}

}  // namespace
}  // namespace usher::prove
