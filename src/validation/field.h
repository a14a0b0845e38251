#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "formats/names.h"
#include "validation/run.h"

namespace usher::validation {

struct Step;

// A place in the object that is being validated: its value, which is null if the field is absent,
// and all that is needed to report a fault there. Cheap to copy. One that a rule is given, and all
// that are made from it, are valid until that rule returns.
//
// The object has been through Go's types, so a field is absent, or has the type of its schema.
// Names and texts that are passed in are borrowed until the run ends.
class Field {
 public:
  // The whole object.
  explicit Field(Run& run) : run_(&run), value_(run.request.object) {}

  // Reading. An absent field reads as Go's zero value.

  const Value& value() const { return value_; }
  std::string_view text() const { return value_.text(); }
  int64_t number() const { return value_.is_int() ? value_.as_int() : 0; }
  size_t size() const { return value_.size(); }  // Bytes, items or entries.
  bool is_true() const { return value_.is_true(); }
  bool is_set() const { return !value_.is_null(); }
  // Neither absent nor false, 0, "", [] or {}.
  bool is_filled() const { return is_filled(value_); }
  static bool is_filled(Value value) {
    return value.is_bool() || value.is_int() ? value.as_int() != 0 : value.size() > 0;
  }
  // As the manifest has it, before decoding.
  Value written() const;
  // Absent, but `[]` or `{}` in the manifest. Decoding drops those, and Go tells them from nil.
  bool is_written_empty() const;
  // Whether the text is one of these words, which spaces separate.
  bool is(std::string_view words) const { return is_among(text(), words); }
  static bool is_among(std::string_view text, std::string_view words);

  // The value at this place in the old object; null on CREATE.
  Value old() const;
  // By meaning, as the server compares: 1 equals 1000m. False on CREATE.
  bool has_changed() const;
  // Of a list's item, or of a field of one: whether an earlier item has the same there.
  bool is_repeat() const;
  // Null for a place that the kind does not have.
  const kube::Schema* schema() const;

  Run& run() const { return *run_; }
  Arena& arena() const { return run_->arena; }
  const kube::Release& release() const { return run_->request.release; }
  const kube::FieldPath& path() const { return path_; }
  size_t index() const { return path_.index(); }
  std::string_view name() const { return path_.name(); }

  // Moving.

  Field operator[](Key name) const { return child(name, value_[name]); }
  // The same, if its value has been looked up already.
  [[gnu::always_inline]] Field child(Key name, Value value) const {
    return child(value, pinned().path_ / name.text());
  }
  Field item(size_t index) const { return child(value_.items()[index], pinned().path_ / index); }
  // An entry of a map, printed as "[key]".
  Field entry(Key key) const { return child(value_[key], pinned().path_.key(key.text())); }
  // Promises that this one outlives its children and its copies, which spares a copy for them.
  const Field& outliving_children() const { return *(pinned_ = this); }
  const Field& parent() const { return *parent_; }
  const Field& root() const { return parent_ ? parent_->root() : *this; }

  // For `for (const Field& item : list.items())`, and the same with entries().
  class Children;
  Children items() const;
  Children entries() const;

  // The server's paths are not always real ones. These change what is printed, and not the line.
  Field unnamed() const;                         // Without its last step.
  Field shown_as(std::string_view name) const;   // With another last step, which may be "a.b".
  Field shown_at(std::string_view whole) const;  // With another path altogether.

  // The same place with another value, or another old one.
  Field with_value(Value value) const;
  Field with_old(Value old) const;

  // Hands `context` to all rules that are run on the result or below it. It must outlive them.
  template <typename T>
  Field with(const T* context) const {
    Field field = unpinned();
    field.context_ = arena().make<Context>(&kContextTag<T>, context, context_);
    return field;
  }
  // The nearest of that type; there must be one.
  template <typename T>
  const T& context() const {
    return *static_cast<const T*>(find_context(&kContextTag<T>));
  }

  // Runs a table, a function or a single step here; true if that finds no fault.
  bool check(const Step& step) const;

  // Reporting, in apimachinery's words. Those that print the value print shown().

  kube::FieldError& required(std::string_view detail = {}) const;
  kube::FieldError& forbidden(std::string_view detail) const;
  kube::FieldError& invalid(std::string_view detail) const;
  // One fault for each detail; true if there are none.
  bool invalid_for_each(const formats::NameFaults& details) const;
  kube::FieldError& unsupported(std::string_view words) const;
  kube::FieldError& duplicate() const;
  kube::FieldError& not_found() const;
  kube::FieldError& too_many(size_t most) const;
  kube::FieldError& too_long(size_t most_bytes) const;
  // "PATH: TEXT"
  void warn(std::string_view text) const;
  void warn_without_path(std::string text) const;

  // The value as the server prints it: Go's zero value if it is absent, and a map with sorted keys.
  Value shown() const;
  // The same place, with the value of a struct, or of a list of them, as the server prints its
  // internal type. `layout` names Go's fields in order: "Type RollingUpdate{MaxUnavailable
  // MaxSurge}". Write "GoName=jsonName" if those differ by more than case. A name in lower case is
  // of a type with JSON tags, and is left out if absent.
  Field as_struct(std::string_view layout) const;

 private:
  struct Context {
    const void* tag;
    const void* value;
    const Context* outer;
  };
  template <typename T>
  static constexpr char kContextTag = 0;

  [[gnu::always_inline]] Field child(Value value, const kube::FieldPath& path) const {
    return {run_, value, &pinned(), path, context_};
  }
  Field(Run* run, Value value, const Field* parent, const kube::FieldPath& path,
        const Context* context)
      : run_(run), value_(value), parent_(parent), path_(path), context_(context) {}

  // A copy in the arena, at which children can point however long they live.
  [[gnu::always_inline]] const Field& pinned() const { return pinned_ ? *pinned_ : pin(); }
  const Field& pin() const;
  Field unpinned() const {
    Field copy = *this;
    copy.pinned_ = nullptr;
    return copy;
  }
  Field printed(const kube::FieldPath& before) const;
  const kube::Property* property() const;
  const void* find_context(const void* tag) const;

  Run* run_;
  Value value_;
  const Field* parent_ = nullptr;
  kube::FieldPath path_;
  const Context* context_ = nullptr;
  const Value* old_ = nullptr;  // If null, it follows from the parent's.
  mutable const Field* pinned_ = nullptr;
  bool is_as_shown_ = false;  // `value_` is already in the form that is printed.
};

class Field::Children {
 public:
  struct Iterator {
    Field operator*() const {
      if (owner->value_.is_list()) return owner->item(index);
      const Entry& entry = owner->value_.entries()[index];
      return owner->child(entry.value, owner->path_.key(entry.key.text()));
    }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;

    const Field* owner;
    size_t index;
  };

  Children(const Field& owner, size_t size)
      : owner_(size > 0 ? &owner.pinned() : nullptr), size_(size) {}

  Iterator begin() const { return {owner_, 0}; }
  Iterator end() const { return {owner_, size_}; }

 private:
  const Field* owner_;
  size_t size_;
};

inline Field::Children Field::items() const { return {*this, value_.items().size()}; }
inline Field::Children Field::entries() const { return {*this, value_.entries().size()}; }

}  // namespace usher::validation
