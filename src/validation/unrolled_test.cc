#include "validation/unrolled.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "document/builder.h"
#include "document/json_writer.h"
#include "kube/api/catalog.h"
#include "kube/cluster.h"
#include "policy/reader.h"

namespace usher::validation {
namespace {

bool is_odd(const Field& field) { return field.size() % 2 == 1; }

void forbid_if_true(const Field& field) {
  if (field.is_true()) field.forbidden("by a function");
}

constexpr Rule kItem[] = {
    {"a", required, dns_label, unique},
    {"b", if_set, between(1, 5), warn("in range"), invalid("after a warning")},
    {"c", at("a"), present, max_bytes(1)},
};

// Every kind of step, before and after others.
constexpr Rule kEveryStep[] = {
    {"a", each, kItem, invalid("after a table")},
    {"a", forbid_if_true, if_filled, max_items(2)},
    {"a", if_unset, where("b"), forbidden("beside b")},
    {"b", if_empty, where_not("c", "x y"), unnamed, required},
    {"b", if_is("x"), shown_as("other"), one_of("y")},
    {"b", if_is_not("x"), when(is_odd), shown_at("far.away"), must(is_odd, "never")},
    {"c", each_key, unless(is_odd), label_value},
    {"c", each_value, must(is_odd, "is even"), forbidden("is odd")},
    {"c", on_update, immutable},
    {"c", on_update, if_changed, warn("changed")},
    {"", on_create, since(30), at("a"), at("b"), required},
    {"b", gate("EnvFiles"), non_negative},
    {"b", no_gate("EnvFiles"), present},
    {"c", at("a"), as_struct("A B"), if_set, invalid("as a struct")},
};

constexpr Rule kNested[] = {{"", kEveryStep}, {"c", if_set, kEveryStep}};

class RandomValues {
 public:
  explicit RandomValues(Arena& arena) : arena_(arena) {}

  Value map(int depth) {
    MapBuilder fields(arena_);
    for (const char* name : {"a", "b", "c", "-?"}) {
      if (random_() % 4 != 0) fields.add(name, any(depth - 1));
    }
    return fields.build();
  }

 private:
  Value any(int depth) {
    switch (random_() % (depth > 0 ? 6 : 3)) {
      case 0:
        return Value::string(std::array{"", "x", "y", "No"}[random_() % 4]);
      case 1:
        return Value::integer(static_cast<int64_t>(random_() % 9) - 1);
      case 2:
        return Value::boolean(random_() % 2 == 0);
      case 3:
        return make_list(arena_, {map(depth), map(depth), map(depth)});
      default:
        return map(depth);
    }
  }

  Arena& arena_;
  std::mt19937 random_{15};
};

// No step reads the cluster.
class NoCluster final : public kube::Cluster {
  Value find_namespace(std::string_view /*name*/, Arena& /*arena*/) const override { return {}; }
  const kube::ClusterObjects& objects() const override { throw std::logic_error("no objects"); }
  const kube::Authorizer& authorizer() const override { throw std::logic_error("no authorizer"); }
};

// The faults, then the warnings.
std::vector<std::string> findings_of(const Step& step, Value object, Value old, Arena& arena) {
  static const policy::Libraries libraries({});
  kube::AdmissionRequest request =
      kube::creation_of(*kube::find_built_in_kind("v1", "Pod"), object, "default");
  request.old_object = old;
  if (!old.is_null()) request.verb = kube::Verb::kUpdate;
  const NoCluster cluster;
  kube::Reply reply;
  Run run = {request, object, object, cluster, libraries, arena, reply};
  Field(run).check(step);
  std::vector<std::string> findings;
  for (const kube::FieldError& error : run.errors.all()) findings.push_back(error.to_string());
  findings.insert(findings.end(), reply.warnings.begin(), reply.warnings.end());
  return findings;
}

TEST(Unrolled, ATableFindsWhatItDoesWhenInterpreted) {
  Arena arena;
  RandomValues values(arena);
  std::set<std::string> distinct;
  for (int round = 0; round < 500; ++round) {
    const Value object = values.map(3);
    const Value old = round % 2 == 0 ? Value() : values.map(3);
    const std::vector<std::string> expected = findings_of(kNested, object, old, arena);
    ASSERT_EQ(findings_of(unrolled<kNested>, object, old, arena), expected) << to_json(object);
    distinct.insert(expected.begin(), expected.end());
  }
  EXPECT_GT(distinct.size(), 200);
}

}  // namespace
}  // namespace usher::validation
