#include "suite/suite.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "document/json_writer.h"
#include "kubecel/version.h"
#include "suite/patch.h"

namespace usher::suite {
namespace {

// A value of the suite, and where it stands.
struct SuiteField {
  Value value;
  Path path;

  SuiteField child(PathStep step, Value inner) const {
    SuiteField field = {inner, path};
    field.path.push_back(step);
    return field;
  }
  SuiteField operator[](const char* key) const { return child(key, value[key]); }
  explicit operator bool() const { return !value.is_null(); }
};

// Keeps the first error and goes on with empty values, so that callers need not check each step.
class SuiteReader {
 public:
  SuiteReader(const Manifest& manifest, const LoadDocuments& load)
      : manifest_(manifest), load_(load) {}

  Result<Suite> read(const StateInput& cluster) {
    const SuiteField root = {manifest_.value(), {}};
    if (!manifest_.warnings().empty()) return manifest_.warnings()[0];
    check_keys(root, kSuiteKeys, "a suite");
    Suite suite = {manifest_.file(), cluster, {}};
    suite.cluster.documents.clear();
    if (root["policies"]) suite.cluster.documents = documents(root["policies"]);
    suite.cluster.bind_all = flag(root["bindAll"], cluster.bind_all);
    suite.cluster.plain_namespaces = true;  // A suite defines all labels that matter to it.
    suite.cluster.typed = flag(root["typed"], cluster.typed);
    if (const SuiteField node = root["kubernetesVersion"]) {
      const Result<kubecel::Version> version = kubecel::Version::parse(text(node));
      if (version) suite.cluster.kubernetes_minor = version->minor;
      if (!version) fail(node, version.error().message);
    }
    for (const SuiteField& node : items(required(root, "cases"))) {
      suite.cases.push_back(read_case(node, cluster));
    }
    if (suite.needs_policies()) required(root, "policies");
    if (suite.cases.empty()) fail(root["cases"], "the suite has no case");
    if (fault_) return *fault_;
    return suite;
  }

 private:
  Case read_case(const SuiteField& node, const StateInput& cluster) {
    check_keys(node, kCaseKeys, "a case");
    Case read = {.name = text(required(node, "name")), .line = manifest_.line_of(node.path)};
    read.request = read_request(node);
    if (read.request.default_namespace.empty()) {
      read.request.default_namespace = cluster.default_namespace;
    }
    read.objects = patched(documents(required(node, "object")), node["patch"]);
    read_old_object(node, read.request);
    if (node["state"]) read.state = documents(node["state"]);
    read.expect = static_cast<Expectation>(choice(required(node, "expect"), kExpectationNames));
    read.policy = text(node["policy"]);
    if (node["policy"] && read.expect == Expectation::kRefuse)
      fail(node["policy"], "no policy has a part in refuse");
    read.message = text(node["message"]);
    if (node["message"] &&
        (read.expect == Expectation::kAllow || read.expect == Expectation::kSkip)) {
      fail(node["message"], "a message goes with deny, warn, error or refuse");
    }
    const SuiteField annotations = node["auditAnnotations"];
    if (annotations && !annotations.value.is_map()) {
      fail(annotations, "auditAnnotations must be a map");
    }
    for (const auto& [key, value] : annotations.value.entries()) {
      const SuiteField annotation = annotations.child(key.text(), value);
      read.audit_annotations.emplace_back(
          key.text(), annotation ? std::optional(text(annotation)) : std::nullopt);
    }
    read.mutated = read_mutated(node, read);
    return read;
  }

  std::optional<ExpectedObject> read_mutated(const SuiteField& node, const Case& test) {
    const bool is_whole = static_cast<bool>(node["mutatedExactly"]);
    const SuiteField source = node[is_whole ? "mutatedExactly" : "mutated"];
    if (!source) return std::nullopt;
    if (is_whole && node["mutated"]) fail(source, "give mutated or mutatedExactly, not both");
    if (test.expect == Expectation::kDeny || test.expect == Expectation::kRefuse ||
        test.request.operation == Operation::kDelete) {
      fail(source, "only an object that is admitted and stored has a mutated form");
    }
    const std::vector<Document> found = documents(source);
    if (found.size() == 1 && manifest_of(found[0])->value().size() > 0) {
      return ExpectedObject{found[0], is_whole};
    }
    fail_type(source, "one object, with at least one field");
    return std::nullopt;
  }

  Request read_request(const SuiteField& node) {
    constexpr std::string_view kOperations[] = {"CREATE", "UPDATE", "DELETE"};
    Request request = {.subresource = text(node["subresource"]),
                       .dry_run = flag(node["dryRun"], false),
                       .default_namespace = text(node["namespace"]),
                       .judge_pods = flag(node["pods"], true),
                       .cluster = text(node["cluster"])};
    if (node["operation"]) {
      request.operation = static_cast<Operation>(choice(node["operation"], kOperations));
    } else if (node["oldObject"] || node["oldPatch"] || node["subresource"]) {
      request.operation = Operation::kUpdate;
    }
    if (const SuiteField user = node["user"]; user.value.is_map()) {
      check_keys(user, kUserKeys, "a user");
      if (user["username"]) request.user.name = text(user["username"]);
      request.user.uid = text(user["uid"]);
      for (const SuiteField& group : items(user["groups"]))
        request.user.groups.push_back(text(group));
      request.user.extra = read_extra(user["extra"]);
    } else if (user) {
      request.user.name = text(user);
    }
    return request;
  }

