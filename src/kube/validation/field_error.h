#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/path.h"
#include "document/value.h"
#include "kube/api/kind.h"

// Lets clang warn of a result that outlives the object that it points at.
#ifdef __clang__
#define USHER_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define USHER_LIFETIMEBOUND
#endif

namespace usher::kube {

struct Refusal;

// Where a walk stands, as a chain of steps on its stack: `path / "ports" / 0`. It costs nothing
// until it is printed. A child points at its parent, so pass a chain of several new steps as an
// argument, or give each step a variable. Names are borrowed, also by the errors made here.
class FieldPath {
 public:
  constexpr FieldPath() = default;  // The root.
  constexpr FieldPath(const char* name) : FieldPath(nullptr, name, Role::kPlain) {}

  FieldPath operator/(std::string_view name) const USHER_LIFETIMEBOUND {
    return {this, name, Role::kPlain};
  }
  FieldPath operator/(size_t index) const USHER_LIFETIMEBOUND {
    return {this, index, Role::kPlain};
  }
  // A key of a map, which is printed as "[app]".
  FieldPath key(std::string_view name) const USHER_LIFETIMEBOUND {
    return {this, name, Role::kKey};
  }
  // A name that the server prints, though the document has no such step.
  FieldPath shown(std::string_view name) const USHER_LIFETIMEBOUND {
    return {this, name, Role::kShown};
  }
  // A step of the document that the server does not print.
  FieldPath hidden(std::string_view name) const USHER_LIFETIMEBOUND {
    return {this, name, Role::kHidden};
  }
  FieldPath hidden(size_t index) const USHER_LIFETIMEBOUND { return {this, index, Role::kHidden}; }

  // The same step under another parent, where it is not printed.
  FieldPath hidden_under(const FieldPath& parent USHER_LIFETIMEBOUND) const {
    FieldPath hidden = *this;
    hidden.parent_ = &parent;
    hidden.role_ = Role::kHidden;
    return hidden;
  }
  // Prints `whole` in place of all steps so far.
  FieldPath replaced_by(std::string_view whole) const USHER_LIFETIMEBOUND {
    return {this, whole, Role::kWhole};
  }

  // The way through the document, for finding the line.
  Path steps() const;
  // As the server names the field: "spec.labels[app]". Empty for the root.
  std::string to_string() const;

  bool is_root() const { return role_ == Role::kRoot; }
  bool is_key() const { return role_ == Role::kKey; }
  const FieldPath* parent() const { return parent_; }
  PathStep step() const { return is_index_ ? PathStep(index()) : PathStep(name()); }
  bool is_index() const { return is_index_; }
  // Each needs its kind of step.
  size_t index() const { return size_or_index_; }
  std::string_view name() const { return {name_, size_or_index_}; }

 private:
  enum class Role : uint8_t { kRoot, kPlain, kKey, kShown, kWhole, kHidden };

  constexpr FieldPath(const FieldPath* parent, std::string_view name, Role role)
      : parent_(parent),
        name_(name.data()),
        size_or_index_(static_cast<uint32_t>(name.size())),
        role_(role) {}
  constexpr FieldPath(const FieldPath* parent, size_t index, Role role)
      : parent_(parent),
        size_or_index_(static_cast<uint32_t>(index)),
        is_index_(true),
        role_(role) {}

  // Not a PathStep, which is slower to copy: validation makes hundreds of these for an object.
  const FieldPath* parent_ = nullptr;
  const char* name_ = nullptr;
  uint32_t size_or_index_ = 0;
  bool is_index_ = false;
  Role role_ = Role::kRoot;
};

// apimachinery's field.ErrorType.
enum class ErrorType : uint8_t {
  kRequired,
  kForbidden,
  kInvalid,
  kTypeInvalid,
  kUnsupported,
  kDuplicate,
  kNotFound,
  kTooMany,
  kTooLong,
  kInternal,
};

struct FieldError {
  ErrorType type;
  Path path;          // For its line.
  std::string field;  // As the server names it; empty for the root.
  std::string body;   // As "Invalid value: 3: must be even".
  // Of an error within a string, such as an expression: the byte at fault.
  std::optional<size_t> offset = {};
  std::string hint = {};  // usher's own words.

  std::string to_string() const;
};

// The faults that validation finds in an object, in apimachinery's words. A map is shown with its
// keys in the order given, as the server shows a struct. A returned reference lasts until the next
// error is added.
class FieldErrors {
 public:
  FieldError& required(const FieldPath& path, std::string_view detail = {});
  FieldError& forbidden(const FieldPath& path, std::string_view detail);
  FieldError& invalid(const FieldPath& path, Value value, std::string_view detail);
  FieldError& unsupported(const FieldPath& path, Value value,
                          std::span<const std::string_view> supported);
  FieldError& duplicate(const FieldPath& path, Value value);
  FieldError& not_found(const FieldPath& path, Value value);
  FieldError& too_many(const FieldPath& path, size_t count, size_t most);
  FieldError& too_long(const FieldPath& path, size_t most_bytes);
  FieldError& internal(const FieldPath& path, std::string_view detail);
  // `body` is all that follows the field's name.
  FieldError& add(ErrorType type, const FieldPath& path, std::string body);

  // An `invalid` for each of a name validator's messages.
  void invalid_for_each(const FieldPath& path, Value value, std::span<const std::string> messages);

  // An error unless the value is one of `supported`.
  void expect_one_of(const FieldPath& path, Value value,
                     std::initializer_list<std::string_view> supported);

  void append(FieldErrors other);
  // Drops all but the first `count`.
  void truncate(size_t count) { errors_.resize(count); }

  bool empty() const { return errors_.empty(); }
  size_t size() const { return errors_.size(); }
  std::span<const FieldError> all() const { return errors_; }

  // `KIND.GROUP "NAME" is invalid: ...`, with the path of the first error. There must be one.
  Refusal as_refusal(const Kind& kind, std::string_view name) const;

 private:
  std::vector<FieldError> errors_;
  size_t bytes_ = 0;
};

// A value as the server shows it in an error. The keys of a map are sorted, as those of a Go map.
std::string shown_value(Value value);

// As Go's aggregate errors print: one alone, or "[A, B]" with repeats removed.
std::string aggregate_messages(std::span<const std::string> messages);

}  // namespace usher::kube
