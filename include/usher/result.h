#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace usher {

/// A part of a file. Lines and columns count from 1, columns in bytes; the end is the first byte
/// after it. All are 0 if it is not known.
struct TextRange {
  int line = 0;
  int column = 0;
  int end_line = 0;
  int end_column = 0;
};

/// Something to tell the user, and where in their files it applies.
struct Diagnostic {
  std::string message;
  std::string file = {};  ///< Empty if no file is at fault.
  int line = 0;           ///< From 1; 0 if unknown.
  int column = 0;         ///< The same, in bytes. Known only within an expression.

  /// "file:line: message", less what is unknown.
  std::string to_string() const;

  bool operator==(const Diagnostic&) const = default;
};

/// A value, or the reason why there is none. Reading the side that is absent throws.
template <typename T = void>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Diagnostic error) : state_(std::move(error)) {}

  bool ok() const { return state_.index() == 0; }
  explicit operator bool() const { return ok(); }

  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  const Diagnostic& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Diagnostic> state_;
};

/// Success, or the reason for a failure.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Diagnostic error) : error_(std::move(error)) {}

  bool ok() const { return !error_.has_value(); }
  explicit operator bool() const { return ok(); }

  const Diagnostic& error() const { return error_.value(); }

 private:
  std::optional<Diagnostic> error_;
};

}  // namespace usher
