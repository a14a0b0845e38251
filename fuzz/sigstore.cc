// Sigstore's readers. The first letter picks one. Those behind a signature get a sound bundle with
// one part replaced, and it must verify only if that part is unchanged where it is signed.

#include "sigstore/certificate_log.h"
#include "sigstore/inclusion.h"
#include "sigstore/log_body.h"
#include "sigstore/timestamp.h"
#include "sigstore/verify.h"
#include "support.h"

namespace usher::fuzz {
namespace {

using namespace sigstore;

std::string example(std::string_view name) {
  return *read_file(fmt::format("examples/keyless/state/{}", name));
}

}  // namespace

void try_input(std::string_view input) {
  static const TrustedRoot root = *parse_trusted_root(example("trusted_root.json"));
  static const Signature sound = *read_bundle(std::string_view(example("web.sigstore.json")));
  static const Claim claim = {Digest::parse(subjects_of(sound)[0]).value_or(Digest())};
  const auto verifies = [](const Signature& signature, const TrustedRoot& by) {
    const Trust anyone = {.accepts = [](std::string_view, std::string_view) { return true; }};
    const Finding finding = verify(signature, claim, anyone, {&by, 1});
    require(!finding.describe().empty(), "a finding can be told");
    return finding.is_verified();
  };
  const auto try_read = [&](const Result<Signature>& read) {
    require(!read || !verifies(*read, root) || read->payload == sound.payload,
            "only what was signed is verified");
  };
  static const bool is_sound = verifies(sound, root);
  require(is_sound, "the example verifies");
  if (input.empty()) return;

  const std::string_view text = input.substr(1);
  Signature changed = sound;
  switch (input[0]) {
    case 'B':
      return try_read(read_bundle(text));
    case 'L':
      try_read(read_layer(halves(text).first, Signature::Form::kOfPayload, halves(text).second));
      return try_read(
          read_layer(halves(text).first, Signature::Form::kOfEnvelope, halves(text).second));
    case 'R':
      if (const Result<TrustedRoot> other = parse_trusted_root(text)) verifies(sound, *other);
      return;
    case 'S':
      changed.payload = text;
      return require(!check_claim(changed, claim) || !subjects_of(changed).empty(),
                     "a statement about the artifact has a subject");
    case 'E':
      return require(!check_log_body(text, sound, "another signer", claim.artifact),
                     "an entry counts only for its own signer");
    case 'K':
      changed.log_entries[0].proof->checkpoint =
          text;  // NOLINT(bugprone-unchecked-optional-access)
      return void(check_inclusion(changed.log_entries[0], root.signature_logs[0]));
    case 'C':
      if (Result<Certificate> read = Certificate::from_der(text)) {
        read->signer().describe();
        (void)check_certificate_is_logged(*read, *read, root.certificate_logs);
      }
      changed.certificates[0] = text;
      return require(!verifies(changed, root) || text == sound.certificates[0],
                     "only the logged certificate counts");
    default:
      return require(!verified_time(text, "other bytes", root.timestamp_authorities),
                     "a timestamp counts only for its own bytes");
  }
}

}  // namespace usher::fuzz
