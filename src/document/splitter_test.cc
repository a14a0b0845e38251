#include "document/splitter.h"

#include <gmock/gmock.h>

#include "document/json_writer.h"

namespace usher {
namespace {

std::vector<std::string> split_all(ReadBytes read) {
  std::vector<std::string> found;
  DocumentSplitter splitter(std::move(read));
  for (auto next = splitter.next(); !next || *next; next = splitter.next()) {
    Arena arena;
    const Result<Value> value = next ? parse_document(arena, **next) : next.error();
    found.push_back(value ? fmt::format("{} {}", (*next)->first_line, to_json(*value))
                          : fmt::format("{} error", value.error().line));
  }
  return found;
}

// Also checks that the pieces in which the text arrives make no difference.
void expect_documents(std::string_view text, const std::vector<std::string>& expected) {
  EXPECT_EQ(split_all(read_from(text)), expected);
  EXPECT_EQ(split_all([read = read_from(text)](std::span<char> out) { return read(out.first(1)); }),
            expected);
}

TEST(DocumentSplitter, CutsYamlAtSeparators) {
  expect_documents("---\na: 1\n--- # two\r\n---\nb: |\n  x", {R"(2 {"a":1})", R"(5 {"b":"x\n"})"});
  expect_documents("a: 1\n--- b\nc: 2\n", {R"(1 {"a":1})", "2 error"});
  expect_documents("", {});
}

TEST(DocumentSplitter, CutsJsonAfterEachValue) {
  expect_documents(" {\"a\":\"}\\\"\"}{}\n\n{}\n", {R"(1 {"a":"}\""})", "1 {}", "3 {}"});
  expect_documents("{}\n{}\n---\n{}\n", {"1 {}", "2 {}", "3 error"});
}

// Text that arrives a byte at a time is never scanned in blocks.
TEST(DocumentSplitter, FindsTheEndOfJsonAtEveryPlaceInABlock) {
  for (size_t size = 0; size < 40; ++size) {
    const std::string pad(size, 'x');
    const std::string json =
        fmt::format(R"({{"{0}":["]}}",{{"b":"{0}\\"}},"\"]{0}",true,-1.5]}})", pad);
    expect_documents(fmt::format("{0}{0}\n{0}", json), {"1 " + json, "1 " + json, "2 " + json});
    expect_documents(fmt::format("{{\"{0}\": 'quoted }} in YAML', \"y\": 1}}", pad),
                     {fmt::format(R"(1 {{"{}":"quoted }} in YAML","y":1}})", pad)});
  }
}

TEST(DocumentSplitter, FallsBackFromJsonToYaml) {
  expect_documents("{\"a\": 1,}", {R"(1 {"a":1})"});
  expect_documents("{a: '}'}\n---\nb: 2\n", {R"(1 {"a":"}"})", R"(3 {"b":2})"});
  expect_documents("{}\n---\nb: 2\n", {"1 {}", "1 null", R"(3 {"b":2})"});
}

TEST(DocumentSplitter, FollowsByteOrderMarks) {
  using std::string_view_literals::operator""sv;
  expect_documents("\xEF\xBB\xBF{}", {"1 {}"});
  expect_documents("\xFF\xFE-\0 \0\x3D\xD8\x00\xDE"sv, {"1 [\"\U0001F600\"]"});
  expect_documents("\xFE\xFF\0-\0 \0\xE9"sv, {"1 [\"é\"]"});
}

TEST(DocumentSplitter, ReplacesEachBrokenSequenceOnce) {
  expect_documents("- a\xE2\x82z\xFC\xFC", {"1 [\"a\uFFFDz\uFFFD\uFFFD\"]"});
}

TEST(DocumentSplitter, GivesNoDocumentThatAReadErrorCutShort) {
  const auto failing = [read = read_from("a: 1\n")](std::span<char> out) -> Result<size_t> {
    const Result<size_t> count = read(out);
    return *count > 0 ? count : failure("Input/output error");
  };
  EXPECT_THAT(split_all(failing), testing::ElementsAre("0 error"));
}

}  // namespace
}  // namespace usher
