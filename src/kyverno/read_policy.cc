#include <map>
#include <set>

#include "base/text.h"
#include "cel/compile.h"
#include "document/builder.h"
#include "kube/strategy/stored.h"
#include "kyverno/environment.h"
#include "kyverno/policy.h"
#include "kyverno/shape.h"

namespace usher::kyverno {
namespace {

constexpr std::string_view kControllers[] = {"daemonsets",   "deployments", "replicasets",
                                             "statefulsets", "jobs",        "cronjobs"};

// Kyverno's own, which read the cluster or the network.
constexpr std::string_view kUnsupportedNames[] = {"getImageData", "GetMetadata", "resource", "http",
                                                  "globalContext"};

// A glob has no separators here: `*` crosses `/`.
std::string pattern_of_glob(std::string_view glob) {
  std::string pattern = "^(?s:";
  int braces = 0;
  for (size_t i = 0; i < glob.size(); ++i) {
    const char c = glob[i];
    if (const size_t end = glob.find(']', i); c == '[' && end != glob.npos) {
      const bool is_negated = glob[i + 1] == '!';
      const size_t first = i + (is_negated ? 2 : 1);
      pattern += concatenate({is_negated ? "[^" : "[", glob.substr(first, end - first), "]"});
      i = end;
    } else if (c == '*' || c == '?') {
      pattern += c == '*' ? ".*" : ".";
    } else if (c == '{' || (braces > 0 && (c == ',' || c == '}'))) {
      pattern += c == '{' ? "(?:" : c == ',' ? "|" : ")";
      braces += c == '{' ? 1 : c == '}' ? -1 : 0;
    } else {
      if (c == '\\' && i + 1 < glob.size()) ++i;
      pattern += fmt::format("\\x{:02x}", static_cast<unsigned char>(glob[i]));
    }
  }
  return pattern + ")$";
}

bool is_only(Value list, std::string_view item) {
  return list.items().size() == 1 && same_value(list.items()[0], Value::string(item));
}

class ImagePolicyReader {
 public:
  ImagePolicyReader(ImagePolicy& policy, const policy::Libraries& libraries, Faults faults)
      : policy_(policy),
        arena_(policy.arena),
        spec_(policy.manifest->value()["spec"]),
        libraries_(image_libraries(libraries.version)),
        faults_(faults) {}

  void read() {
    policy_.name = policy_.manifest->name();
    if (policy_.name.empty()) faults_.add({"metadata", "name"}, "is required");
    check_shape(spec_, faults_);
    if (!faults_.all.empty() || !decode_shared_fields()) return;
    read_matching();
    read_settings();
    read_attestors();
    read_expressions();
  }

 private:
  // With the types and defaults that a ValidatingAdmissionPolicy has for them.
  bool decode_shared_fields() {
    const kube::Kind& kind =
        *kube::find_built_in_kind("admissionregistration.k8s.io/v1", policy::kPolicyKind);
    const Value metadata = make_map(arena_, {{"name", Value::string("image-policy")}});
    const kube::Decoded decoded =
        kube::as_stored(arena_, kind,
                        make_map(arena_, {{"apiVersion", Value::string(kind.api_version)},
                                          {"kind", Value::string(kind.kind)},
                                          {"metadata", metadata},
                                          {"spec", shared_fields(spec_, arena_)}}),
                        {});
    if (const auto& refusal = decoded.refusal) {
      faults_.add(refusal->path, concatenate({"is unknown, or of the wrong type",
                                              refusal->hint.empty() ? "" : "; ", refusal->hint}));
    }
    policy_.spec = decoded.object["spec"];
    return !decoded.refusal;
  }

  void read_matching() {
    const Value constraints = policy_.spec["matchConstraints"];
    const kube::FieldPath spec = "spec";
    kube::FieldErrors errors;
    errors.expect_one_of(spec / "failurePolicy", policy_.spec["failurePolicy"], {"Fail", "Ignore"});
    if (constraints["resourceRules"].size() == 0) {
      errors.required(spec / "matchConstraints" / "resourceRules");
    } else {
      policy::validate_matcher(constraints, spec / "matchConstraints", errors);
    }
    for (const kube::FieldError& error : errors.all()) {
      faults_.all.push_back(policy_.manifest->diagnostic(error.to_string(), error.path));
    }
    if (!errors.empty()) return;
    policy_.fails_closed = policy_.spec["failurePolicy"].text() != "Ignore";
    policy_.matcher = policy::Matcher(constraints);
    extend_to_workloads(constraints);
  }

