#include "validation/run.h"

namespace usher::validation {

std::optional<size_t> ListSearch::find(Value list, std::string_view key, Value wanted) {
  constexpr size_t kLongestScanned = 32;
  const std::span<const Value> items = list.items();
  if (items.empty()) return std::nullopt;
  const Key field = key;
  const auto value_at = [&](size_t i) { return key.empty() ? items[i] : items[i][field]; };
  if (items.size() <= kLongestScanned) {
    for (size_t i = 0; i < items.size(); ++i) {
      const Value* found = key.empty() ? &items[i] : items[i].find(field);
      const Value value = found ? *found : Value();
      if (value.size() != wanted.size()) continue;
      if (value.is_string() && wanted.is_string() ? same_string(value, wanted)
                                                  : same_value(value, wanted))
        return i;
    }
    return std::nullopt;
  }
  const auto [entry, is_new] =
      indexes_.try_emplace({items.data(), key}, items.size(), hash_value, same_value);
  Index& index = entry->second;
  for (size_t i = 0; is_new && i < items.size(); ++i) index.try_emplace(value_at(i), i);
  const auto found = index.find(wanted);
  return found == index.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace usher::validation
