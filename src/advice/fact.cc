#include "advice/fact.h"

#include "base/text.h"

namespace usher::advice {
namespace {

bool is_empty_container(Value value) {
  return (value.is_list() || value.is_map()) && value.size() == 0;
}

void widen(Fact& fact, const Fact& by) {
  constexpr size_t kMostParts = 32;
  for (const InputPart& part : by.parts) {
    if (!contains(fact.parts, part) && fact.parts.size() < kMostParts) fact.parts.push_back(part);
  }
  if (by.element) {
    fact.element = std::make_shared<const Fact>(fact.element ? either(*fact.element, *by.element)
                                                             : *by.element);
  }
  // An empty default, as in orValue([]), adds no field that could be read.
  fact.may_be_other = fact.may_be_other || by.may_be_other || fact.parts.size() == kMostParts ||
                      (by.constant && !is_empty_container(*by.constant));
  if (!fact.failed_read) fact.failed_read = by.failed_read;
  fact.is_about_request = fact.is_about_request || by.is_about_request;
}

}  // namespace

Fact either(const Fact& a, const Fact& b) {
  if (a.constant && b.constant && same_value(*a.constant, *b.constant))
    return a.failed_read ? a : b;
  Fact fact = {.is_none = a.is_none && b.is_none, .always_fails = a.always_fails && b.always_fails};
  widen(fact, a);
  widen(fact, b);
  return fact;
}

Fact element_of(const Fact& container) {
  Fact element = {.may_be_other = container.may_be_other || container.constant.has_value()};
  for (const auto& [path, schema, owner] : container.parts) {
    element.parts.push_back({path + "[]", schema ? schema->items : nullptr, owner});
  }
  return container.element ? either(element, *container.element) : element;
}

}  // namespace usher::advice
