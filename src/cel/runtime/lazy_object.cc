#include "cel/runtime/lazy_object.h"

#include <algorithm>

#include "document/builder.h"

namespace usher::cel {
namespace {

// Fields that read one another nest whole evaluations, so it is their stack that is bounded.
constexpr uintptr_t kMaxLazyStackBytes = 1 << 20;

constexpr Value kFieldInProgress = Value::handle(ValueKind::kError, nullptr, 0, 1);

bool is_placeholder(Value value) { return value.is_error() && !value.pointer<char>(); }

}  // namespace

Value LazyObject::field(size_t index) const {
  if (!values_) {
    values_ = arena_.allocate_array<Value>(record_.size());
    std::fill_n(values_, record_.size(), kUnbound);
  }
  Value& slot = values_[index];
  if (!is_placeholder(slot)) return slot;
  if (slot.tag() == kFieldInProgress.tag()) {
    return error(arena_, "'{}' depends on itself", record_.field_name(index));
  }
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const uintptr_t outer = outermost_frame_;
  if (outer > frame && outer - frame > kMaxLazyStackBytes) {
    throw LimitExceeded(
        fmt::format("reaches '{}' by too long a chain of variables", record_.field_name(index)));
  }
  outermost_frame_ = std::max(outer, frame);
  slot = kFieldInProgress;
  try {
    slot = compute(index);
  } catch (...) {
    slot = kUnbound;
    outermost_frame_ = outer;
    throw;
  }
  outermost_frame_ = outer;
  return slot;
}

Value LazyObject::equals(Value other, Arena& /*arena*/) const {
  const Collection* collection = cel::as_collection(other);
  if (!collection || collection->type().kind != TypeKind::kObject) return kNoSuchOverload;
  return Value::boolean(collection == this);
}

Value LazyObject::contents(Arena& arena) const {
  ArenaVector<Entry> entries(arena, record_.size());
  for (size_t i = 0; i < record_.size(); ++i) {
    entries.push_back({Value::string(record_.field_name(i)), field(i)});
  }
  return Value::map(arena, entries.span());
}

std::optional<Value> LazyObject::find(Value key, Arena& /*arena*/) const {
  if (!key.is_string()) return kNoSuchOverload;
  const std::optional<FieldType> found = record_.find_field(key.as_string());
  return found ? std::optional(field(found->index)) : std::nullopt;
}

std::optional<Value> LazyObject::find_field(size_t index, Value name, Arena& arena) const {
  if (index < record_.size() && same_string(Value::string(record_.field_name(index)), name))
    return field(index);
  return find(name, arena);
}

}  // namespace usher::cel
