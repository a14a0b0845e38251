#include "document/value.h"

#include <gmock/gmock.h>

#include "document/builder.h"
#include "document/json_writer.h"

namespace usher {
namespace {

TEST(Value, FindsKeysInMapsOfEverySize) {
  for (const int size : {0, 1, 24, 25, 1000}) {
    Arena arena;
    std::vector<Entry> entries;
    std::vector<uint32_t> lines;
    // Each key comes twice, and the second wins.
    for (int i = 0; i < 2 * size; ++i) {
      entries.push_back({Value::string(arena, std::to_string(i % size)), Value::integer(i)});
      lines.push_back(i + 1);
    }
    const Value map = deep_copy(arena, Value::map(arena, entries, lines));
    ASSERT_EQ(map.size(), size);
    for (int i = 0; i < size; ++i) {
      EXPECT_EQ(map[std::to_string(i)].as_int(), size + i);
      EXPECT_EQ(map.line_of_child(i), size + i + 1);
    }
    EXPECT_EQ(map.find("absent"), nullptr);
  }
}

TEST(Value, TreatsOtherKindsAsEmpty) {
  const Value number = Value::integer(3);
  EXPECT_TRUE(number["a"]["b"].is_null());
  EXPECT_TRUE(number.items().empty());
  EXPECT_EQ(number.text(), "");
}

TEST(Value, ComparesMapsInAnyOrder) {
  Arena arena;
  const Value a = make_map(arena, {{"x", Value::integer(1)}, {"y", Value()}});
  const Value b = make_map(arena, {{"y", Value()}, {"x", Value::integer(1)}});
  EXPECT_TRUE(same_value(a, b));
  EXPECT_EQ(hash_value(a), hash_value(b));
  EXPECT_FALSE(same_value(a, with_field(arena, a, "x", Value::real(1))));
  EXPECT_EQ(to_json(b, {.sort_keys = true, .indent = 1}), "{\n \"x\": 1,\n \"y\": null\n}");
}

}  // namespace
}  // namespace usher