  // Kyverno's `autogen`, which only a policy with one plain rule on Pods gets.
  void extend_to_workloads(Value constraints) {
    const Value rule = constraints["resourceRules"].items()[0];
    if (policy_.matcher.rules.size() > 1 || !policy_.matcher.exclusions.empty() ||
        !policy_.matcher.object_selector.selects_everything() || rule["resourceNames"].size() > 0 ||
        !is_only(rule["apiGroups"], "") || !is_only(rule["apiVersions"], "v1") ||
        !is_only(rule["resources"], "pods")) {
      return;
    }
    const Value chosen = spec_["autogen"]["podControllers"]["controllers"];
    std::vector<std::string_view> resources;
    for (const std::string_view controller : kControllers) {
      if (chosen.is_null() || std::ranges::count(chosen.items(), controller, &Value::text) > 0) {
        resources.push_back(controller);
      }
    }
    MapBuilder extended(arena_, rule);
    extended.set("apiGroups", make_list(arena_, {Value::string("apps"), Value::string("batch")}))
        .set("resources", make_string_list(arena_, resources));
    policy_.workload_matcher.emplace(
        with_field(arena_, constraints, "resourceRules", make_list(arena_, {extended.build()})));
  }

  void read_settings() {
    for (size_t i = 0; const Value name : spec_["validationActions"].items()) {
      for (const Action action : {Action::kDeny, Action::kWarn, Action::kAudit}) {
        if (name.text() == name_of(action)) policy_.actions.push_back(action);
      }
      if (policy_.actions.size() == ++i) continue;
      return faults_.add({"spec", "validationActions", i - 1}, "must be Deny, Warn or Audit");
    }
    if (policy_.actions.empty()) policy_.actions = {Action::kDeny};
    policy_.needs_digests = !spec_["validationConfigurations"]["verifyDigest"].is_false();
    policy_.needs_verification = !spec_["validationConfigurations"]["required"].is_false();
    const Value evaluation = spec_["evaluation"];
    policy_.runs_in_admission = !evaluation["admission"]["enabled"].is_false();
    policy_.runs_in_background = !evaluation["background"]["enabled"].is_false();
    if (evaluation["mode"].size() > 0 && evaluation["mode"].text() != "Kubernetes") {
      faults_.add({"spec", "evaluation", "mode"}, "not supported: only Kubernetes is");
    }
  }

  // `name_field` is what tells the items apart, or null.
  void for_each(const char* list, const char* name_field,
                const std::function<void(Value, const Path&)>& read_item) {
    std::set<std::string_view> names;
    for (size_t i = 0; const Value item : spec_[list].items()) {
      const Path path = {"spec", list, i++};
      if (name_field &&
          (item[name_field].size() == 0 || !names.insert(item[name_field].text()).second)) {
        faults_.add(path / name_field, "is missing or repeated");
      } else {
        read_item(item, path);
      }
    }
  }

  void read_attestors() {
    MapBuilder attestors(arena_);
    for_each("attestors", "name", [&](Value attestor, const Path& path) {
      policy_.attestors.push_back(read_attestor(attestor, path, faults_));
      attestors.add(attestor["name"].text(), attestor);
    });
    MapBuilder names(arena_);
    MapBuilder types(arena_);
    for_each("attestations", "name", [&](Value attestation, const Path& path) {
      const std::string_view type = attestation["intoto"]["type"].text();
      if (type.empty()) faults_.add(path, "needs intoto.type");
      names.add(attestation["name"].text(), attestation["name"]);
      types.add(attestation["name"].text(), Value::string(sigstore::predicate_type_named(type)));
    });
    policy_.attestors_by_name = attestors.build();
    policy_.attestation_names = names.build();
    policy_.predicate_types = types.build();
  }

  void read_image_filter(Value filter, const Path& path) {
    if ((filter["glob"].size() > 0) == (filter["expression"].size() > 0)) {
      return faults_.add(path, "needs either glob or expression");
    }
    if (filter["glob"].size() == 0) {
      const cel::Environment of_reference =
          cel::Environment(libraries_).declare("ref", cel::kString, kReferenceSlot);
      policy_.image_filters.push_back(
          {nullptr, compile(filter, path, "expression", &cel::kBool, of_reference)});
    } else if (const auto glob = cel::Regex::compile(pattern_of_glob(filter["glob"].text()))) {
      policy_.image_filters.push_back({*glob, nullptr});
    } else {
      faults_.add(path / "glob", "is malformed");
    }
  }

