#include "suite/patch.h"

#include <charconv>

#include "base/text.h"
#include "document/builder.h"

namespace usher::suite {
namespace {

Value merge(Arena& arena, Value target, Value patch) {
  if (!patch.is_map()) return patch;
  MapBuilder merged(arena, target, patch.size());
  for (const auto& [key, value] : patch.entries()) {
    if (value.is_null()) {
      merged.erase(key.text());
    } else {
      merged.set(key.text(), merge(arena, target[key.text()], value));
    }
  }
  return merged.build();
}

std::string_view unescape_token(Arena& arena, std::string_view token) {
  std::string plain;
  for (size_t i = 0; i < token.size(); ++i) {
    const std::string_view pair = token.substr(i, 2);
    plain += pair == "~1" ? '/' : token[i];
    if (pair == "~0" || pair == "~1") ++i;
  }
  return arena.copy(plain);
}

struct Edit {
  std::string_view op;
  Value value;
};

// These give none if the path leads nowhere.
std::optional<Value> edit_at(Arena& arena, Value target, std::span<const std::string_view> path,
                             const Edit& edit);

std::optional<Value> edit_list(Arena& arena, Value list, std::span<const std::string_view> path,
                               const Edit& edit) {
  const std::string_view token = path[0];
  size_t index = list.size();
  const char* end = token.data() + token.size();
  const auto [stop, error] = std::from_chars(token.data(), end, index);
  const bool inserts = path.size() == 1 && edit.op == "add";
  if ((token != "-" && (error != std::errc() || stop != end)) ||
      index >= list.size() + (inserts ? 1 : 0)) {
    return std::nullopt;
  }
  const std::optional<Value> item =
      inserts ? edit.value : edit_at(arena, list.items()[index], path.subspan(1), edit);
  if (!item) return std::nullopt;
  ListBuilder edited(arena, list.size() + 1);
  edited.append(list.items().first(index));
  if (path.size() > 1 || edit.op != "remove") edited.push_back(*item);
  edited.append(list.items().subspan(inserts ? index : index + 1));
  return edited.build();
}

std::optional<Value> edit_at(Arena& arena, Value target, std::span<const std::string_view> path,
                             const Edit& edit) {
  if (path.empty()) return edit.value;
  if (target.is_list()) return edit_list(arena, target, path, edit);
  const std::string_view key = unescape_token(arena, path[0]);
  const bool is_last = path.size() == 1;
  if (!target.is_map() || !(target.find(key) || (is_last && edit.op == "add"))) return std::nullopt;
  if (is_last && edit.op == "remove") return MapBuilder(arena, target, 0).erase(key).build();
  const std::optional<Value> child = edit_at(arena, target[key], path.subspan(1), edit);
  return child ? std::optional(with_field(arena, target, key, *child)) : std::nullopt;
}

Result<Value> apply_operation(Arena& arena, Value target, Value operation) {
  constexpr size_t kLongestPath = 100;
  const Edit edit = {operation["op"].text(), operation["value"]};
  const std::string_view pointer = operation["path"].text();
  const bool takes_value = edit.op == "add" || edit.op == "replace";
  if ((!takes_value && edit.op != "remove") || !pointer.starts_with('/') ||
      operation.size() != (takes_value ? 3 : 2) ||
      takes_value != (operation.find("value") != nullptr)) {
    return failure(
        "each step of a patch is {{op: add or replace, path: /a/0, value: ...}} or {{op: remove, "
        "path: /a/0}}");
  }
  const std::vector<std::string_view> path = split(pointer.substr(1), '/');
  const std::optional<Value> edited =
      path.size() > kLongestPath ? std::nullopt : edit_at(arena, target, path, edit);
  if (!edited) return failure("cannot {} {}: the object has no such place", edit.op, pointer);
  return *edited;
}

}  // namespace

Result<Value> apply_patch(Arena& arena, Value target, Value patch) {
  if (patch.is_map()) return merge(arena, target, patch);
  if (!patch.is_list()) return failure("a patch is a map to merge, or a list of steps");
  Result<Value> result = target;
  for (size_t i = 0; result && i < patch.size(); ++i) {
    result = apply_operation(arena, *result, patch.items()[i]);
  }
  return result;
}

}  // namespace usher::suite
