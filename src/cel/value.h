#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/arena.h"
#include "cel/type.h"
#include "document/value.h"

// The kinds of value that exist only while CEL runs: errors, optionals, types and opaque values.
namespace usher::cel {

// Borrows the text.
constexpr Value error(std::string_view text) {
  return Value::handle(ValueKind::kError, text.data(), static_cast<uint32_t>(text.size()));
}
Value format_error(Arena& arena, fmt::string_view format, fmt::format_args args);
template <typename... Args>
Value error(Arena& arena, fmt::format_string<Args...> format, Args&&... args) {
  return format_error(arena, format, fmt::make_format_args(args...));
}
inline std::string_view error_text(Value value) { return {value.pointer<char>(), value.size()}; }

inline constexpr Value kNoSuchOverload = error("no such overload");

// What a variable's slot holds when it has no value. Reading it gives "no such attribute(s): NAME".
inline constexpr Value kUnbound = Value::handle(ValueKind::kError, nullptr);

inline constexpr Value kNone = Value::handle(ValueKind::kOptional, nullptr);
inline Value optional_of(Arena& arena, Value content) {
  return Value::handle(ValueKind::kOptional, arena.make<Value>(content));
}
constexpr bool is_optional(Value value) { return value.kind() == ValueKind::kOptional; }
// Of an optional; nullptr if it is empty.
inline const Value* optional_content(Value value) { return value.pointer<Value>(); }

constexpr Value type_value(const Type& type) { return Value::handle(ValueKind::kType, &type); }

// The type at run time, where every list is list(dyn).
const Type& type_of(Value value);

// The name of the Go type that holds such a value in the API server, for some errors print it.
std::string_view go_type_of(Value value);

class Collection;

// A value of a library's own type. It lives in an arena or is a constant, so it has no destructor.
class Opaque {
 public:
  virtual const Type& type() const = 0;

  // `this == other` as a bool or an error; `other` is never null or an error. `!=` and comparisons
  // of containers are built on this. With a value of another kind on the left, `==` is false.
  virtual Value equals(Value other, Arena& arena) const = 0;

  // For people, and for the errors that print a value.
  virtual std::string text() const = 0;

  // What cost rules take as its size.
  virtual uint64_t cost_size() const { return 1; }
  virtual std::string_view go_type() const { return type().name; }
  // The Go type that the server's value wraps, if the server cannot wrap it again. It tries when an
  // optional that holds the value is a branch of `?:` or read from a loop variable.
  virtual std::string_view go_content_type() const { return {}; }
  // How the server's maps tell such keys apart. Using one that they cannot cancels the evaluation.
  enum class Hashing : uint8_t { kByIdentity, kByText, kImpossible };
  virtual Hashing hashing() const { return Hashing::kByIdentity; }
  virtual const Collection* as_collection() const { return nullptr; }

  Value value() const { return Value::handle(ValueKind::kOpaque, this); }

 protected:
  ~Opaque() = default;
};

// The value must be of class T, as the arguments of an overload are known to be.
template <typename T = Opaque>
const T& as_opaque(Value value) {
  return static_cast<const T&>(*value.pointer<Opaque>());
}

// The value as a T if it is opaque and has that very type; otherwise nullptr.
template <typename T>
const T* opaque_if(Value value, const Type& type) {
  const bool matches = value.kind() == ValueKind::kOpaque && &as_opaque(value).type() == &type;
  return matches ? &as_opaque<T>(value) : nullptr;
}

// A list or map with behaviour of its own, such as one that follows a schema. If its type() is a
// list or a map, every function that takes one takes this too, by way of contents().
class Collection : public Opaque {
 public:
  // A plain list or map, whose children may be collections again; or an error.
  virtual Value contents(Arena& arena) const = 0;

  // The value or error under a map's key.
  virtual std::optional<Value> find(Value key, Arena& arena) const;
  // For a field whose FieldType has an index.
  virtual std::optional<Value> find_field(size_t /*index*/, Value name, Arena& arena) const {
    return find(name, arena);
  }

  // `this + other`.
  virtual Value concatenate(Value other, Arena& arena) const;

  // The number of items or entries.
  uint64_t cost_size() const override = 0;
  Value equals(Value other, Arena& arena) const override;
  std::string text() const override;
  const Collection* as_collection() const final { return this; }

 protected:
  ~Collection() = default;
};

inline const Collection* as_collection(Value value) {
  return value.kind() == ValueKind::kOpaque ? as_opaque(value).as_collection() : nullptr;
}

// The contents of a collection whose type is a list or a map. Any other value is given back.
Value plain(Value value, Arena& arena);

}  // namespace usher::cel
