#include "document/parse.h"

#include <gmock/gmock.h>

#include "document/json_writer.h"
#include "document/path.h"

namespace usher {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Parser = Result<Value> (*)(Arena&, std::string_view, const ParseOptions&);

std::string reread(Parser parse, std::string_view text, const ParseOptions& options = {}) {
  Arena arena;
  const Result<Value> value = parse(arena, text, options);
  return value ? to_json(*value) : value.error().to_string();
}

std::vector<std::string> warnings_of(Parser parse, std::string_view text) {
  std::vector<Diagnostic> warnings;
  reread(parse, text, {.warnings = &warnings});
  std::vector<std::string> texts;
  texts.reserve(warnings.size());
  for (const Diagnostic& warning : warnings) texts.push_back(warning.to_string());
  return texts;
}

TEST(ParseJson, ReadsEveryKindOfValue) {
  for (const char* text : {R"({"a":[1,-2,0.5,true,false,null,"é\n"],"b":{}})", "[]", "7", "null",
                           R"("text")", "1e+21"}) {
    EXPECT_EQ(reread(parse_json, text), text);
  }
}

TEST(ParseJson, KeepsWholeDoublesUnlessAskedToReadAsKubectl) {
  Arena arena;
  EXPECT_TRUE(parse_json(arena, "4.0")->is_double());
  EXPECT_TRUE(parse_json(arena, "4.0", {.whole_doubles_as_ints = true})->is_int());
  EXPECT_TRUE(parse_json(arena, "9223372036854775808")->is_double());
  EXPECT_EQ(reread(parse_json, "[1e-999]"), "[0]");
}

TEST(ParseJson, MendsTextAsGoDoes) {
  EXPECT_EQ(reread(parse_json, "[\"\\ud800 \\udc00 \\ud83d\\ude00 \xFF \\\\ud800\"]"),
            "[\"\uFFFD \uFFFD \U0001F600 \uFFFD \\\\ud800\"]");
}

TEST(ParseJson, RefusesWhatIsNotJson) {
  for (const char* text :
       {"",        "{",         "[1,]",    "[1 2]",      R"({"a" 1})", R"({"a":1,})", "[01]",
        "[1.]",    "[tru]",     "[nulll]", "{} {}",      "[1]]",       "1,2",         R"(["\x"])",
        "[1e999]", R"({"a":})", "[,]",     R"({"a":1])", "[-]",        R"([1 "a"])",  R"({1:2})"}) {
    EXPECT_THAT(reread(parse_json, text), StartsWith("line 1: invalid JSON")) << text;
  }
  EXPECT_THAT(reread(parse_json, "{\n\"a\":\n\"b\n\"}"), StartsWith("line 3: "));
}

TEST(Parse, GivesTheLineOfEveryField) {
  const Path path = {"a", size_t{1}, "c"};
  Arena arena;
  EXPECT_EQ(line_at(*parse_json(arena, "{\n\"a\": [\n1,\n{\"b\": 1,\n\"c\": 2}]}"), path), 5);
  EXPECT_EQ(line_at(*parse_yaml(arena, "a:\n- 1\n- b: 1\n  c: 2\n", {.first_line = 11}), path), 14);
  EXPECT_EQ(line_at(*parse_yaml(arena, "a:\n- 1\n- b: 1\n"), path), 3);
}

TEST(Parse, LimitsNesting) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  for (const Parser parse : {parse_json, parse_yaml}) {
    EXPECT_EQ(reread(parse, nested(kMaxNesting)), nested(kMaxNesting));
    EXPECT_THAT(reread(parse, nested(kMaxNesting + 1)), HasSubstr("nested more than"));
  }
  const std::string through_alias =
      "a: &a " + nested(300) + "\nb: " + std::string(300, '[') + "*a" + std::string(300, ']');
  EXPECT_THAT(reread(parse_yaml, through_alias), HasSubstr("nested more than"));
}

