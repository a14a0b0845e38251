#include "validation/field.h"

#include <stdexcept>

#include "base/text.h"
#include "kube/equality.h"
#include "validation/go_values.h"

namespace usher::validation {

[[gnu::noinline]] bool Field::is_among(std::string_view text, std::string_view words) {
  for (size_t start = 0; start + text.size() <= words.size(); ++start) {
    const size_t end = start + text.size();
    if ((end == words.size() || words[end] == ' ') &&
        same_bytes(words.data() + start, text.data(), text.size())) {
      return !contains(text, ' ');
    }
    while (start < words.size() && words[start] != ' ') ++start;
  }
  return false;
}

[[gnu::noinline]] const Field& Field::pin() const {
  const Field* copy = arena().make<Field>(*this);
  pinned_ = copy->pinned_ = copy;
  return *copy;
}

Value Field::written() const {
  Written place = {run_->written};
  for (const PathStep& step : path_.steps()) place = place[step];
  return place.value;
}

bool Field::is_written_empty() const {
  if (is_set()) return false;
  const Value manifest = written();
  return (manifest.is_list() || manifest.is_map()) && manifest.size() == 0;
}

Value Field::old() const {
  if (old_) return *old_;
  if (!run_->is_update()) return {};
  if (!parent_) return run_->request.old_object;
  const Value around = parent_->old();
  if (!path_.is_index()) return around[name()];
  return index() < around.items().size() ? around.items()[index()] : Value();
}

bool Field::has_changed() const {
  if (!run_->is_update()) return false;
  const kube::Schema* type = schema();
  return !(type ? kube::semantically_equal(arena(), *type, value_, old())
                : same_value(value_, old()));
}

bool Field::is_repeat() const {
  const bool is_item = path_.is_index();
  const Field& in_list = is_item ? *this : *parent_;
  const std::string_view key = is_item ? "" : name();
  const Value own = is_item ? value_ : in_list.value_[key];
  return in_list.index() > 0 &&
         run_->lists.find(in_list.parent_->value_, key, own) < in_list.index();
}

const kube::Property* Field::property() const {
  const kube::Schema* around = parent_ ? parent_->schema() : nullptr;
  return around && !path_.is_index() ? around->find(name()) : nullptr;
}

const kube::Schema* Field::schema() const {
  if (!parent_) return run_->request.object_version->schema;
  const kube::Schema* around = parent_->schema();
  if (!around || around->items) return around ? around->items : nullptr;
  const kube::Property* found = path_.is_index() ? nullptr : around->find(name());
  return found ? found->schema : nullptr;
}

Field Field::printed(const kube::FieldPath& before) const {
  Field field = unpinned();
  field.path_ = path_.hidden_under(*arena().make<kube::FieldPath>(before));
  return field;
}

Field Field::unnamed() const { return printed(parent_->path_); }

Field Field::shown_as(std::string_view name) const { return printed(parent_->path_.shown(name)); }

Field Field::shown_at(std::string_view whole) const {
  return printed(parent_->path_.replaced_by(whole));
}

Field Field::with_value(Value value) const {
  Field field = unpinned();
  field.value_ = value;
  field.is_as_shown_ = false;
  return field;
}

Field Field::with_old(Value old) const {
  Field field = unpinned();
  field.old_ = arena().make<Value>(old);
  return field;
}

const void* Field::find_context(const void* tag) const {
  for (const Context* context = context_; context; context = context->outer) {
    if (context->tag == tag) return context->value;
  }
  throw std::logic_error("a rule for " + path_.to_string() + " lacks its context");
}

kube::FieldError& Field::required(std::string_view detail) const {
  return run_->errors.required(path_, detail);
}

kube::FieldError& Field::forbidden(std::string_view detail) const {
  return run_->errors.forbidden(path_, detail);
}

kube::FieldError& Field::invalid(std::string_view detail) const {
  return run_->errors.invalid(path_, shown(), detail);
}

bool Field::invalid_for_each(const formats::NameFaults& details) const {
  for (const std::string& detail : details) invalid(detail);
  return details.empty();
}

kube::FieldError& Field::unsupported(std::string_view words) const {
  return run_->errors.unsupported(path_, shown(), split(words, ' '));
}

kube::FieldError& Field::duplicate() const { return run_->errors.duplicate(path_, shown()); }

kube::FieldError& Field::not_found() const { return run_->errors.not_found(path_, shown()); }

kube::FieldError& Field::too_many(size_t most) const {
  return run_->errors.too_many(path_, size(), most);
}

kube::FieldError& Field::too_long(size_t most_bytes) const {
  return run_->errors.too_long(path_, most_bytes);
}

void Field::warn(std::string_view text) const {
  warn_without_path(concatenate({path_.to_string(), ": ", text}));
}

void Field::warn_without_path(std::string text) const {
  run_->reply.warn(std::move(text), path_.steps());
}

Value Field::shown() const {
  if (is_as_shown_) return value_;
  if (is_written_empty()) return written();
  const kube::Property* as_property = property();
  return go_value(arena(), value_, schema(), as_property && as_property->pointer);
}

Field Field::as_struct(std::string_view layout) const {
  Field field = with_value(go_struct(arena(), value_, schema(), layout, written()));
  field.is_as_shown_ = true;
  return field;
}

}  // namespace usher::validation
