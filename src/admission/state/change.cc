#include "admission/state/change.h"

#include "base/byte_scan.h"
#include "document/json_writer.h"
#include "kube/strategy/stored.h"

namespace usher::admission {
namespace {

constexpr std::string_view kCrdKind = "CustomResourceDefinition";

// By a name's first letter, a bit for each letter that can be its third.
constexpr auto kThirdLetters = [] {
  std::array<uint32_t, 32> letters = {};
  const auto add = [&](std::string_view name) { letters[name[0] & 31] |= 1U << (name[2] & 31); };
  add(kCrdKind);
  std::ranges::for_each(kube::kConfigurationKindNames, add);
  return letters;
}();

bool starts_with_kind_name(std::string_view text) {
  if (text.size() < 3 || (kThirdLetters[text[0] & 31] >> (text[2] & 31) & 1) == 0) return false;
  const auto starts = [text](std::string_view name) {
    if (text[0] != name[0] || !text.starts_with(name)) return false;
    const std::string_view rest = text.substr(name.size());
    return rest.empty() || !is_letter(rest[0]) || rest.starts_with("List");
  };
  return starts(kCrdKind) || std::ranges::any_of(kube::kConfigurationKindNames, starts);
}

// As a kind's value, a name follows a space, a quote or a colon, which all come before 'A'.
[[gnu::flatten]] bool has_kind_name(std::string_view text) {
  size_t at = 1;
  for (; at + sizeof(ByteBlock) < text.size(); at += sizeof(ByteBlock)) {
    const auto before = load_bytes<ByteBlock>(&text[at - 1]);
    const auto block = load_bytes<ByteBlock>(&text[at]);
    for (unsigned starts = marked_bits((before < 'A') & (block >= 'A') & (block <= 'Z'));
         starts != 0; starts &= starts - 1) {
      if (starts_with_kind_name(text.substr(at + std::countr_zero(starts)))) return true;
    }
  }
  for (; at < text.size(); ++at) {
    if (is_upper(text[at]) && starts_with_kind_name(text.substr(at))) return true;
  }
  return false;
}

// A numeric escape, an escaped line break or !!binary can spell a kind without its letters.
bool may_hide_a_name(std::string_view text) {
  for (size_t at = 0; (at = text.find('\\', at)) < text.size() - 1; ++at) {
    if (!contains(std::string_view("nrt\"\\/.dws"), text[at + 1])) return true;
  }
  return text.find('!') != std::string_view::npos && text.find("binary") != std::string_view::npos;
}

// The part of an object that admission reads, to tell two definitions apart.
Value content_of(Value object, Arena& arena) {
  const Value metadata = object["metadata"];
  MapBuilder content(arena, object);
  content.erase("metadata").erase("status");
  content.set("labels", metadata["labels"]).set("annotations", metadata["annotations"]);
  return content.build();
}

// Such an account changes no Pod. It matters only to tell that it exists, or that another
// definition of it differs. So past this many they are dropped, which keeps memory flat, unless the
// state is complete and would then deny that they exist.
constexpr size_t kMostBareAccounts = 50'000;

bool is_bare_account(Value account) {
  return !account.find("automountServiceAccountToken") && !account.find("imagePullSecrets") &&
         !account["metadata"]["annotations"].find("kubernetes.io/enforce-mountable-secrets");
}

std::string describe_definition(const Manifest& manifest) {
  return fmt::format("{} \"{}\" as {}:{} defines it", manifest.kind(), manifest.name(),
                     manifest.file(), manifest.line());
}

}  // namespace

std::vector<const Alternative*> Applied::alternatives_for(std::string_view in_namespace,
                                                          std::string_view group,
                                                          std::string_view kind) const {
  std::vector<const Alternative*> found;
  if (alternatives.empty()) return found;
  const auto add_under = [&](std::string_view key) {
    const auto listed = alternatives.find(key);
    if (listed == alternatives.end()) return;
    for (const Alternative& alternative : listed->second) found.push_back(&alternative);
  };
  add_under(concatenate({kind, "/", group}));
  if (!in_namespace.empty()) add_under(in_namespace);
  add_under("");
  return found;
}

bool ChangeReader::may_count(std::string_view text) {
  return !text.empty() && (has_kind_name(text) || may_hide_a_name(text));
}

void ChangeReader::add(const Manifest& manifest) {
  const kube::Kind* kind = kube::find_built_in_kind(manifest.api_version(), manifest.kind());
  if (!kind) return;
  scratch_.reset();
  if (kind->kind == kCrdKind) {
    add_crd(manifest);
  } else if (const auto stored_kind = kube::stored_kind_of(*kind)) {
    add_object(*kind, *stored_kind, manifest);
  }
}

State ChangeReader::finish() && {
  if (!applied_) return state_;
  const auto next = std::make_shared<StateContents>(contents_of(state_));
  next->applied = applied_;
  next->all_objects = &applied_->objects;
  next->catalog = next->object_catalog = {applied_, &applied_->catalog};
  return StateAccess::state(next);
}

Applied& ChangeReader::applied() {
  if (applied_) return *applied_;
  const StateContents& before = contents_of(state_);
  applied_ = std::make_shared<Applied>(
      before.applied ? *before.applied : Applied{{}, before.stored->objects, *before.catalog});
  applied_->arenas.push_back(std::make_shared<Arena>());
  return *applied_;
}

bool ChangeReader::is_new_definition(std::string_view name, Value content) {
  return alternatives_seen_.insert(concatenate({name, "\n", to_json(content)})).second;
}

void ChangeReader::add_crd(const Manifest& manifest) {
  const Result<std::shared_ptr<const kube::Crd>> crd = kube::Crd::read(manifest.value());
  if (!crd || applied().catalog.add(*crd)) return;
  const kube::Crd* first = applied().catalog.find_crd(manifest.name());
  const Value spec = manifest.value()["spec"];
  if (!first || same_value(first->document()["spec"]["versions"], spec["versions"]) ||
      !is_new_definition(manifest.name(), spec)) {
    return;
  }
  const auto catalog = std::make_shared<kube::Catalog>();
  catalog->add(*crd);
  applied().alternatives[concatenate({(*crd)->kind(), "/", (*crd)->group()})].push_back(
      {describe_definition(manifest), catalog});
}

void ChangeReader::add_object(const kube::Kind& kind, kube::StoredKind stored_kind,
                              const Manifest& manifest) {
  const Stored& stored = *contents_of(state_).stored;
  const kube::Decoded prepared = kube::as_stored(
      scratch_, kind, manifest.value(), {stored.release, stored.default_namespace, current_time()});
  if (prepared.refusal) return;
  const std::string_view in_namespace = prepared.object["metadata"]["namespace"].text();
  const std::string_view name = prepared.object["metadata"]["name"].text();
  const bool is_namespace = stored_kind == kube::StoredKind::kNamespace;
  if (!is_namespace && !stored.objects.find(stored_kind, in_namespace, name).is_null()) return;
  if (stored_kind == kube::StoredKind::kServiceAccount && is_bare_account(prepared.object) &&
      !contents_of(state_).is_complete() && ++bare_accounts_ > kMostBareAccounts) {
    return;
  }
  Arena& arena = *applied().arenas.back();
  const Value first = applied().objects.find(stored_kind, in_namespace, name);
  if (first.is_null()) {
    applied().objects.add(stored_kind, deep_copy(arena, prepared.object));
    return;
  }
  const Value content = content_of(prepared.object, scratch_);
  if (same_value(content, content_of(first, scratch_)) ||
      !is_new_definition(concatenate({in_namespace, "/", name}), content)) {
    return;
  }
  applied().alternatives[std::string(is_namespace ? name : in_namespace)].push_back(
      {describe_definition(manifest), nullptr, deep_copy(arena, prepared.object), stored_kind});
}

}  // namespace usher::admission
