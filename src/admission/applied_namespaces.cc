#include "admission/applied_namespaces.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

namespace usher::admission {

struct AppliedNamespaces::Table {
  void append(Value stored) {
    const Value copy = deep_copy(arena, stored);
    places[copy["metadata"]["name"].text()].push_back(objects.size());
    objects.push_back(copy);
  }

  std::shared_mutex mutex;
  Arena arena;
  std::vector<Value> objects;
  std::unordered_map<std::string_view, std::vector<size_t>> places;
};

Value AppliedNamespaces::find(std::string_view name) const {
  if (!table_) return {};
  const std::shared_lock lock(table_->mutex);
  const auto found = table_->places.find(name);
  if (found == table_->places.end()) return {};
  const auto hidden = std::ranges::lower_bound(found->second, visible_);
  return hidden == found->second.begin() ? Value() : table_->objects[*(hidden - 1)];
}

AppliedNamespaces AppliedNamespaces::with(Value stored) const {
  AppliedNamespaces next = *this;
  ++next.visible_;
  if (!table_) next.table_ = std::make_shared<Table>();
  const std::shared_ptr<Table> shared = next.table_;
  const std::scoped_lock lock(shared->mutex);
  if (shared->objects.size() != visible_) {
    // Another line has gone on from here, so this one needs a table of its own.
    next.table_ = std::make_shared<Table>();
    for (size_t i = 0; i < visible_; ++i) next.table_->append(shared->objects[i]);
  }
  next.table_->append(stored);
  return next;
}

}  // namespace usher::admission
