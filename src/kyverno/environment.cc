#include "kyverno/environment.h"

#include <utility>

#include "base/go_format.h"
#include "base/text.h"
#include "formats/image_reference.h"

namespace usher::kyverno {
namespace {

// Kyverno's functions take only names, which leaves no argument to carry it.
thread_local Verifier* current_verifier = nullptr;

constexpr cel::Type kImageType = cel::object_type("kyverno.image");

// With what a container runtime fills in.
struct ImageValue final : cel::Opaque {
  const cel::Type& type() const override { return kImageType; }
  std::string text() const override {
    return concatenate({registry, "/", repository, digest.empty() ? ":" : "@", identifier});
  }
  Value equals(Value other, Arena& /*arena*/) const override {
    const auto* image = cel::opaque_if<ImageValue>(other, kImageType);
    return Value::boolean(image && image->text() == text());
  }

  std::string_view registry;
  std::string_view repository;
  std::string_view tag;
  std::string_view digest;
  std::string_view identifier;
};

Value parse_image(const cel::Call& call) {
  const auto parts = formats::parse_image_reference(call[0].text());
  if (!parts) return cel::error(call.arena, "could not parse reference: {}", call[0].text());
  auto* image = call.arena.make<ImageValue>();
  const bool is_of_hub = parts->host.empty() || parts->host == "docker.io";
  image->registry = is_of_hub ? "index.docker.io" : parts->host;
  image->repository = image->registry == "index.docker.io" && !contains(parts->path, '/')
                          ? call.arena.copy(concatenate({"library/", parts->path}))
                          : parts->path;
  image->digest = parts->digest;
  if (image->digest.empty()) image->tag = parts->tag.empty() ? "latest" : parts->tag;
  image->identifier = image->digest.empty() ? image->tag : image->digest;
  return image->value();
}

Value is_image(const cel::Call& call) {
  return Value::boolean(formats::parse_image_reference(call[0].text()).has_value());
}

template <std::string_view ImageValue::* kPart>
Value part_of_image(const cel::Call& call) {
  return Value::string(cel::as_opaque<ImageValue>(call[0]).*kPart);
}

Value contains_digest(const cel::Call& call) {
  return Value::boolean(!cel::as_opaque<ImageValue>(call[0]).digest.empty());
}

Value verify(const cel::Call& call) {
  if (!current_verifier) return cel::kNoSuchOverload;
  return current_verifier->count_attestors(call[0].text(),
                                           call.args.size() == 3 ? call[1] : Value(),
                                           cel::plain(call.args.back(), call.arena).items());
}

Value extract_payload(const cel::Call& call) {
  if (!current_verifier) return cel::kNoSuchOverload;
  return current_verifier->statement_of(call[0].text(), call[1].text());
}

using cel::kString;

constexpr cel::Overload kImageOverloads[] = {
    cel::global("verifyImageSignatures", {&kString, &cel::kListOf<cel::kDyn>}, cel::kInt, verify),
    cel::global("verifyAttestationSignatures", {&kString, &kString, &cel::kListOf<cel::kDyn>},
                cel::kInt, verify),
    cel::global("extractPayload", {&kString, &kString}, cel::kDyn, extract_payload),
    cel::global("image", {&kString}, kImageType, parse_image),
    cel::global("parseImageReference", {&kString}, kImageType, parse_image),
    cel::global("isImage", {&kString}, cel::kBool, is_image),
    cel::member("containsDigest", {&kImageType}, cel::kBool, contains_digest),
    cel::member("registry", {&kImageType}, kString, part_of_image<&ImageValue::registry>),
    cel::member("repository", {&kImageType}, kString, part_of_image<&ImageValue::repository>),
    cel::member("tag", {&kImageType}, kString, part_of_image<&ImageValue::tag>),
    cel::member("digest", {&kImageType}, kString, part_of_image<&ImageValue::digest>),
    cel::member("identifier", {&kImageType}, kString, part_of_image<&ImageValue::identifier>),
};
constexpr cel::Library kImageLibrary = {.overloads = kImageOverloads};

}  // namespace

Verifier::Scope::Scope(Verifier& verifier) : outer_(std::exchange(current_verifier, &verifier)) {}
Verifier::Scope::~Scope() { current_verifier = outer_; }

cel::Environment image_libraries(kubecel::Version version) {
  return kubecel::library_environment(version, kubecel::ExpressionAge::kStored, &kImageLibrary);
}

}  // namespace usher::kyverno
