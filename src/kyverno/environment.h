#pragma once

#include <span>

#include "cel/environment.h"
#include "kubecel/admission.h"

// What the expressions of an ImageValidatingPolicy may name.
namespace usher::kyverno {

// They follow those of an admission policy.
enum ImageSlot : uint8_t {
  kImagesSlot = kubecel::kSlotCount,
  kAttestorsSlot,
  kAttestationsSlot,
  kReferenceSlot,  // `ref`, in matchImageReferences.
  kImageSlotCount,
};

// Answers the calls of the functions that verify.
class Verifier {
 public:
  // While it lives, this thread's calls go to the verifier.
  class Scope {
   public:
    explicit Scope(Verifier& verifier);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Verifier* outer_;
  };

  // How many of the attestors vouch for the image, or an error. `attestation` is null for a
  // signature.
  virtual Value count_attestors(std::string_view image, Value attestation,
                                std::span<const Value> attestors) = 0;
  virtual Value statement_of(std::string_view image, std::string_view attestation) = 0;

 protected:
  ~Verifier() = default;
};

// Kubernetes' libraries and Kyverno's functions for images, with no variables.
cel::Environment image_libraries(kubecel::Version version);

}  // namespace usher::kyverno
