#include "cel/render.h"

#include <gmock/gmock.h>

#include "cel/testing.h"
#include "document/json_writer.h"

namespace usher::cel {
namespace {

constexpr std::string_view kEveryKind =
    "[dyn(null), dyn(1u), dyn(2.0), dyn(1.0 / 0.0), dyn(b'\\xff'), dyn(duration('90s')), "
    "dyn(timestamp(0)), dyn(int), dyn(optional.of({1: 'a'})), dyn(optional.none())]";

TEST(Render, WritesEveryKindAsCel) {
  EXPECT_EQ(test::text_of(kEveryKind),
            R"([null, 1u, 2.0, double("+Inf"), b"\xff", duration("1m30s"), )"
            R"(timestamp("1970-01-01T00:00:00Z"), int, optional.of({1: "a"}), optional.none()])");
}

TEST(Render, WritesEveryKindAsJson) {
  Arena arena;
  const Program program = test::must_plan(kEveryKind);
  EXPECT_EQ(to_json(to_json_value(program.evaluate({{}, arena}).value, arena)),
            R"([null,1,2,"Infinity","/w==","90s","1970-01-01T00:00:00Z","int",{"1":"a"},null])");
}

TEST(Render, CutsLongTextBetweenCodePoints) {
  EXPECT_EQ(to_text(Value::string("ééééé"), 6), "\"éé...");
  EXPECT_EQ(to_text(Value::string("\x1b[2J")), R"("\x1b[2J")");
  EXPECT_EQ(test::text_of("[x]" + test::repeated(".map(a, dyn([a, a]))", 60)).size(), 203U);
}

}  // namespace
}  // namespace usher::cel
