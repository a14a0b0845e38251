#include "cel/environment.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "cel/lib/standard.h"

namespace usher::cel {

struct Environment::Shared {
  std::unordered_map<std::string_view, Function> functions;
  std::vector<const Type*> types;
  Features features;

  void add(const Library& library) {
    for (const Overload& overload : library.overloads) {
      functions[overload.function].overloads.push_back(&overload);
    }
    types.insert(types.end(), library.types.begin(), library.types.end());
    features.optionals |= library.features.optionals;
    features.two_variable_macros |= library.features.two_variable_macros;
    features.quoted_names |= library.features.quoted_names;
    features.sort_by |= library.features.sort_by;
    features.format_checks |= library.features.format_checks;
  }

  void add_rules(const Library& library) {
    for (const FunctionRule& rule : library.rules) {
      const auto found = functions.find(rule.function);
      if (found != functions.end()) found->second.rule = rule;
    }
  }
};

Environment::Environment(std::span<const Library* const> libraries) {
  auto shared = std::make_shared<Shared>();
  shared->functions.reserve(192);
  for (const Library& library : standard_libraries()) shared->add(library);
  for (const Library* library : libraries) shared->add(*library);
  for (const Library& library : standard_libraries()) shared->add_rules(library);
  for (const Library* library : libraries) shared->add_rules(*library);
  shared_ = std::move(shared);
}

Environment& Environment::declare(std::string_view name, const Type& type, size_t slot) {
  if (slot >= kMaxSlots) throw std::out_of_range("a CEL variable's slot is too large");
  std::erase_if(variables_, [name](const Variable& variable) { return variable.name == name; });
  variables_.push_back({name, &type, slot});
  return *this;
}

Environment& Environment::declare_type(const Type& type) {
  object_types_.push_back(&type);
  return *this;
}

Environment& Environment::declare_types(TypeFinder find) {
  find_other_type_ = find;
  return *this;
}

const Variable* Environment::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &Variable::name);
  return found == variables_.end() ? nullptr : &*found;
}

std::vector<const Overload*> Environment::overloads() const {
  std::vector<const Overload*> all;
  for (const auto& [name, function] : shared_->functions) {
    all.insert(all.end(), function.overloads.begin(), function.overloads.end());
  }
  return all;
}

const Function* Environment::find_function(std::string_view name) const {
  const auto found = shared_->functions.find(name);
  return found == shared_->functions.end() ? nullptr : &found->second;
}

const Type* Environment::find_type(std::string_view name) const {
  for (const std::vector<const Type*>* types : {&object_types_, &shared_->types}) {
    const auto found = std::ranges::find(*types, name, &Type::name);
    if (found != types->end()) return *found;
  }
  return nullptr;
}

const Type* Environment::find_or_make_type(std::string_view name, Arena& arena) const {
  const Type* listed = find_type(name);
  return listed || !find_other_type_ ? listed : find_other_type_(name, arena);
}

const Features& Environment::features() const { return shared_->features; }

}  // namespace usher::cel
