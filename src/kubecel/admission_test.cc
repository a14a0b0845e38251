#include "kubecel/admission.h"

#include <gmock/gmock.h>

#include "cel/compile.h"
#include "cel/program.h"
#include "document/json_writer.h"
#include "kubecel/authorizer.h"

namespace usher::kubecel {
namespace {

cel::Compilation compile_with(std::string_view expression, const Declarations& declarations) {
  return cel::compile(expression, admission_environment(
                                      library_environment({}, ExpressionAge::kNew), declarations));
}

// Fails, with the question as its reason.
class EchoingAuthorizer final : public kube::Authorizer {
 public:
  kube::AccessDecision authorize(const kube::AccessRequest& request) const override {
    return {.reason = fmt::format("{} {} {}|{}|{}|{}|{}|{}|{}|{}", to_json(request.user),
                                  request.verb, request.path, request.group, request.resource,
                                  request.subresource, request.namespace_name, request.name,
                                  request.field_selector, request.label_selector),
            .error = "unreachable"};
  }
};

std::string ask_authorizer(std::string_view expression) {
  Arena arena;
  const EchoingAuthorizer authorizer;
  std::array<Value, kSlotCount> slots;
  slots[kAuthorizerSlot] = authorizer_value(arena, authorizer, Value::string("me"));
  slots[kRequestResourceSlot] = request_resource_value(arena, authorizer, {.resource = "pods"});
  const cel::Program program = *cel::Program::plan(compile_with(expression, {}).ast);
  return std::string(program.evaluate({slots, arena}).value.text());
}

TEST(AdmissionEnvironment, DeclaresOnlyWhatIsAskedFor) {
  EXPECT_FALSE(compile_with("params", {}));
  EXPECT_TRUE(compile_with("params", {.params = &cel::kDyn}));
  EXPECT_FALSE(compile_with("variables", {}));
  EXPECT_FALSE(compile_with("authorizer.requestResource", {.authorizer = false}));
  EXPECT_FALSE(compile_with("authorizer.requestResource", {.request_resource = false}));
}

TEST(AdmissionEnvironment, VariablesKeepOnlySimpleTypes) {
  Arena arena;
  const auto kept = [&](std::string_view expression) {
    return variable_type(&compile_with(expression, {}).ast->type(), arena).to_string();
  };
  EXPECT_EQ(kept("{'a': [1u]}"), "map(string, list(uint))");
  EXPECT_EQ(kept("[request.kind]"), "list(dyn)");
  EXPECT_EQ(kept("optional.of(1)"), "dyn");
  EXPECT_EQ(variable_type(nullptr, arena), cel::kDyn);
}

TEST(AuthorizerLibrary, PassesOnEveryPartOfTheQuestion) {
  EXPECT_EQ(ask_authorizer("authorizer.group('g').resource('r').subresource('s').namespace('ns')"
                           ".name('n').fieldSelector('f').labelSelector('l').check('v').reason()"),
            R"("me" v |g|r|s|ns|n|f|l)");
  EXPECT_EQ(ask_authorizer("authorizer.serviceAccount('a', 'b').path('/p').check('v').reason()"),
            R"({"username":"system:serviceaccount:a:b","groups":["system:serviceaccounts",)"
            R"("system:serviceaccounts:a"]} v /p|||||||)");
  EXPECT_EQ(ask_authorizer("authorizer.requestResource.check('v').reason()"), "null v ||pods|||||");
}

TEST(AuthorizerLibrary, ReportsTheAuthorizersFailure) {
  EXPECT_EQ(ask_authorizer("[authorizer.path('/').check('get')].map(d, "
                           "d.errored() && !d.allowed() ? d.error() : '')[0]"),
            "unreachable");
}

}  // namespace
}  // namespace usher::kubecel