TEST(Parse, ReportsDuplicateKeys) {
  for (const Parser parse : {parse_json, parse_yaml}) {
    const char* text = "{\"a\": 1,\n\"b\": 2,\n\"a\": 3}";
    EXPECT_EQ(reread(parse, text), R"({"a":3,"b":2})");
    EXPECT_THAT(warnings_of(parse, text), ElementsAre(StartsWith("line 3: duplicate key \"a\"")));
    EXPECT_EQ(reread(parse, text, {.refuse_duplicate_keys = true}),
              "line 3: duplicate key \"a\", first given on line 1");
  }
}

TEST(ParseYaml, ResolvesScalarsAsKubectlDoes) {
  EXPECT_EQ(
      reread(parse_yaml, "[y, No, OFF, yEs, tRUE, ~, Null, '1', 1.0, 0644, 0o17, 089, 0x_1F]"),
      R"([true,false,false,"yEs","tRUE",null,null,"1",1,420,15,89,31])");
  EXPECT_EQ(reread(parse_yaml, "[1_000, .5, 5., 1e3, 1e400, 1:30, 2024-01-15, inf, +, ., -.5e1]"),
            R"([1000,0.5,5,1000,"1e400","1:30","2024-01-15","inf","+",".",-5])");
  EXPECT_EQ(reread(parse_yaml, "{on: 1, 0x10: 2, 3.14159265358979: 3, !!binary aGk=: !!str 4}"),
            R"({"true":1,"16":2,"3.1415927":3,"hi":"4"})");
}

// As kubectl 1.34.3 answers; libyaml alone differs on each.
TEST(ParseYaml, HasKubectlsDialect) {
  EXPECT_EQ(reread(parse_yaml, R"(é: ["a\'b\\\'", "\'", '\'])"), R"({"é":["a'b\\'","'","\\"]})");
  EXPECT_EQ(reread(parse_yaml, "# é\r\n{a:, b: [it's:], c: d:}"),
            R"({"a:":null,"b":["it's:"],"c":"d:"})");
  EXPECT_THAT(reread(parse_yaml, "a:\n- [http://x/?a=1]"), StartsWith("line 2: invalid YAML"));
  EXPECT_EQ(reread(parse_yaml, "a: ['x?']\nb: x?"), R"({"a":["x?"],"b":"x?"})");
}

TEST(ParseYaml, MergesInTheOrderWritten) {
  const char* text = "a: &a {p: 1}\nb: {<<: *a, p: 2}\nc: {p: 3, <<: [*a, {p: 4}]}\n";
  EXPECT_EQ(reread(parse_yaml, text), R"({"a":{"p":1},"b":{"p":2},"c":{"p":1}})");
  EXPECT_THAT(warnings_of(parse_yaml, text), ElementsAre(StartsWith("line 3: the merge key")));
}

TEST(ParseYaml, WarnsOfTextAfterTheDocument) {
  EXPECT_THAT(warnings_of(parse_yaml, "a: 1\n...\nb: 2\n"), ElementsAre(StartsWith("line 3: ")));
  EXPECT_THAT(warnings_of(parse_yaml, " a: 1\nb: 2\n"), ElementsAre(StartsWith("line 2: ")));
  EXPECT_THAT(warnings_of(parse_yaml, "a: 1\n...\n# the end\n"), ElementsAre());
}

TEST(ParseYaml, RefusesAliasBombs) {
  std::string text = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(reread(parse_yaml, text), HasSubstr("excessive aliasing"));
  EXPECT_THAT(reread(parse_yaml, "&a [*a]"), HasSubstr("contains itself"));
}

TEST(ParseYaml, StopsAtTheArenasLimit) {
  Arena arena(1 << 20);
  EXPECT_THAT(parse_yaml(arena, std::string(2 << 20, 'x')).error().message, HasSubstr("1 MiB"));
}

}  // namespace
}  // namespace usher
