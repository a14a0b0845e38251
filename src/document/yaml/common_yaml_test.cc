#include "document/yaml/common_yaml.h"

#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "document/json_writer.h"

namespace usher {
namespace {

constexpr std::string_view kCommonDocuments[] = {
    "# head\na: 1\nb:\n  c: [x, 'y''s', \"z\\'\\n\\\"\"]  # note\n\n  d: {e: f, \"g\":2.0,}\n",
    "- a\n-\n- - b\n  - c: ~\n    d:\n    - no\n-\n  e: f#g\n- -1\n",
    "a:\n- b: http://c:80/d\n  e : 0x1F\nf:\ng: [\n  1, # one\n  {h:\n i}\n]\n",
    "a: |\n  one\n\n    two\n  # three\n\nb: >-\n\n  x\n  y\n\n  z\n   w\n  v\nc: |+ # all\n k\n\n",
    "- >\n  caf\xC3\xA9\n \n# end\n- |-\n- 'a': \"b\"\n",
    "{a: [b c, d:e, 1e3]}\n"};

void describe_with_lines(Value value, std::string& out) {
  if (!value.is_list() && !value.is_map()) {
    out += (value.is_double() ? "double " : "") + to_json(value);
    return;
  }
  out += value.is_map() ? '{' : '[';
  for (size_t i = 0; i < value.size(); ++i) {
    out += fmt::format(" {}:", value.line_of_child(i));
    if (value.is_map()) out += to_json(value.entries()[i].key);
    describe_with_lines(value.is_map() ? value.entries()[i].value : value.items()[i], out);
  }
  out += ')';
}

// Whether the quick reader took the text.
bool expect_readers_to_agree(const std::string& text) {
  Arena arena;
  const std::optional<Value> common = parse_common_yaml(arena, text, 3);
  if (!common) return false;
  std::vector<Diagnostic> warnings;
  const Result<Value> any = parse_any_yaml(arena, text, {.first_line = 3, .warnings = &warnings});
  std::string got;
  std::string wanted = any ? "" : any.error().message;
  describe_with_lines(*common, got);
  if (any) describe_with_lines(*any, wanted);
  EXPECT_EQ(got, wanted) << text;
  EXPECT_TRUE(warnings.empty()) << text;
  return true;
}

TEST(CommonYaml, TakesTheLineEndsOfWindows) {
  for (const std::string_view text : kCommonDocuments) {
    const std::string with_crlf = join(split(text, '\n'), "\r\n");
    EXPECT_TRUE(expect_readers_to_agree(with_crlf)) << text;
  }
}

TEST(CommonYaml, TakesWhatManifestsAreWrittenIn) {
  for (const std::string_view text : kCommonDocuments) {
    EXPECT_TRUE(expect_readers_to_agree(std::string(text))) << text;
  }
}

TEST(CommonYaml, LeavesTheRestToLibyaml) {
  const std::string long_key = std::string(1100, 'k') + ": 1\n";
  for (const char* text :
       {"a: &x 1\n", "a: !!str 1\n", "<<: {a: 1}\n", "a: 1\na: 2\n", "a: b\n  c\n", "a: 'b\n c'\n",
        "1: a\n", "a: .inf\n", "a: [b?]\n", "a: [b:]\n", "a:\tb\n", "a: b\rc: d\n", "a: b",
        "a: b: c\n", "a: 1\n...\n", "a: |2\n   b\n", "a: b\xE2\x80\xA8\n", "text\n",
        long_key.c_str()}) {
    Arena arena;
    EXPECT_FALSE(parse_common_yaml(arena, text, 1)) << text;
  }
}

TEST(CommonYaml, AgreesWithLibyamlOnMangledDocuments) {
  constexpr std::string_view kPieces[] = {
      " ", "  ", "\n", "\n  ", "\n\n", "- ",  "-",  ": ", ":", ":\n", "#",      " #",
      ",", "[",  "]",  "{",    "}",    "'",   "\"", "\\", "|", ">",   "+",      "|\n",
      "?", "a",  "1",  "null", "...",  "---", "<<", "&",  "*", "%",   "k: v\n", "\xC3\xA9"};
  std::mt19937 random(8);
  size_t taken = 0;
  for (int round = 0; round < 20'000 && !HasFailure(); ++round) {
    std::string text(kCommonDocuments[random() % std::size(kCommonDocuments)]);
    for (size_t edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % text.size();
      const size_t cut = random() % 3;
      text.replace(at, cut, random() % 4 == 0 ? "" : kPieces[random() % std::size(kPieces)]);
    }
    taken += expect_readers_to_agree(text) ? 1 : 0;
  }
  EXPECT_GT(taken, 2'000);
}

}  // namespace
}  // namespace usher
