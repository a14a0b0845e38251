#include "kube/api/schema.h"

#include <algorithm>

namespace usher::kube {

const Property* Schema::search(Key name) const {
  // A scan compares one word for each property, which beats a search by text on any usual type.
  constexpr size_t kLongestScan = 64;
  if (properties.size() <= kLongestScan) {
    for (const Property& property : properties) {
      if (name.matches(property.name.value())) return &property;
    }
    return nullptr;
  }
  auto found = std::ranges::lower_bound(properties, name.text(), {},
                                        [](const Property& each) { return each.name.text(); });
  return found != properties.end() && found->name.text() == name.text() ? &*found : nullptr;
}

}  // namespace usher::kube
