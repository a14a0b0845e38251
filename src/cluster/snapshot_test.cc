#include "cluster/snapshot.h"

#include "cluster/gather.h"
#include "cluster/test_support.h"

namespace usher::cluster::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SnapshotTest : public ::testing::Test {
 protected:
  SnapshotTest() { api_->on("/version", R"({"minor":"33+"})"); }

  void install(std::string_view yaml) {
    const std::vector<Document> documents = input_of(yaml).documents;
    for (const Resource& resource : policy_resources()) {
      std::vector<std::string> items;
      for (const Document& document : documents) {
        if (document.kind() == resource.kind) items.push_back(document.to_json());
      }
      api_->on(resource.path(), list_of(items));
    }
  }

  Snapshot take() const {
    return *take_snapshot(Client(FakeApi::connection(), api_->factory()), SecretData::kLeftOut);
  }

  static std::vector<std::string> places(const Snapshot& snapshot, std::string_view kind) {
    std::vector<std::string> found;
    for (const Document& document : snapshot.documents) {
      if (document.kind() == kind) found.push_back(document.file());
    }
    return found;
  }

  const std::shared_ptr<FakeApi> api_ = std::make_shared<FakeApi>();
};

TEST_F(SnapshotTest, TakesOnceAndInOrderTheParametersThatBindingsCouldChoose) {
  const std::string spec = "paramKind: {apiVersion: v1, kind: ConfigMap}";
  install(bound_policy("p", spec, "paramRef: {name: a}") +
          bound_policy("q", spec, "paramRef: {namespace: x, selector: {}}"));
  api_->on("/api/v1", resources_of({{"configmaps", "ConfigMap"}}));
  api_->on("/api/v1/configmaps",
           list_of({named("a", "y"), named("b", "y"), named("b", "x"), named("a", "x")}));
  const Snapshot snapshot = take();
  EXPECT_EQ(snapshot.kubernetes_minor, 33);
  EXPECT_THAT(places(snapshot, "ConfigMap"),
              ElementsAre("namespaces/x/configmaps/a", "namespaces/x/configmaps/b",
                          "namespaces/y/configmaps/a"));
}

TEST_F(SnapshotTest, TakesTheRangesOfServicesFromAReleaseThatServesThem) {
  api_->on("/apis/networking.k8s.io/v1/servicecidrs", list_of({named("kubernetes", "")}));
  EXPECT_THAT(places(take(), "ServiceCIDR"), ElementsAre("servicecidrs/kubernetes"));
  api_->replace("/version", R"({"minor":"32"})");
  EXPECT_THAT(places(take(), "ServiceCIDR"), ElementsAre());
}

TEST_F(SnapshotTest, AQuotaIsTheSameWhateverIsUsed) {
  const auto quota_when_used = [&](int pods) {
    api_->on(
        "/api/v1/resourcequotas",
        list_of({fmt::format(R"({{"metadata":{{"name":"q","namespace":"x","resourceVersion":"{0}"}},
                 "spec":{{"hard":{{"pods":"9"}}}},"status":{{"used":{{"pods":"{0}"}}}}}})",
                             pods)}));
    return take().documents.back().to_json();
  };
  EXPECT_THAT(quota_when_used(1), HasSubstr(R"("hard":{"pods":"9"})"));
  EXPECT_EQ(quota_when_used(1), quota_when_used(2));
}

TEST_F(SnapshotTest, ACrdFromBeforeSchemasStillMakesAState) {
  const std::string spec = R"("spec":{"group":"example.com","scope":"Cluster",
      "names":{"kind":"Old","plural":"olds"},"preserveUnknownFields":true,
      "versions":[{"name":"v1","served":true,"storage":true}]})";
  const std::string status = R"(,"status":{"conditions":[{"type":"Established","status":"True"}]})";
  api_->on(crd_resource().path(), list_of({named("olds.example.com", "", spec + status),
                                           named("clashes.example.com", "", spec)}));
  const Snapshot snapshot = take();
  EXPECT_THAT(places(snapshot, "CustomResourceDefinition"),
              ElementsAre("customresourcedefinitions/olds.example.com"));
  EXPECT_THAT(snapshot.notices.at(0).message, HasSubstr("no structural schema"));
  EXPECT_TRUE(state_of({snapshot.documents}).has_rules());
}

}  // namespace
}  // namespace usher::cluster::testing