  std::map<std::string, std::vector<std::string>> read_extra(const SuiteField& node) {
    if (node && !node.value.is_map()) fail_type(node, "a map of lists");
    std::map<std::string, std::vector<std::string>> extra;
    for (const auto& [key, list] : node.value.entries()) {
      std::vector<std::string>& values = extra[std::string(key.text())];
      for (const SuiteField& value : items(node.child(key.text(), list)))
        values.push_back(text(value));
    }
    return extra;
  }

  // With no oldObject of its own, an UPDATE starts from the object before its patch.
  void read_old_object(const SuiteField& node, Request& request) {
    const bool is_given = node["oldObject"] || node["oldPatch"];
    if (request.operation != Operation::kUpdate) {
      if (is_given || node["subresource"]) {
        fail(
            node["operation"],
            "only an UPDATE has an old object or a subresource; what a DELETE removes is `object`");
      }
      return;
    }
    const SuiteField source = node[node["oldObject"] ? "oldObject" : "object"];
    const std::vector<Document> old = patched(documents(source), node["oldPatch"]);
    if (old.size() == 1) request.old_object = old[0];
    if (old.size() != 1) fail(source, "an UPDATE needs one old object");
  }

  // A path, an object written in place, or a list of these.
  std::vector<Document> documents(const SuiteField& node) {
    std::vector<Document> found;
    for (const SuiteField& source : node.value.is_list() ? items(node) : std::vector{node}) {
      if (source.value.is_map()) {
        found.push_back(document_of(
            make_manifest(source.value, manifest_.file(), manifest_.line_of(source.path))));
        continue;
      }
      const std::string relative = text(source);
      if (relative.empty()) fail(source, "expected a path or an object");
      if (fault_) break;
      std::string path =
          (std::filesystem::path(manifest_.file()).parent_path() / relative).lexically_normal();
      // "-" would mean standard input.
      const Result<std::vector<Document>> loaded = load_(path == "-" ? "./-" : path);
      if (loaded) found.insert(found.end(), loaded->begin(), loaded->end());
      if (!loaded) fail(source, loaded.error().to_string());
    }
    if (found.empty()) fail(node, "the list is empty");
    return found;
  }

  std::vector<Document> patched(std::vector<Document> objects, const SuiteField& patch) {
    if (!patch) return objects;
    for (Document& object : objects) {
      Arena arena;
      const Result<Value> result = apply_patch(arena, manifest_of(object)->value(), patch.value);
      if (!result) {
        fail(patch, result.error().message);
        break;
      }
      // The patched object mixes lines of two files, so it is parsed again with every field on the
      // line of the patch.
      const int line = manifest_.line_of(patch.path);
      const Result<Value> reread = parse_json(arena, to_json(*result), {.first_line = line});
      if (reread) object = document_of(make_manifest(*reread, manifest_.file(), line));
      if (!reread) fail(patch, reread.error().message);
    }
    return objects;
  }

  void check_keys(const SuiteField& node, std::span<const std::string_view> known,
                  std::string_view what) {
    if (!node.value.is_map()) fail(node, fmt::format("{} must be a map", what));
    for (const auto& [key, value] : node.value.entries()) {
      if (contains(known, key.text())) continue;
      const std::string_view nearest = closest_spelling(key.text(), known);
      fail(node.child(key.text(), value),
           fmt::format("unknown key \"{}\"; {}", key.text(),
                       nearest.empty() ? fmt::format("{} may have {}", what, join(known, ", "))
                                       : fmt::format("did you mean \"{}\"?", nearest)));
    }
  }

  SuiteField required(const SuiteField& parent, const char* key) {
    if (!parent[key]) fail(parent, fmt::format("\"{}\" is missing", key));
    return parent[key];
  }

  std::vector<SuiteField> items(const SuiteField& node) {
    if (node && !node.value.is_list()) fail_type(node, "a list");
    std::vector<SuiteField> nodes;
    for (const Value item : node.value.items()) nodes.push_back(node.child(nodes.size(), item));
    return nodes;
  }

  std::string text(const SuiteField& node) {
    if (node && !node.value.is_string()) fail_type(node, "text; put it in quotes");
    return std::string(node.value.text());
  }

  bool flag(const SuiteField& node, bool otherwise) {
    if (node && !node.value.is_bool()) fail_type(node, "true or false");
    return node ? node.value.is_true() : otherwise;
  }

  size_t choice(const SuiteField& node, std::span<const std::string_view> choices) {
    const auto found = std::ranges::find(choices, node.value.text());
    if (found == choices.end()) fail_type(node, "one of " + join(choices, ", "));
    return found == choices.end() ? 0 : static_cast<size_t>(found - choices.begin());
  }

  void fail_type(const SuiteField& node, std::string_view wanted) {
    fail(node, fmt::format("{} must be {}", path_to_string(node.path), wanted));
  }

  void fail(const SuiteField& node, std::string message) {
    if (!fault_) fault_ = manifest_.diagnostic(std::move(message), node.path);
  }

  const Manifest& manifest_;
  const LoadDocuments& load_;
  std::optional<Diagnostic> fault_;
};

}  // namespace

bool Suite::needs_policies() const {
  return std::ranges::any_of(cases,
                             [](const Case& test) { return test.expect != Expectation::kRefuse; });
}

Result<Suite> read_suite(const Manifest& manifest, const StateInput& cluster,
                         const LoadDocuments& load) {
  return SuiteReader(manifest, load).read(cluster);
}

}  // namespace usher::suite
