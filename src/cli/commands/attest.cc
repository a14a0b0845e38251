#include "base/go_format.h"
#include "base/os/read_file.h"
#include "cli/command.h"
#include "image/signature/sign.h"

namespace usher::cli {
namespace {

class AttestCommand final : public Command {
 public:
  Help help() const override {
    return {"attest", "Sign an image digest and print the attestation",
            "  usher attest --key key.pem --attestor projects/P/attestors/A REPO@sha256:DIGEST\n"
            "  usher attest --key public.pem --attestor projects/P/attestors/A --print-attestor\n"};
  }

  Flags flags() override {
    return {
        {"IMAGE", &images_, "", "REPOSITORY@sha256:DIGEST"},
        {.names = "--key",
         .target = &key_file_,
         .value_name = "FILE",
         .help = "An ECDSA or RSA private key in PEM form; a public one serves --print-attestor",
         .required = true},
        {"--attestor", &attestor_, "NAME", "projects/PROJECT/attestors/NAME"},
        {"--note", &note_, "NAME",
         "The attestor's note; by default projects/PROJECT/notes/NAME-note"},
        {"--key-id", &key_id_, "ID", "The key's id in the attestor; by default from its hash"},
        {"--algorithm", &algorithm_, "NAME",
         "Such as RSA_PSS_4096_SHA512; by default ECDSA, or RSA_SIGN_PKCS1 with SHA-256"},
        {"--print-attestor", &print_attestor_, "", "Sign nothing; print an attestor for the key"},
    };
  }

  ExitStatus run(Console& console) override {
    const Result<std::string> documents = make_documents();
    if (!documents) {
      console.error(documents.error());
      return ExitStatus::kUndecided;
    }
    console.write(*documents);
    return ExitStatus::kPassed;
  }

 private:
  Result<image::PkixKey> read_key() const {
    const image::Algorithm* algorithm = image::find_algorithm(algorithm_);
    if (!algorithm && !algorithm_.empty()) {
      return failure(
          "unknown algorithm {}; the names are Binary Authorization's, such as "
          "ECDSA_P256_SHA256",
          go::quote(algorithm_));
    }
    const Result<std::string> pem = read_file_or_input(key_file_);
    if (!pem) return pem.error();
    Result<image::PkixKey> key = print_attestor_ && pem->find("PRIVATE KEY") == std::string::npos
                                     ? image::PkixKey::from_public_pem(*pem, algorithm)
                                     : image::PkixKey::from_private_pem(*pem, algorithm);
    if (key) return key;
    return Diagnostic{key.error().message, key_file_};
  }

  Result<std::string> make_documents() const {
    if (print_attestor_ != images_.empty()) {
      return failure("give either an IMAGE or --print-attestor");
    }
    if (attestor_.empty() && (print_attestor_ || note_.empty())) {
      return failure("give --attestor projects/PROJECT/attestors/NAME");
    }
    const Result<std::string> note = note_.empty() ? image::default_note(attestor_) : note_;
    if (!note) return note.error();
    const Result<image::PkixKey> key = read_key();
    if (!key) return key.error();

    const image::SignerNames names{*note, key_id_};
    if (print_attestor_) return image::make_attestor(*key, names, attestor_);
    std::string documents;
    for (const std::string& reference : images_) {
      const Result<std::string> attestation = image::make_attestation(*key, names, reference);
      if (!attestation) return attestation.error();
      documents += *attestation;
    }
    return documents;
  }

  std::vector<std::string> images_;
  std::string key_file_;
  std::string attestor_;
  std::string note_;
  std::string key_id_;
  std::string algorithm_;
  bool print_attestor_ = false;
};

}  // namespace

std::unique_ptr<Command> make_attest_command() { return std::make_unique<AttestCommand>(); }

}  // namespace usher::cli
