#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cel/runtime/lazy_object.h"
#include "kyverno/environment.h"
#include "kyverno/evidence.h"
#include "policy/phase.h"

namespace usher::kyverno {

// What the policies on one request share.
struct Shared {
  const Rules& rules;
  const Request& asked;
  policy::Inputs& inputs;
  Arena& arena;
  policy::Observer* observer;
  // Whether any policy has verified the image, for each that one has tried.
  StringMap<bool> verified = {};
};

struct ListedImage {
  std::string_view reference;
  Path path;  // Empty if an expression listed it.
};

struct Failure {
  enum class Kind : uint8_t { kFailed, kError, kUndecided };

  Kind kind;
  std::string message;
  const policy::Expression* expression = nullptr;
  std::optional<int> validation = {};
};

// One policy on one request.
class Run final : private cel::LazyObject, private Verifier {
 public:
  // `reads_template` is for a workload to which a policy on Pods was extended.
  Run(const ImagePolicy& policy, const kube::Kind& version, bool reads_template, Shared& shared);

  // What it leaves to check_verified() is Kyverno's `required`, which any policy can satisfy.
  void evaluate();
  void check_verified();

  const ImagePolicy& policy;
  const policy::NamedExpression* unmet_condition = nullptr;
  std::optional<Failure> failure;
  std::vector<ListedImage> images;  // Those that match.
  std::string image_at_fault;
  std::vector<std::pair<std::string, std::string>> reasons;  // Each with its image.
  std::vector<std::pair<std::string_view, std::string_view>> annotations;

 private:
  Value compute(size_t index) const override;
  Value count_attestors(std::string_view image, Value attestation,
                        std::span<const Value> attestors) override;
  Value statement_of(std::string_view image, std::string_view attestation) override;

  Value run(const policy::Expression& expression, bool is_observed = true) const;
  bool fail_with(Value error, const policy::Expression* expression);
  bool meets_conditions();
  Value matches_image(std::string_view image);
  bool list_images();
  bool add_images(std::string_view name, std::span<const ListedImage> all, MapBuilder& lists);
  bool have_digests();
  bool validate();
  void find_image_at_fault(const policy::Expression& validation);
  std::string message_of(size_t validation);
  void annotate();
  const Evidence& evidence_of(const Attestor& attestor, std::string_view image,
                              std::string_view type);

  Shared& shared_;
  Arena& arena_;
  const kube::Kind& version_;
  std::array<Value, kImageSlotCount> slots_;
  Value written_;  // The object, or the old one for a DELETE.
  std::map<std::tuple<std::string, const Attestor*, std::string_view>, Evidence> evidence_;
  std::map<std::pair<std::string, std::string_view>, Value> statements_;
  std::string lookup_failure_;
  bool lacks_evidence_ = false;
};

}  // namespace usher::kyverno