  void read_expressions() {
    using cel::kString;
    cel::Environment names = kubecel::admission_environment(
        libraries_, {.variables = &policy_.variable_types.type(), .authorizer = false});
    names.declare("images", cel::kMapOf<kString, cel::kListOf<kString>>, kImagesSlot)
        .declare("attestors", cel::kMapOf<kString, cel::kDyn>, kAttestorsSlot)
        .declare("attestations", cel::kMapOf<kString, kString>, kAttestationsSlot);
    const auto named = [&](Value item, const Path& path, const cel::Type* type) {
      return policy::NamedExpression{item["name"].text(),
                                     compile(item, path, "expression", type, names)};
    };
    for_each("matchImageReferences", nullptr,
             std::bind_front(&ImagePolicyReader::read_image_filter, this));
    for_each("matchConditions", "name", [&](Value item, const Path& path) {
      policy_.conditions.push_back(named(item, path, &cel::kBool));
    });
    for_each("variables", "name", [&](Value item, const Path& path) {
      const auto [name, expression] = policy_.variables.emplace_back(named(item, path, nullptr));
      policy_.variable_types.add(
          name, kubecel::variable_type(expression ? &expression->ast().type() : nullptr, arena_));
    });
    for_each("images", "name", [&](Value item, const Path& path) {
      policy_.image_lists.push_back(named(item, path, nullptr));
    });
    for_each("validations", nullptr, [&](Value item, const Path& path) {
      policy::Validation& validation = policy_.validations.emplace_back();
      validation.expression = compile(item, path, "expression", &cel::kBool, names);
      validation.fallback_message = item["message"].text();
      if (item["messageExpression"].size() > 0) {
        validation.message_expression = compile(item, path, "messageExpression", &kString, names);
      }
    });
    for_each("auditAnnotations", "key", [&](Value item, const Path& path) {
      policy_.annotations.push_back(
          {item["key"].text(), compile(item, path, "valueExpression", nullptr, names)});
    });
  }

  // Null after a fault. A null `type` takes any.
  const policy::Expression* compile(Value item, const Path& item_path, const char* field,
                                    const cel::Type* type, const cel::Environment& names) {
    const Path path = item_path / field;
    const std::string_view source = item[field].text();
    const cel::Compilation compiled = cel::compile(source, names);
    if (!compiled) {
      faults_.add(path, describe_failure(compiled));
      const size_t offset = compiled.issues[0].offset;
      faults_.all.back().line = policy_.manifest->line_within(path, offset);
      faults_.all.back().column = policy_.manifest->range_within(path, offset, offset).range.column;
      return nullptr;
    }
    Result<cel::Program> program = cel::Program::plan(compiled.ast);
    if (!program || (type && compiled.ast->type() != *type)) {
      faults_.add(path, program ? fmt::format("must evaluate to {}, not {}", type->name,
                                              compiled.ast->type().full_name())
                                : program.error().message);
      return nullptr;
    }
    policy_.slots_read |= program->slots_read();
    return &policy_.expressions.emplace_back(source, path, policy_.manifest->line_of(path),
                                             compiled.ast, *std::move(program));
  }

  static std::string describe_failure(const cel::Compilation& compiled) {
    for (const std::string_view name : kUnsupportedNames) {
      if (compiled.error_text.find(fmt::format("undeclared reference to '{}'", name)) !=
          name.npos) {
        return fmt::format("not supported: Kyverno's `{}` reads the cluster or the network", name);
      }
    }
    return "compilation failed: " + compiled.error_text;
  }

  ImagePolicy& policy_;
  Arena& arena_;
  const Value spec_;
  const cel::Environment libraries_;
  Faults faults_;
};

}  // namespace

bool is_policy(const Manifest& manifest) {
  const auto [group, version] = kube::split_api_version(manifest.api_version());
  return manifest.kind() == kPolicyKind && group == "policies.kyverno.io" &&
         (version == "v1" || version == "v1beta1" || version == "v1alpha1");
}

policy::Reading<ImagePolicy> read_policy(ManifestPtr manifest, const policy::Libraries& libraries) {
  const TimeLimit limit;  // For all its patterns together.
  policy::Reading<ImagePolicy> reading;
  std::vector<Diagnostic>& faults = reading.rejection.faults;
  const auto policy = std::make_shared<ImagePolicy>();
  policy->manifest = std::move(manifest);
  ImagePolicyReader(*policy, libraries, {*policy->manifest, faults}).read();
  if (faults.empty()) reading.value = policy;
  for (const Diagnostic& fault : faults) {
    std::string& message = reading.rejection.message;
    message += concatenate({message.empty() ? "" : "; ", fault.message});
  }
  return reading;
}

}  // namespace usher::kyverno
