// An ImageValidatingPolicy, linted and then run on the example's Pods.

#include "base/limit.h"
#include "support.h"
#include "usher/lint.h"
#include "usher/state.h"

namespace usher::fuzz {

void try_input(std::string_view input) {
  static const std::vector<ManifestPtr> example = read_folder("examples/keyless/state");
  static const ParsedManifests pods =
      *parse_manifests(*read_file("examples/keyless/pods.yaml"), "pods.yaml");
  const Result<ParsedManifests> parsed = parse_manifests(input, "policy.yaml");
  if (!parsed || parsed->manifests.size() != 1 ||
      parsed->manifests[0]->kind() != "ImageValidatingPolicy") {
    return;
  }
  StateInput state = {.documents = {document_of(parsed->manifests[0])}};
  std::optional<LintResults> linted;
  try {
    linted = lint(state.documents, {});
  } catch (const LimitExceeded&) {
    return;
  }
  for (const ManifestPtr& manifest : example) {
    if (manifest->kind().empty()) state.documents.push_back(document_of(manifest));
  }
  const State::Built built = State::build(state);
  if (!built.state) return;
  require(linted->reports.size() == 1 && linted->reports[0].valid, "lint passes what check takes");
  for (const ManifestPtr& pod : pods.manifests) {
    const Result<Verdict> verdict = built.state->admit(document_of(pod), {.explain = true});
    require(!verdict || verdict->allowed || !verdict->message.empty(), "a denial has a message");
  }
}

}  // namespace usher::fuzz
