#pragma once

#include "sigstore/signature.h"
#include "usher/attestations.h"

namespace usher::image {

// Of what AttestationSource::find_signatures() gives.
inline Result<sigstore::Signature> sigstore_signature_of(const Attestation& found) {
  using enum sigstore::Signature::Form;
  if (found.format == Attestation::Format::kSigstoreBundle) {
    return sigstore::read_bundle(std::string_view(found.payload));
  }
  const bool is_envelope = found.format == Attestation::Format::kCosignAttestation;
  return sigstore::read_layer(found.payload, is_envelope ? kOfEnvelope : kOfPayload,
                              found.annotations);
}

}  // namespace usher::image
