#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "cel/library.h"
#include "cel/type.h"

namespace usher::cel {

// All that the libraries of an environment declare under one name.
struct Function {
  std::vector<const Overload*> overloads;
  FunctionRule rule;
};

struct Variable {
  std::string_view name;
  const Type* type;
  size_t slot;
};

// What an expression may name. Build one for each set of libraries, then copy it to declare
// variables: copies share the functions. Names, types and libraries are borrowed, and must outlive
// all that is compiled with them.
//
// The language is set up as in the API server: list and map literals are homogeneous, numbers of
// different types can be ordered, and literal durations, timestamps and patterns are validated.
class Environment {
 public:
  static constexpr size_t kMaxSlots = 64;

  // The standard library, and then these. Their order is that of the overloads.
  explicit Environment(std::span<const Library* const> libraries = {});

  // The name may have dots. `slot` is the variable's place in Evaluation::variables.
  // Declaring a name again replaces it.
  Environment& declare(std::string_view name, const Type& type, size_t slot);

  // Makes an object type's name known. As in the API server, an expression that names it passes
  // the check but cannot be planned.
  Environment& declare_type(const Type& type);

  // For a family of object types that is too large to list. `find` gives null for any other name,
  // and may make the type in the arena.
  using TypeFinder = const Type* (*)(std::string_view name, Arena& arena);
  Environment& declare_types(TypeFinder find);

  // Switches on `cel.bind(name, value, body)`, which only selectors of devices have.
  Environment& allow_bind() {
    allows_bind_ = true;
    return *this;
  }
  bool allows_bind() const { return allows_bind_; }

  // These give nullptr for what is not declared.
  const Variable* find_variable(std::string_view name) const;
  const Function* find_function(std::string_view name) const;
  const Type* find_type(std::string_view name) const;
  const Type* find_or_make_type(std::string_view name, Arena& arena) const;

  // For editors and hints, in no order.
  std::vector<const Overload*> overloads() const;
  std::span<const Variable> variables() const { return variables_; }

  const Features& features() const;

 private:
  struct Shared;

  std::shared_ptr<const Shared> shared_;
  std::vector<Variable> variables_;
  std::vector<const Type*> object_types_;
  TypeFinder find_other_type_ = nullptr;
  bool allows_bind_ = false;
};

}  // namespace usher::cel
