#include "kube/validation/field_error.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/go_format.h"
#include "base/text.h"
#include "document/json_writer.h"
#include "formats/wording.h"
#include "kube/refusal.h"
#include "kube/validation/fault_phrases.h"

namespace usher::kube {
namespace {

std::string describe_bad_value(Value value) {
  if (value.is_string()) return go::quote(value.as_string());
  if (value.is_double()) return go::format_g(value.as_double());
  if (!formats::wording().shows_values_as_json) {
    if (std::optional<std::string> text = typed_in_go_syntax(value)) return *std::move(text);
  }
  return to_json(value, {.escape = go::JsonEscape::kHtml});
}

std::string with_detail(std::string head, std::string_view detail) {
  if (!detail.empty()) head.append(": ").append(detail);
  return head;
}

}  // namespace

static_assert(std::is_trivially_copyable_v<FieldPath>);

Path FieldPath::steps() const {
  Path path;
  for (const FieldPath* at = this; at; at = at->parent_) {
    if (!at->is_root() && at->role_ != Role::kShown && at->role_ != Role::kWhole)
      path.push_back(at->step());
  }
  std::ranges::reverse(path);
  return path;
}

std::string FieldPath::to_string() const {
  if (role_ == Role::kWhole) return std::string(name());
  std::string text = parent_ ? parent_->to_string() : "";
  if (is_root() || role_ == Role::kHidden) return text;
  if (is_index_) return fmt::format("{}[{}]", text, index());
  if (is_key()) return fmt::format("{}[{}]", text, name());
  return concatenate({text, text.empty() ? "" : ".", name()});
}

std::string FieldError::to_string() const {
  return (field.empty() ? "<nil>" : field) + ": " + body;
}

FieldError& FieldErrors::required(const FieldPath& path, std::string_view detail) {
  return add(ErrorType::kRequired, path, with_detail("Required value", detail));
}

FieldError& FieldErrors::forbidden(const FieldPath& path, std::string_view detail) {
  return add(ErrorType::kForbidden, path, with_detail("Forbidden", detail));
}

FieldError& FieldErrors::invalid(const FieldPath& path, Value value, std::string_view detail) {
  return add(ErrorType::kInvalid, path,
             with_detail("Invalid value: " + describe_bad_value(value), detail));
}

FieldError& FieldErrors::unsupported(const FieldPath& path, Value value,
                                     std::span<const std::string_view> supported) {
  std::string body = "Unsupported value: " + describe_bad_value(value);
  for (const std::string_view& each : supported) {
    body.append(&each == supported.data() ? ": supported values: " : ", ").append(go::quote(each));
  }
  FieldError& error = add(ErrorType::kUnsupported, path, std::move(body));
  if (const std::string_view meant = closest_spelling(value.text(), supported); !meant.empty()) {
    error.hint = fmt::format("did you mean {}?", go::quote(meant));
  }
  return error;
}

FieldError& FieldErrors::duplicate(const FieldPath& path, Value value) {
  return add(ErrorType::kDuplicate, path, "Duplicate value: " + describe_bad_value(value));
}

FieldError& FieldErrors::not_found(const FieldPath& path, Value value) {
  return add(ErrorType::kNotFound, path, "Not found: " + describe_bad_value(value));
}

FieldError& FieldErrors::too_many(const FieldPath& path, size_t count, size_t most) {
  return add(ErrorType::kTooMany, path,
             fmt::format("Too many: {}: must have at most {}", count, amount(most, "item")));
}

FieldError& FieldErrors::too_long(const FieldPath& path, size_t most_bytes) {
  return add(ErrorType::kTooLong, path, too_long_body(formats::wording().too_long, most_bytes));
}

FieldError& FieldErrors::internal(const FieldPath& path, std::string_view detail) {
  return add(ErrorType::kInternal, path, with_detail("Internal error", detail));
}

FieldError& FieldErrors::add(ErrorType type, const FieldPath& path, std::string body) {
  std::string field = path.to_string();
  reword_for_release(field, body);
  // Each of many faults may quote the same long list.
  constexpr size_t kMostBytes = size_t{64} << 20;
  bytes_ += body.size() + sizeof(FieldError);
  if (bytes_ > kMostBytes) throw LimitExceeded("finds more faults than fit in 64 MiB");
  return errors_.emplace_back(FieldError{type, path.steps(), std::move(field), std::move(body)});
}

void FieldErrors::invalid_for_each(const FieldPath& path, Value value,
                                   std::span<const std::string> messages) {
  for (const std::string& message : messages) invalid(path, value, message);
}

void FieldErrors::expect_one_of(const FieldPath& path, Value value,
                                std::initializer_list<std::string_view> supported) {
  if (!contains(supported, value.text())) unsupported(path, value, supported);
}

void FieldErrors::append(FieldErrors other) {
  std::ranges::move(other.errors_, std::back_inserter(errors_));
}

Refusal FieldErrors::as_refusal(const Kind& kind, std::string_view name) const {
  std::vector<std::string> messages;
  messages.reserve(errors_.size());
  for (const FieldError& error : errors_) messages.push_back(error.to_string());
  return {
      .code = 422,
      .reason = "Invalid",
      .message = fmt::format("{}{}{} {} is invalid: {}", kind.kind, kind.group.empty() ? "" : ".",
                             kind.group, go::quote(name), aggregate_messages(messages)),
      .path = errors_.front().path,
      .hint = errors_.front().hint,
      .errors = errors_};
}

std::string shown_value(Value value) {
  if (!value.is_map() && !value.is_list()) return describe_bad_value(value);
  return formats::wording().shows_values_as_json ? to_json(value, kGoJson) : in_go_syntax(value);
}

std::string aggregate_messages(std::span<const std::string> messages) {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string_view> distinct;
  for (const std::string& message : messages) {
    if (seen.insert(message).second) distinct.push_back(message);
  }
  const std::string joined = join(distinct, ", ");
  return distinct.size() > 1 ? "[" + joined + "]" : joined;
}

}  // namespace usher::kube
