#include "kube/catalog.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/go_format.h"

namespace usher::kube {
namespace {

constexpr Schema kNoSchema = {
    .type = SchemaType::kObject, .preserves_unknown_fields = true, .embedded_resource = true};

// Kinds that older servers had under a built-in group, and that have no successor of that name.
constexpr std::string_view kRemovedKinds[] = {"PodSecurityPolicy", "PodPreset"};

// A CRD's group must have a dot, and cannot be one that the server has itself.
bool may_be_custom(std::string_view group) {
  return group.find('.') != std::string_view::npos &&
         std::ranges::none_of(built_in_kinds(),
                              [&](const Kind& kind) { return kind.group == group; });
}

std::string hint_for_unserved(std::span<const Kind* const> served, std::string_view group,
                              std::string_view kind) {
  if (contains(kRemovedKinds, kind)) return fmt::format("{} was removed from Kubernetes", kind);
  std::vector<std::string_view> names;
  for (const Kind* each : served) names.push_back(each->kind);
  const std::string_view name = contains(names, kind) ? kind : closest_spelling(kind, names);
  const Kind* best = nullptr;
  for (const Kind* each : served) {
    if (each->kind == name && (!best || (each->group == group && best->group != group))) {
      best = each;
    }
  }
  if (!best) return "";
  if (name == kind) return fmt::format("{} is served as {}", kind, best->api_version);
  return fmt::format("did you mean {} {}?", best->api_version, name);
}

std::string english_plural(const std::string& singular) {
  for (std::string_view ending : {"s", "x", "ch", "sh"}) {
    if (singular.ends_with(ending)) return singular + "es";
  }
  const bool consonant_and_y = singular.size() > 1 && singular.ends_with('y') &&
                               !contains(std::string_view("aeiou"), singular.end()[-2]);
  return consonant_and_y ? singular.substr(0, singular.size() - 1) + "ies" : singular + "s";
}

}  // namespace

bool Catalog::add(std::shared_ptr<const Crd> crd) {
  std::vector<const Crd*>& siblings = crds_by_group_[std::string(crd->group())];
  for (const Crd* other : siblings) {
    if (other->name() == crd->name() || other->kind() == crd->kind()) return false;
  }
  siblings.push_back(crd.get());
  crds_.push_back(std::move(crd));
  return true;
}

void Catalog::remove(std::string_view crd_name) {
  const Crd* crd = find_crd(crd_name);
  if (!crd) return;
  std::erase(crds_by_group_.find(crd->group())->second, crd);
  std::erase_if(crds_, [&](const auto& each) { return each.get() == crd; });
}

const Crd* Catalog::find_crd(std::string_view name) const {
  auto found = std::ranges::find(crds_, name, &Crd::name);
  return found == crds_.end() ? nullptr : found->get();
}

std::span<const Crd* const> Catalog::crds_of(std::string_view group) const {
  auto found = crds_by_group_.find(group);
  return found == crds_by_group_.end() ? std::span<const Crd* const>() : found->second;
}

const Kind* Catalog::find(std::string_view api_version, std::string_view kind) const {
  if (const Kind* built_in = find_built_in_kind(api_version, kind)) return built_in;
  for (const Crd* crd : crds_of(split_api_version(api_version).group)) {
    for (const Kind& each : crd->kinds()) {
      if (each.kind == kind && each.api_version == api_version) return &each;
    }
  }
  return nullptr;
}

const Kind* Catalog::find_resource(std::string_view group, std::string_view version,
                                   std::string_view plural) const {
  auto among = [&](std::span<const Kind> candidates) -> const Kind* {
    for (const Kind& each : candidates) {
      if (each.plural == plural && each.version == version && each.group == group) return &each;
    }
    return nullptr;
  };
  if (const Kind* built_in = among(built_in_kinds())) return built_in;
  for (const Crd* crd : crds_of(group)) {
    if (const Kind* custom = among(crd->kinds())) return custom;
  }
  return nullptr;
}

std::vector<const Kind*> Catalog::kinds() const {
  std::vector<const Kind*> all;
  for (const Kind& kind : built_in_kinds()) all.push_back(&kind);
  for (const auto& crd : crds_) {
    for (const Kind& kind : crd->kinds()) all.push_back(&kind);
  }
  return all;
}

ResolvedKind Catalog::resolve(Arena& arena, Value manifest) const {
  const std::string_view api_version = manifest["apiVersion"].text();
  const std::string_view kind = manifest["kind"].text();
  if (const Kind* served = find(api_version, kind)) return {served};
  if (kind.empty()) return {.refusal = Refusal{.message = "kind not set", .path = {"kind"}}};

  const auto [group, version] = split_api_version(api_version);
  const bool has_crd =
      std::ranges::any_of(crds_of(group), [&](const Crd* crd) { return crd->kind() == kind; });
  if (!has_crd && may_be_custom(group) && !version.empty() && !contains(version, '/')) {
    return {&guess_kind(arena, api_version, kind)};
  }
  // kubectl's words: it finds no address to send the object to.
  const std::vector<const Kind*> served = kinds();
  const bool kind_exists = std::ranges::find(served, kind, &Kind::kind) != served.end();
  Refusal refusal = {
      404,
      "NotFound",
      fmt::format("no matches for kind {} in version {}", go::quote(kind), go::quote(api_version)),
      {kind_exists ? "apiVersion" : "kind"},
      hint_for_unserved(served, group, kind)};
  if (api_version.empty()) refusal = {.message = "apiVersion not set", .hint = refusal.hint};
  return {.refusal = std::move(refusal)};
}

const Kind& guess_kind(Arena& arena, std::string_view api_version, std::string_view kind) {
  const auto [group, version] = split_api_version(api_version);
  const std::string singular = to_lower(kind);
  Kind* guess =
      arena.make<Kind>(group, version, api_version, kind, arena.copy(english_plural(singular)),
                       arena.copy(singular), true, KindOrigin::kGuessed, &kNoSchema);
  guess->equivalents = {arena.make<const Kind*>(guess), 1};
  return *guess;
}

}  // namespace usher::kube
